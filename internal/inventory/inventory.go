// Package inventory tells which catalogs a starting session has, and saves what they hold in a snapshot.
package inventory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// The origins that only a session has.
const (
	builtIn  connect.Origin = "built-in"
	fromInit connect.Origin = "init"
)

// Of returns the named catalogs, or all, as the init files leave them.
func Of(ctx context.Context, starter *workspace.Starter, s workspace.Settings, names []string, options ...resolve.Option) ([]connect.Entry, error) {
	s.InitOpensCatalogs = true
	start, err := starter.Start(ctx, s, resolve.Setup)
	if err != nil {
		return nil, err
	}
	// What the init files left unknown is, for a listing, not there.
	session, err := start.Session.With(append(options, resolve.WithMode(resolve.Replay))...)
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(session.Catalogs(), func(name string) bool { return name == "system" })
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, workspace.Usagef("there is no catalog %s, only %s", name, strings.Join(all, ", "))
		}
	}
	opened := map[string]connect.Entry{}
	for _, entry := range start.Catalogs.Entries() {
		opened[entry.Name] = entry
	}
	var entries []connect.Entry
	for _, name := range all {
		entry, ok := opened[name]
		if !ok {
			entry = describeOwn(session, name)
		}
		entry.Catalog = session.Catalog(name)
		if isAmong(names, name) {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// isAmong takes no names for all.
func isAmong(names []string, name string) bool {
	return len(names) == 0 || slices.Contains(names, name)
}

// describeOwn describes a catalog that the session made for itself.
func describeOwn(session *resolve.Session, name string) connect.Entry {
	entry := connect.Entry{Name: name, Origin: fromInit}
	if defined, ok := session.Catalog(name).(interface{ Definition() catalog.Definition }); ok {
		entry.Type, entry.Comment = defined.Definition().Type, defined.Definition().Comment
	}
	if name == catalogconf.SessionCatalog {
		entry.Type, entry.Origin = catalogconf.MemoryType, builtIn
	} else if _, configured := session.Conf(catalogconf.Prefix + name); configured {
		entry.Origin = connect.FromConf
	}
	return entry
}

// Connect asks each catalog for its schemas, and notes any problem in its entry.
// It reports whether all work, but for those that sqlpath cannot open.
func Connect(ctx context.Context, entries []connect.Entry) bool {
	for i, entry := range entries {
		if entry.Problem == nil {
			_, entries[i].Problem = entry.Catalog.List(ctx, catalog.Namespaces, nil)
		}
	}
	return !slices.ContainsFunc(entries, func(e connect.Entry) bool { return e.Problem != nil && !errors.Is(e.Problem, catalog.ErrUnknown) })
}

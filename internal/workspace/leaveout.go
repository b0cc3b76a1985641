package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
)

// openWithinTrust gives up one thing after another. What a project's catalogs need shows only as they are planned.
func (h *Home) openWithinTrust(ctx context.Context) error {
	h.leaveOutFiles()
	err := h.open(ctx)
	for _, leaveOut := range []func(refusal string) error{h.leaveOutConnections, h.leaveOutSnapshot} {
		if !project.IsRefusal(err) {
			break
		}
		if err := leaveOut(err.Error()); err != nil {
			return err
		}
		err = h.open(ctx)
	}
	return err
}

func (h *Home) leaveOutFiles() {
	p, own := h.Project, h.options.Settings
	isRefused := func(err error) bool {
		if err != nil {
			h.LeftOut = append(h.LeftOut, err.Error())
		}
		return err != nil
	}
	isRefusedInit := func(name string) bool { return isRefused(p.Trust.PermitFile("init file", name)) }
	if len(own.InitFiles) == 0 {
		p.Init = slices.DeleteFunc(p.Init, isRefusedInit)
	}
	for i := range p.Jobs {
		p.Jobs[i].Init = slices.DeleteFunc(p.Jobs[i].Init, isRefusedInit)
	}
	if own.Snapshot == "" && isRefused(p.Trust.PermitFile("snapshot", p.Snapshot)) {
		p.Snapshot = ""
	}
	if own.PropertiesFile == "" && isRefused(permitProperties(p)) {
		p.PropertiesFile = ""
	}
	if own.Registry == "" && isRefused(permitRegistry(p)) {
		p.Registry = ""
	}
}

// leaveOutConnections keeps the names of the project's catalogs, and nothing that says where they are.
func (h *Home) leaveOutConnections(refusal string) error {
	p, own := h.Project, h.options.Settings
	if own.PropertiesFile == "" && p.PropertiesFile != "" {
		inFile, err := fileSettings(p.PropertiesFile)
		if err != nil {
			return err
		}
		conf := project.Settings{dialect.PathEnabledKey + "=false"} // as on the cluster that the file describes
		for _, s := range inFile {
			conf = append(conf, s.key+"="+s.value)
		}
		p.Conf, p.PropertiesFile = append(conf, p.Conf...), ""
	}
	ownConf, err := own.sparkConf()
	d := disconnection{own: catalogConf(ownConf), unchecked: map[string]bool{}}
	p.Registry, p.Conf, p.Variables = "", d.of(p.Conf), d.of(p.Variables)
	if len(d.unchecked) > 0 {
		refusal += "; until then the names in " + phrase.Some(slices.Sorted(maps.Keys(d.unchecked)), 10) + " are unchecked"
	}
	h.LeftOut = append(h.LeftOut, refusal)
	return err
}

func (h *Home) leaveOutSnapshot(refusal string) error {
	if h.Project.Snapshot == "" {
		return errors.New(refusal)
	}
	h.Project.Snapshot, h.LeftOut = "", append(h.LeftOut, refusal)
	return nil
}

// disconnection takes out of a project's settings those that could reach a server.
type disconnection struct {
	// own holds the user's settings for catalogs, and unchecked the catalogs that lose their class.
	own       map[string]string
	unchecked map[string]bool
}

func (d disconnection) of(settings project.Settings) (kept project.Settings) {
	for _, pair := range settings {
		key, value, _ := strings.Cut(pair, "=")
		name, property, isOfCatalog := catalogconf.Split(key)
		_, isOwn := d.own[catalogconf.Prefix+name]
		switch {
		case !bearsOnCatalogs(key), property == "defaultDatabase":
			kept = append(kept, pair)
		case !isOfCatalog || property != "" || isOwn || name == catalogconf.SessionCatalog:
		case value == catalogconf.MemoryType:
			kept = append(kept, pair)
		default:
			kept, d.unchecked[name] = append(kept, key+"="+catalogconf.UncheckedType), true
		}
	}
	return kept
}

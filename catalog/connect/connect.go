// Package connect opens live catalogs from the configuration that Spark reads,
// from a registry and by discovery.
//
//	catalogs, err := connect.Open(ctx, connect.WithConf(conf))
//	...
//	defer catalogs.Close()
//	for _, entry := range catalogs.Entries() {
//		options = append(options, resolve.WithCatalog(entry.Name, entry.Catalog))
//	}
package connect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/secret"
)

const (
	catalogPrefix  = "spark.sql.catalog."
	sessionCatalog = "spark_catalog"
	systemCatalog  = "system"
	memoryType     = "memory"
)

// Origin says where a catalog's definition came from.
type Origin string

// The origins. Of two catalogs of one name, the earlier origin wins.
const (
	FromSnapshot  Origin = "snapshot"
	FromConf      Origin = "conf"
	FromHiveSite  Origin = "hive-site"
	FromRegistry  Origin = "registry"
	FromDiscovery Origin = "discovery"
)

// Entry is one catalog, and what may be shown about it. It holds no secret.
type Entry struct {
	_       struct{}
	Name    string
	Catalog catalog.Catalog
	// Type is the connector's, or the class that no connector opens.
	Type    string
	Origin  Origin
	Address string
	Comment string
	// Problem says why the catalog cannot be used, as far as that is known
	// without connecting. If it is [catalog.ErrUnknown], names in the catalog are
	// unchecked; otherwise they fail.
	Problem error
}

// Catalogs are the catalogs of one configuration. They are safe for concurrent
// use by any number of sessions, which then share their caches and credentials.
// Catalogs is also the [catalog.Manager] for those sessions.
type Catalogs struct {
	options
	// metastore holds Hive's own settings, from hive-site.xml and Spark's.
	metastore props.Properties
	entries   map[string]Entry
	generated map[string]string

	mu     sync.Mutex
	opened []*live
	// stored holds the names whose definitions in use are the registry's, and unstored those from elsewhere.
	stored, unstored map[string]bool
}

// Open finds the catalogs. It reads the registry and asks any discovery server,
// but each catalog connects on its first use. A catalog that is wrongly
// configured fails on use, as in Spark, and does not stop the others.
func Open(ctx context.Context, opts ...Option) (*Catalogs, error) {
	c := newCatalogs(opts)
	c.addSnapshot(ctx)
	// Trust rests on [Catalogs.reaches] knowing each of these steps.
	for _, step := range []func(context.Context) error{c.addConfigured, c.addStored, c.discover, c.discoverDatabricks} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	return c, nil
}

func newCatalogs(opts []Option) *Catalogs {
	c := &Catalogs{
		options: options{conf: map[string]string{}, connectors: map[string]Connector{}, warn: func(string) {}},
		entries: map[string]Entry{}, generated: map[string]string{}, stored: map[string]bool{}, unstored: map[string]bool{},
	}
	for _, option := range opts {
		option(&c.options)
	}
	return c
}

// Entries returns the catalogs, sorted by name. Those that a session makes for
// itself are left out: the class "memory", and spark_catalog without a metastore.
func (c *Catalogs) Entries() []Entry {
	return slices.SortedFunc(maps.Values(c.entries), func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Generated returns the Spark settings that discovery added or extended, as
// Gravitino's plugin would. They may hold secrets.
func (c *Catalogs) Generated() map[string]string { return maps.Clone(c.generated) }

// Close closes the connections of every catalog, also those that statements opened.
func (c *Catalogs) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	for _, l := range c.opened {
		err = errors.Join(err, l.Close())
	}
	return err
}

func (c *Catalogs) addSnapshot(ctx context.Context) {
	if c.snapshot == nil {
		return
	}
	for _, held := range c.snapshot.Catalogs() {
		entry := Entry{Name: held.Name, Catalog: held.Catalog, Type: held.Type, Origin: FromSnapshot}
		if _, err := held.Catalog.List(ctx, catalog.Namespaces, nil); errors.Is(err, catalog.ErrUnknown) {
			entry.Problem = fmt.Errorf("it could not be opened for the snapshot, so its names %w", err)
		}
		c.entries[held.Name] = entry
	}
}

func (c *Catalogs) addConfigured(ctx context.Context) error {
	metastoreOrigin, err := c.readMetastore()
	if err != nil {
		return err
	}
	for _, d := range c.configured() {
		origin := FromConf
		if d.Name == sessionCatalog && len(d.Properties) == 0 {
			origin = metastoreOrigin
		}
		resolve := expandEnvironment
		if c.lacksConnector(d.Type) {
			resolve = asGiven
		}
		c.add(ctx, d, origin, resolve)
	}
	return nil
}

// configured returns the definitions in the settings, once the metastore's have been read.
func (c *Catalogs) configured() []Definition {
	var definitions []Definition
	for _, key := range slices.Sorted(maps.Keys(c.conf)) {
		name, ok := strings.CutPrefix(key, catalogPrefix)
		class := strings.TrimSpace(c.conf[key])
		if !ok || name == "" || strings.Contains(name, ".") || class == memoryType || name == sessionCatalog {
			continue
		}
		definitions = append(definitions, Definition{Name: name, Type: class, Properties: c.subKeys(name)})
	}
	if d, ok := c.sessionDefinition(); ok {
		definitions = append(definitions, d)
	}
	return definitions
}

func (c *Catalogs) subKeys(name string) props.Properties {
	return props.Properties(c.conf).Under(catalogPrefix + name + ".")
}

func (c *Catalogs) addStored(ctx context.Context) error {
	if c.registry == nil {
		return nil
	}
	definitions, err := c.registry.Definitions(ctx, c.warn)
	if err != nil {
		return err
	}
	for _, d := range definitions {
		if !c.isTaken(d.Name) {
			c.stored[d.Name] = true
			c.add(ctx, d, FromRegistry, c.registry.Resolve)
		}
	}
	return nil
}

func (c *Catalogs) isTaken(name string) bool {
	_, configured := c.conf[catalogPrefix+name]
	_, added := c.entries[name]
	return configured || added
}

// add opens a catalog, unless one of higher precedence has its name.
func (c *Catalogs) add(ctx context.Context, d Definition, origin Origin, resolve resolver) {
	if _, taken := c.entries[d.Name]; taken {
		return
	}
	c.unstored[d.Name] = origin != FromRegistry
	l, planned, problem := c.openLive(ctx, d, resolve)
	if errors.Is(problem, props.ErrUnsupported) || errors.Is(problem, catalog.ErrUnknown) {
		c.warn("catalog " + d.Name + ": " + problem.Error())
	}
	// The address as given: a resolved one may be a secret as a whole.
	address := addressOf(d)
	if address == "" && planned.Type == hiveType {
		address = c.metastore[metastoreURIs]
	}
	c.entries[d.Name] = Entry{
		Name: d.Name, Catalog: l, Type: planned.Type, Origin: origin, Address: secret.MaskURLs(address),
		Comment: d.Comment, Problem: problem,
	}
}

func addressOf(d Definition) string { return withAliases(d.Properties).First("uri", "url", "hosts") }

// Open implements [catalog.Manager]. A definition that cannot work is an error.
func (c *Catalogs) Open(ctx context.Context, d Definition) (catalog.Catalog, error) {
	c.mu.Lock()
	// A plugin's class is Spark's way to configure a catalog, never a registry's.
	inRegistry := c.registry != nil && !c.unstored[d.Name] && !strings.Contains(d.Type, ".")
	c.mu.Unlock()
	resolve := expandEnvironment
	if inRegistry {
		resolve = c.registry.Resolve
	}
	l, _, problem := c.openLive(ctx, d, resolve)
	_, unresolved := errors.AsType[unresolvedError](problem)
	switch {
	case problem == nil:
	case inRegistry && (unresolved || errors.Is(problem, catalog.ErrUnknown)):
		// The entry may be meant for Trino, which has its own connectors and secrets.
		c.warn("catalog " + d.Name + ": " + problem.Error())
	case errors.Is(problem, catalog.ErrUnknown):
		return nil, fmt.Errorf("no connector opens this catalog of type %q; the types are %s", d.Type, c.typeNames())
	default:
		return nil, problem
	}
	return l, nil
}

// Save implements [catalog.Manager]. With a registry, it stores a new catalog
// and a change to one that came from there. Any other change ends with the session.
func (c *Catalogs) Save(ctx context.Context, before, after *Definition) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	names := c.stored
	switch {
	case c.registry == nil || before != nil && !c.stored[before.Name]:
		names = c.unstored
	case before == nil:
		err = c.registry.Create(ctx, *after)
	case after == nil:
		err = c.registry.Drop(ctx, before.Name)
	default:
		err = c.registry.Replace(ctx, before.Name, *after)
	}
	if err == nil && before != nil {
		delete(names, before.Name)
	}
	if err == nil && after != nil {
		names[after.Name] = true
	}
	return err
}

package connect

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/layer"
	"sqlpath.example/sqlpath.git/internal/dialect/iceberg"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/path"
)

// resolver fills in the secrets that a definition refers to.
type resolver func(context.Context, Definition) (Definition, error)

// unresolvedError says that a secret could not be had.
type unresolvedError struct{ error }

func (u unresolvedError) Unwrap() error { return u.error }

func asGiven(_ context.Context, d Definition) (Definition, error) { return d, nil }

func expandEnvironment(_ context.Context, d Definition) (Definition, error) {
	d.Properties = maps.Clone(d.Properties)
	for _, key := range slices.Sorted(maps.Keys(d.Properties)) {
		expanded, err := secret.ExpandEnvironment(d.Properties[key])
		if err != nil {
			return d, fmt.Errorf("the property %s: %w", key, err)
		}
		d.Properties[key] = expanded
	}
	return d, nil
}

// scrubberFor knows all that an error about a catalog must not repeat.
func scrubberFor(given, resolved Definition) secret.Scrubber {
	// A registry resolves Trino's keys to the connectors' own.
	return secret.Scrubber{}.WithProperties(resolved.Properties).WithResolved(withAliases(given.Properties), withAliases(resolved.Properties))
}

// live is a catalog as sessions get it: a cache over a connector.
type live struct {
	*catalog.Cache
	source     *reopening
	definition Definition
}

// openLive always returns a catalog. One with a problem reports that on use.
func (c *Catalogs) openLive(ctx context.Context, d Definition, resolve resolver) (*live, plan, error) {
	cache, cacheErr := cacheOptions(d.Properties, c.cache)
	build := func(ctx context.Context) (layer.Source, plan, error) {
		resolved, err := resolve(ctx, d)
		if err != nil {
			return nil, plan{Definition: d}, unresolvedError{err}
		}
		scrubber := scrubberFor(d, resolved)
		p, err := c.plan(resolved)
		if err = cmp.Or(err, cacheErr); err != nil {
			return nil, p, layer.Scrub(err, scrubber)
		}
		built, err := c.build(p, scrubber)
		if err != nil {
			return nil, p, layer.Scrub(err, scrubber)
		}
		return built, p, nil
	}
	source := &reopening{traits: layer.AnyTraits(), build: build}
	first, planned, problem := build(ctx)
	if problem == nil {
		source.traits, source.current = first.Traits(), &lease{Source: first}
	}
	l := &live{Cache: catalog.NewCache(source, cache), source: source, definition: d}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.opened = append(c.opened, l)
	return l, planned, problem
}

// build makes a plan's connector, and lays the rules that all connectors share over it.
func (c *Catalogs) build(p plan, scrubber secret.Scrubber) (layer.Source, error) {
	source, err := c.connect(p, scrubber)
	if err != nil {
		return nil, err
	}
	if p.behind != nil {
		behind, err := c.connect(*p.behind, scrubber)
		if err != nil {
			return nil, err
		}
		source = layer.Union(source, behind)
	}
	shown, err := layer.Rename(layer.Filter(source, p.Properties), p.Properties)
	if err != nil {
		return nil, err
	}
	if p.icebergPlugin {
		shown = iceberg.Plugin{Catalog: shown}
	}
	traits := shown.Traits()
	if namespace := p.Properties["default-namespace"]; namespace != "" {
		traits.DefaultNamespace = strings.Split(namespace, ".")
	}
	return assembled{shown, source, traits}, nil
}

func (c *Catalogs) connect(p plan, scrubber secret.Scrubber) (layer.Source, error) {
	connector := c.connectors[p.Type]
	if connector == nil {
		connector = builtinConnectors()[p.Type]
	}
	if connector == nil {
		return nil, unopenable("a catalog of type " + p.Type)
	}
	// The plan may have added the metastore's settings.
	scrubber = scrubber.WithProperties(p.Properties)
	source, err := connector(p.Definition)
	if err != nil {
		return nil, layer.Scrub(err, scrubber)
	}
	return layer.Guard(source, scrubber), nil
}

type assembled struct {
	catalog.Catalog
	io.Closer
	traits catalog.Traits
}

func (a assembled) Traits() catalog.Traits { return a.traits }

func cacheOptions(p props.Properties, options catalog.CacheOptions) (catalog.CacheOptions, error) {
	var err error
	seconds := func(to *time.Duration, key string) {
		if p[key] == "" {
			return
		}
		n, bad := p.Int(key, 0, -1)
		if err = cmp.Or(err, bad); n < 0 || n > math.MaxInt32 {
			n = math.MaxInt32
		}
		*to = max(time.Duration(n)*time.Second, 1) // zero would mean the default
	}
	seconds(&options.TTL, "metadata_refresh_interval_sec")
	seconds(&options.TTL, "schema.cache.ttl-second")
	seconds(&options.TTL, "meta.cache.ttl-second")
	seconds(&options.MissTTL, "meta.cache.miss-ttl-second")
	capacity, bad := p.Int("meta.cache.capacity", options.Capacity, 0)
	options.Capacity = capacity
	return options, cmp.Or(err, bad)
}

// Definition implements [catalog.Defined].
func (l *live) Definition() Definition { return l.definition }

// Invalidate implements [catalog.Cached]. Forgetting everything also reads secrets anew.
func (l *live) Invalidate(name path.Name) {
	if len(name) == 0 {
		_ = l.Close() // nothing was written, so nothing can be lost
	}
	l.Cache.Invalidate(name)
}

// reopening is a catalog that is built again while that fails, and once retired.
type reopening struct {
	traits catalog.Traits
	build  func(context.Context) (layer.Source, plan, error)

	mu      sync.Mutex
	current *lease
}

// lease counts the calls in progress, so that a retired source is closed only after them.
type lease struct {
	layer.Source
	calls sync.WaitGroup
}

func (r *reopening) Traits() catalog.Traits { return r.traits }

func (r *reopening) acquire(ctx context.Context) (*lease, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current == nil {
		source, _, err := r.build(ctx)
		if err != nil {
			return nil, err
		}
		r.current = &lease{Source: source}
	}
	r.current.calls.Add(1)
	return r.current, nil
}

func (r *reopening) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	source, err := r.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer source.calls.Done()
	return source.Load(ctx, class, name)
}

func (r *reopening) List(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	source, err := r.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer source.calls.Done()
	return source.List(ctx, class, namespace)
}

// Close retires the source. A later call builds a new one.
func (r *reopening) Close() error {
	r.mu.Lock()
	retired := r.current
	r.current = nil
	r.mu.Unlock()
	if retired == nil {
		return nil
	}
	retired.calls.Wait()
	return retired.Close()
}

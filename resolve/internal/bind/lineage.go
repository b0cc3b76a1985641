package bind

import (
	"slices"

	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// lineage is what a value is made of: a node of a graph whose leaves are stored columns.
// A nil lineage is made of nothing. The graph is on the heap, and outlives its statement.
type lineage struct {
	kind lineageKind
	// partial says that something unknown feeds it.
	partial bool
	// digest is the same on both sides of a change if the value is made in the same way.
	digest uint64
	// parts are what the text mentions, and behind the leaves that a body gives in their place.
	parts, behind []*lineage
	// table and name are those of a stored column, and position is its own or a parameter's.
	table    path.Name
	name     string
	position int
}

type lineageKind uint8

const (
	// computed is made of its parts.
	computed lineageKind = iota
	// growing may gain parts after it is read, as a variable or a recursive CTE's column does.
	growing
	// called is what a SQL function gives. Its parts are the arguments.
	called
	viewColumn
	tableColumn
	parameter
	unknownValue
	// namedObject is a function, variable or relation. It counts in digests, and is no source.
	namedObject
)

func (l *lineage) digestOrZero() uint64 {
	if l == nil {
		return 0
	}
	return l.digest
}

func (l *lineage) isPartial() bool { return l != nil && l.partial }

// chain adds one digest to a sequence of them.
func chain(digest, next uint64) uint64 {
	const oddMultiplier = 0x9e3779b97f4a7c15
	return mix(digest*oddMultiplier+next, "")
}

func nameDigest(name path.Name) (digest uint64) {
	for _, part := range name {
		digest = mix(digest, part)
	}
	return digest
}

// setDigest is the same for the same leaves in any order.
func setDigest(leaves []*lineage) (digest uint64) {
	for _, leaf := range leaves {
		digest += leaf.digest
	}
	return digest
}

func unknownLineage(digest uint64) *lineage {
	return &lineage{kind: unknownValue, partial: true, digest: mix(digest, "unknown")}
}

func objectLineage(name path.Name) *lineage {
	return &lineage{kind: namedObject, digest: mix(nameDigest(name), "object")}
}

// combine returns what is made of some parts. Label tells it from others that are made of the same.
func combine(label uint64, parts ...*lineage) *lineage {
	// Taking over a few parts of a part keeps the graph of a long chain of CTEs shallow.
	const few = 8
	whole := &lineage{digest: label}
	for i, part := range parts {
		if part == nil {
			continue
		}
		whole.digest, whole.partial = chain(whole.digest, part.digest), whole.partial || part.partial
		added := parts[i : i+1]
		if part.kind == computed && len(part.parts) <= few {
			added = part.parts
		}
		for _, next := range added {
			if len(whole.parts) > 4*few || !slices.Contains(whole.parts, next) {
				whole.parts = append(whole.parts, next)
			}
		}
	}
	return whole
}

// grow adds a part to a growing lineage.
func (l *lineage) grow(part *lineage) {
	if l != nil && part != nil {
		l.parts = append(l.parts, part)
		l.digest, l.partial = chain(l.digest, part.digest), l.partial || part.partial
	}
}

// depth says how far to follow a lineage.
type depth int

const (
	toSources depth = iota
	toOrigins
)

// leaves returns the distinct ends of some lineages. A cycle leads nowhere new, which gives a recursive CTE its fixed point.
func leaves(how depth, roots ...*lineage) (found []*lineage) {
	seen, listed := map[*lineage]bool{}, map[uint64]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		l := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if l == nil || seen[l] {
			continue
		}
		seen[l] = true
		switch {
		case how == toOrigins && (l.kind == called || l.kind == viewColumn):
			pending = append(pending, l.behind...)
		case l.kind == computed || l.kind == growing || l.kind == called:
			pending = append(pending, l.parts...)
		case !listed[l.identity()]:
			listed[l.identity()] = true
			found = append(found, l)
		}
	}
	return found
}

// identity tells leaves apart. The digest of a view's column leaves out which view has it.
func (l *lineage) identity() uint64 {
	if l.kind == viewColumn {
		return chain(nameDigest(l.table), l.digest)
	}
	return l.digest
}

// summary returns what a body gives, as its origins alone. How the body computes
// it is left out, so a new definition with the same origins has the same digest.
func summary(of ...*lineage) *lineage {
	origins := leaves(toOrigins, of...)
	return &lineage{parts: origins, digest: setDigest(origins), partial: slices.ContainsFunc(origins, (*lineage).isPartial)}
}

// describe returns the lineage of a column as callers get it.
func describe(name string, target path.Name, l *lineage) model.ColumnLineage {
	sources, origins := leaves(toSources, l), leaves(toOrigins, l)
	return model.ColumnLineage{
		Name: name, Target: target, Sources: storedColumns(sources), Origins: storedColumns(origins),
		Partial: slices.ContainsFunc(sources, (*lineage).isPartial) || slices.ContainsFunc(origins, (*lineage).isPartial),
	}
}

func storedColumns(leaves []*lineage) (columns []model.Source) {
	for _, leaf := range leaves {
		if leaf.kind == tableColumn || leaf.kind == viewColumn {
			columns = append(columns, model.Source{Column: leaf.table.Child(leaf.name)})
		}
	}
	slices.SortFunc(columns, func(a, b model.Source) int { return slices.Compare(a.Column, b.Column) })
	return slices.CompactFunc(columns, func(a, b model.Source) bool { return slices.Equal(a.Column, b.Column) })
}

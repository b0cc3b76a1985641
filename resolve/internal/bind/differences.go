package bind

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// Difference is a place at which two meanings part; see resolve.Difference.
type Difference struct {
	Departure model.Departure
	Construct model.Construct
	Span      ast.Span
	// Ref is set only if the place is not in the statement's own text.
	Ref           string
	Via           []path.Name
	Before, After []model.ColumnLineage
	Unsure        bool
}

// Differences compares the meanings of one statement on two sides of a change. Bodies come before what reads them.
func Differences(before, after *Meaning) []Difference {
	c := contrast{seen: map[[2]*Meaning]bool{}}
	c.texts(before, after, route{})
	return c.found
}

type contrast struct {
	found []Difference
	seen  map[[2]*Meaning]bool
	// hasSureRoot and hasUnsureRoot say that a difference was found from which other columns follow.
	hasSureRoot, hasUnsureRoot bool
}

// noteRoot notes such a difference, and reports whether it is the first that is as sure.
func (c *contrast) noteRoot(unsure bool) (isFirst bool) {
	has := &c.hasSureRoot
	if unsure {
		has = &c.hasUnsureRoot
	}
	isFirst, *has = !*has, true
	return isFirst
}

// route leads from a place in the statement to a body. It is empty for the statement itself.
type route struct {
	at  ast.Span
	via []path.Name
}

func (c *contrast) texts(before, after *Meaning, to route) {
	pair := [2]*Meaning{before, after}
	if before.digest == after.digest || c.seen[pair] {
		return
	}
	c.seen[pair] = true
	// A body that only one side reaches is behind a name that changed, or in a body that did.
	bodies := map[uint64][]reached{}
	for _, now := range after.bodies {
		bodies[nameDigest(now.holder)] = append(bodies[nameDigest(now.holder)], now)
	}
	for _, was := range before.bodies {
		namesakes := bodies[nameDigest(was.holder)]
		if len(namesakes) > 0 {
			c.texts(was.Meaning, namesakes[0].Meaning, to.into(was))
			bodies[nameDigest(was.holder)] = namesakes[1:]
		}
	}
	if before.sql == after.sql {
		c.readings(before.readings, after.readings, to)
	} else {
		// What two texts take from an unknown relation cannot be held against each other.
		unsure := slices.ContainsFunc(before.tables, taken.isPartial) || slices.ContainsFunc(after.tables, taken.isPartial)
		c.found = append(c.found, Difference{Departure: model.OtherBody, Span: to.at, Via: to.via, Ref: before.holder.String(), Unsure: unsure})
	}
}

func (r route) into(body reached) route {
	if r.via == nil {
		r.at = body.at
	}
	return route{r.at, append(slices.Clip(r.via), body.holder)}
}

// readings pairs those at the same place. One that only a side has is held against nothing.
func (c *contrast) readings(before, after []reading, to route) {
	type place struct {
		construct     model.Construct
		start, offset int
	}
	placeOf := func(r *reading) place {
		if to.via != nil {
			return place{r.construct, 0, r.offset}
		}
		return place{r.construct, r.at.Start, r.offset}
	}
	waiting := map[place][]*reading{}
	for i := range before {
		at := placeOf(&before[i])
		waiting[at] = append(waiting[at], &before[i])
	}
	for i := range after {
		now, at := &after[i], placeOf(&after[i])
		was := &reading{}
		if len(waiting[at]) > 0 {
			was, waiting[at] = waiting[at][0], waiting[at][1:]
		}
		c.pair(was, now, now, to)
	}
	for i := range before {
		if at := placeOf(&before[i]); len(waiting[at]) > 0 {
			c.pair(waiting[at][0], &reading{}, waiting[at][0], to)
			waiting[at] = waiting[at][1:]
		}
	}
}

// pair compares two readings. Either is one of them that is not empty.
func (c *contrast) pair(was, now, either *reading, to route) {
	if was.digest() == now.digest() {
		return
	}
	d := Difference{Construct: either.construct, Span: either.at, Ref: either.ref, Via: to.via, Unsure: was.open || now.open}
	if to.via != nil {
		d.Span = to.at
	}
	lost, gained := unshared(either.construct, was.columns, now.columns)
	isName := either.construct == model.ColumnName || either.construct == model.CTEName
	switch {
	case isName && (was.construct != now.construct || was.declaration != now.declaration || !slices.Equal(was.target, now.target)):
		d.Departure, d.Unsure = model.OtherDeclaration, was.isUnknown() || now.isUnknown()
		d.Before, d.After = was.declared(), now.declared()
		c.noteRoot(d.Unsure)
		c.found = append(c.found, d)
		return
	case len(lost)+len(gained) == 0 && was.open == now.open && was.construct == now.construct:
		return
	case len(lost) == 0 && was.construct == now.construct && either.construct == model.RowSource:
		return // Only a body with another text reads more tables, and that is a difference of its own.
	case len(lost) == 0 && either.construct == model.NamedColumns:
		return
	case len(lost) == 0 && was.open == now.open && was.construct == now.construct && either.construct == model.StructFields:
		d.Departure, d.Unsure = model.MoreColumns, false
	case len(lost) == 0 && !d.Unsure && was.construct == now.construct && mayGrow(either.construct):
		d.Departure = model.MoreColumns
	default:
		d.Departure = model.OtherColumns
		d.Unsure = d.Unsure || onlyInDoubt(either.construct, lost, gained)
		// The later ones may well follow from the first.
		if !c.noteRoot(d.Unsure) {
			return
		}
	}
	d.Before, d.After = describeAll(lost), describeAll(gained)
	c.found = append(c.found, d)
}

func mayGrow(construct model.Construct) bool {
	return construct == model.QueryEnd || construct == model.WriteEnd
}

// onlyInDoubt reports whether columns that kept their names have something unknown in them.
func onlyInDoubt(construct model.Construct, lost, gained []taken) bool {
	if construct == model.RowSource {
		return slices.ContainsFunc(slices.Concat(lost, gained), taken.isPartial)
	}
	return len(lost) > 0 && slices.EqualFunc(lost, gained, func(was, now taken) bool {
		return was.name == now.name && (was.isPartial() || now.isPartial())
	})
}

// unshared returns the columns that each side has and the other lacks, by what matters to a construct.
func unshared(construct model.Construct, before, after []taken) (lost, gained []taken) {
	switch construct {
	case model.JoinKeys, model.WholeRow, model.RowSource:
		return without(before, after, byValue), without(after, before, byValue)
	case model.StructFields, model.NamedColumns:
		return without(before, after, byBoth), without(after, before, byBoth)
	case model.WriteEnd:
		lost, gained = without(before, after, byBoth), without(after, before, byBoth)
		// A column that gets no value may come and go.
		return withoutIdle(lost, without(lost, gained, byName)), withoutIdle(gained, without(gained, lost, byName))
	}
	for i := range max(len(before), len(after)) {
		if i < min(len(before), len(after)) && before[i].digest == after[i].digest && (construct != model.QueryEnd || before[i].name == after[i].name) {
			continue
		}
		if i < len(before) {
			lost = append(lost, before[i])
		}
		if i < len(after) {
			gained = append(gained, after[i])
		}
	}
	return lost, gained
}

func byValue(c taken) uint64 { return c.digest }
func byName(c taken) uint64  { return mix(0, c.name) }
func byBoth(c taken) uint64  { return mix(c.digest, c.name) }

// without returns the columns that are left once each of the others has taken away one with its key.
func without(columns, others []taken, key func(taken) uint64) []taken {
	counts := map[uint64]int{}
	for _, other := range others {
		counts[key(other)]++
	}
	return slices.DeleteFunc(slices.Clone(columns), func(c taken) bool {
		counts[key(c)]--
		return counts[key(c)] >= 0
	})
}

// withoutIdle leaves out those of the columns that only one side has, and that get no value there.
func withoutIdle(columns, oneSided []taken) []taken {
	idle := slices.DeleteFunc(oneSided, func(c taken) bool { return c.made != nil })
	return without(columns, idle, byName)
}

func (r *reading) isUnknown() bool {
	return len(r.columns) == 1 && r.columns[0].made != nil && r.columns[0].made.kind == unknownValue
}

// declared returns what a name means, without its lineage.
func (r *reading) declared() []model.ColumnLineage {
	if len(r.columns) == 0 {
		return nil
	}
	return []model.ColumnLineage{{Name: r.columns[0].name, Target: r.target, Partial: r.isUnknown()}}
}

// maxDescribed bounds the columns that a difference lists.
const maxDescribed = 20

func describeAll(columns []taken) (described []model.ColumnLineage) {
	for _, c := range columns[:min(len(columns), maxDescribed)] {
		described = append(described, describe(c.name, nil, c.made))
	}
	return described
}

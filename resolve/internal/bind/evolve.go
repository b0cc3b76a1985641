package bind

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// Evolution is what a write WITH SCHEMA EVOLUTION makes of a table.
type Evolution struct {
	Store *state.Store
	Table *catalog.Object
	// Columns are all that the table has afterwards, or nil if they cannot be known.
	Columns []catalog.Column
}

// evolve returns the change, if any, that writing these columns makes to a table.
func (b Binder) evolve(t *target, written []catalog.Column, known bool) []Evolution {
	if t.columns == nil {
		return nil
	}
	evolution := Evolution{Store: t.Store, Table: t.Object}
	if known {
		w := widener{settings: b.settings(), done: map[[2]*catalog.Type]*catalog.Type{}}
		evolution.Columns = w.fields(t.columns, written)
		if !w.changed {
			return nil
		}
	}
	return []Evolution{evolution}
}

// evolvesFreely reports whether a table format's own rules hold, which take more than Spark's.
func (b Binder) evolvesFreely(t *target) bool {
	return t.format.EvolvesFreely || b.alwaysEvolves(t)
}

// alwaysEvolves reports whether Delta's setting or Iceberg's property stands in for WITH SCHEMA EVOLUTION.
func (b Binder) alwaysEvolves(t *target) bool {
	if t.columns == nil {
		return false
	}
	enabled := t.Object.Properties["write.spark.accept-any-schema"]
	if setting := t.format.EvolutionSetting; setting != "" {
		enabled, _ = b.Env().State.Conf(setting)
	}
	return strings.EqualFold(enabled, "true")
}

// widener adds to a table the columns and fields that only the data has.
type widener struct {
	settings *state.Settings
	changed  bool
	// done keeps types that share their parts from being merged again and again.
	done map[[2]*catalog.Type]*catalog.Type
}

func (w *widener) fields(have, written []catalog.Column) []catalog.Column {
	merged, places := slices.Clone(have), make(map[string]int, len(have))
	for i, c := range have {
		places[w.settings.Fold(c.Name)] = i
	}
	for _, c := range written {
		key := w.settings.Fold(c.Name)
		if i, ok := places[key]; ok {
			merged[i].Type = w.widen(merged[i].Type, c.Type)
			continue
		}
		places[key] = len(merged)
		w.changed = true
		merged = append(merged, catalog.Column{Name: c.Name, Type: c.Type})
	}
	return merged
}

func (w *widener) widen(have, written *catalog.Type) *catalog.Type {
	switch {
	case have == nil, have == written, have.Fields == nil && have.Elem == nil:
		return have
	case written == nil:
		w.changed = true
		return nil // It may have brought any field.
	case have.Name != written.Name:
		return have
	}
	pair := [2]*catalog.Type{have, written}
	if w.done[pair] == nil {
		w.done[pair] = &catalog.Type{
			Name: have.Name, TypeParams: have.TypeParams, Fields: w.fields(have.Fields, written.Fields),
			Key: w.widen(have.Key, written.Key), Elem: w.widen(have.Elem, written.Elem),
		}
	}
	return w.done[pair]
}

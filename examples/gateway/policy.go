package main

import (
	"fmt"
	"slices"

	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// policy says what a user may touch. Each name stands for all that is beneath it, and Deny wins.
type policy struct{ Allow, Deny []name }

var (
	// byColumn has the kinds of statements whose every column is among the bindings.
	byColumn = []resolve.StatementKind{resolve.Query, resolve.Insert, resolve.CreateView, resolve.CreateFunction}
	// byObject has the other kinds that are allowed. They may do anything with an object that they name.
	byObject = []resolve.StatementKind{
		resolve.Update, resolve.Delete, resolve.Merge, resolve.Truncate,
		resolve.CreateSchema, resolve.CreateTable, resolve.CreateVariable, resolve.Alter,
		resolve.DropSchema, resolve.DropTable, resolve.DropView, resolve.DropFunction, resolve.DropVariable,
		resolve.Use, resolve.Set, resolve.Show, resolve.Explain, resolve.Execute, resolve.Script, resolve.Maintain,
	}
)

// refusals returns all that speaks against a statement that was bound with lineage.
func (p policy) refusals(result *resolve.Result, settable []string) (refusals []string) {
	refuse := func(format string, args ...any) {
		if refusal := fmt.Sprintf(format, args...); !slices.Contains(refusals, refusal) {
			refusals = append(refusals, refusal)
		}
	}
	for _, reason := range result.Unchecked() {
		refuse("it cannot be checked: %s", reason)
	}
	if !slices.Contains(byColumn, result.Kind) && !slices.Contains(byObject, result.Kind) {
		refuse("a statement of the kind %q is not allowed", result.Kind)
	}
	for _, key := range result.Settings {
		if !slices.Contains(settable, key) {
			refuse("the setting %s is not allowed", key)
		}
	}
	for _, b := range result.Bindings {
		if !p.allows(result.Kind, b) {
			refuse("%s %s is not allowed", b.Kind, b.Target)
		}
	}
	return refusals
}

func (p policy) allows(kind resolve.StatementKind, b resolve.Binding) bool {
	switch {
	case b.Kind == resolve.File: // A path could lead to the files of any table.
		return false
	case b.Target == nil, b.Home != resolve.Stored && b.Target[0] == "system": // What the user's own temporary objects read has bindings too.
		return true
	}
	isAbove := func(rule name) bool { return isWithin(b.Target, path.Name(rule)) }
	isBeneath := func(rule name) bool { return isWithin(path.Name(rule), b.Target) }
	isContainer := b.Kind == resolve.Schema || b.Kind == resolve.Catalog
	looksInside := kind == resolve.Use || kind == resolve.Show
	switch {
	case slices.ContainsFunc(p.Deny, isAbove):
		return false
	case isContainer && looksInside:
		return slices.ContainsFunc(p.Allow, isAbove) || slices.ContainsFunc(p.Allow, isBeneath)
	case b.Role == resolve.Read && slices.Contains(byColumn, kind):
		return slices.ContainsFunc(p.Allow, isAbove)
	}
	return slices.ContainsFunc(p.Allow, isAbove) && !slices.ContainsFunc(p.Deny, isBeneath)
}

func isWithin(inner, outer path.Name) bool {
	return len(inner) >= len(outer) && inner[:len(outer)].EqualFold(outer)
}

package workspace

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/resolve"
)

// The codes of [Sides.Doubts].
const (
	UnreadInit        = "unread-init"
	UnreadChange      = "unread-change"
	UnmodelledSetting = "unmodelled-setting"
)

// unreadPart tells of a statement of DDL whose whole effect is not known. The diagnostic has no code yet.
func unreadPart(s *Statement) (diag.Diagnostic, bool) {
	r := s.Result
	because := func(message string, at resolve.Span) (diag.Diagnostic, bool) {
		return s.Diagnostic(diag.Notice, "", message, "", at), true
	}
	computed := slices.IndexFunc(r.Bindings, func(b resolve.Binding) bool { return IsComputedName(&b) && len(b.Via) == 0 })
	unset := slices.IndexFunc(r.Warnings, func(w resolve.Warning) bool { return w.Code == resolve.UnsetVariable })
	switch {
	case r.Kind == resolve.Call:
		return because("what the procedure does is not known", resolve.Span{})
	case scan.IsPassive(s.Text) && len(r.Defined) == 0: // It changes no name, whatever its variables hold.
	case computed >= 0:
		return because("what this statement does is known only when it runs", r.Bindings[computed].Span)
	case unset >= 0 && !definesInFull(r):
		return because("what this statement does depends on a variable that is not set", r.Warnings[unset].Span)
	case !r.Effects.ChangesSession && !r.Effects.Drops && len(r.Edits) == 0:
	case len(r.Blocks) > 0:
		return because("what this script does depends on whether a branch, loop or handler runs", r.Blocks[0].Span)
	case s.Item != nil && s.Item.Block != nil:
		return because("this statement is in a branch, loop or function, which may not run", resolve.Span{})
	}
	return diag.Diagnostic{}, false
}

// IsComputedName reports whether a name is known only when the SQL runs. A path in storage is no name.
func IsComputedName(b *resolve.Binding) bool {
	return b.Unchecked == resolve.DynamicName && b.Kind != resolve.File
}

// definesInFull reports whether a statement's objects are known in spite of its variables, as with one in a LOCATION.
func definesInFull(r *resolve.Result) bool {
	if r.Kind == resolve.Script || len(r.Defined) == 0 {
		return slices.Contains(creations, r.Kind) && r.Effects.OnlyIfAbsent
	}
	return !slices.ContainsFunc(r.Defined, func(d resolve.Definition) bool {
		o := d.Object
		return o.Kind == catalog.Table && o.Columns == nil || o.Kind != catalog.Table && o.Kind != catalog.Namespace && o.Body == nil
	})
}

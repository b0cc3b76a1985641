package bind

import (
	"cmp"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Kind is what a name stands for; see resolve.Kind.
type Kind string

// The kinds that are not also a [catalog.Kind].
const (
	CTE       Kind = "cte"
	File      Kind = "file"
	Variable  Kind = "variable"
	Parameter Kind = "parameter"
	Column    Kind = "column"
)

// The kinds of stored objects.
const (
	Function      = Kind(catalog.Function)
	TableFunction = Kind(catalog.TableFunction)
	Procedure     = Kind(catalog.Procedure)
	Table         = Kind(catalog.Table)
	View          = Kind(catalog.View)
)

// Role is what a statement does with a name; see resolve.Role.
type Role string

// The roles.
const (
	Read   Role = "read"
	Write  Role = "write"
	Create Role = "create"
	Drop   Role = "drop"
)

// Binding is what one name means; see resolve.Binding.
type Binding struct {
	Kind   Kind
	Role   Role
	Status lookup.Status
	Reason lookup.Reason
	Span   ast.Span
	// Ref is set only if the name is not in the statement's own text.
	Ref    string
	Target string
	Object *catalog.Object
	Via    []string
	Search *lookup.Search
	Fixed  string
}

// Warning is something doubtful; see resolve.Warning.
type Warning struct {
	Code, Message string
	Span          ast.Span
}

// phase is when Spark would come upon an error, which decides the one that it raises (rule E1).
type phase uint8

const (
	parsing        phase = iota
	prechecking          // functions, before anything is resolved (rule F7)
	loading              // a relation fails in a way other than not existing
	tableFunctions       // a table function is missing
	resolving            // an expression fails although its input is sound
	targeting            // the target of a write is missing
	checking             // what is left unresolved, from the bottom of the plan up
	running              // the command refuses
)

type finding struct {
	err   *sqlerr.Error
	step  int
	phase phase
	order int
	// explain completes err. It is costly, so it runs only for errors that are reported.
	explain func()
}

func compareFindings(a, b finding) int {
	return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.phase, b.phase), cmp.Compare(a.order, b.order))
}

// A statement with more faults than these is better served by brevity.
const (
	maxErrors    = 100
	maxExplained = 20
	// Which faults get explained is known only at the end, and keeping the columns of all would be quadratic.
	maxKeptColumns = 100_000
)

// Errors returns what was found wrong, starting with what Spark would raise.
func (b *Binder) Errors() []*sqlerr.Error {
	slices.SortStableFunc(b.findings, compareFindings)
	var errs []*sqlerr.Error
	for _, f := range b.findings {
		repeats := func(e *sqlerr.Error) bool { return e.Span == f.err.Span && e.Message == f.err.Message }
		if len(errs) == maxErrors {
			break
		}
		if slices.ContainsFunc(errs, repeats) {
			continue
		}
		if f.explain != nil && len(errs) < maxExplained {
			f.explain()
		}
		errs = append(errs, f.err)
	}
	return errs
}

// Faults counts the errors so far.
func (b *Binder) Faults() int { return len(b.findings) }

// FirstError returns the error that Spark would raise of those after the first n, or nil.
func (b *Binder) FirstError(n int) *sqlerr.Error {
	if len(b.findings) == n {
		return nil
	}
	return slices.MinFunc(b.findings[n:], compareFindings).err
}

// Retract takes back the errors after the first n, and returns them.
func (b *Binder) Retract(n int) (errs []*sqlerr.Error) {
	for _, f := range b.findings[n:] {
		errs = append(errs, f.err)
	}
	b.findings = b.findings[:n]
	return errs
}

// Fail reports an error that a command raises once its names have resolved.
func (b *Binder) Fail(at ast.Span, err *sqlerr.Error) { b.report(running, at, err) }

// Reject reports an error that Spark raises before it resolves anything.
func (b *Binder) Reject(at ast.Span, err *sqlerr.Error) { b.report(parsing, at, err) }

// Refuse reports an error that Spark raises as it resolves a command's target.
func (b *Binder) Refuse(at ast.Span, err *sqlerr.Error) { b.report(loading, at, err) }

// throw reports an error that Spark raises only where the input has resolved.
// Otherwise the input's own error comes first.
func (b *Binder) throw(s *scope, at ast.Span, err *sqlerr.Error) *finding {
	if s.input.broken {
		return b.report(checking, at, err)
	}
	return b.report(resolving, at, err)
}

// delayed returns the phase of an error here. Spark resolves a subquery only after its operator's input.
func (b *Binder) delayed(when phase) phase {
	switch {
	case when == parsing || when > resolving:
	case b.stalled:
		return checking
	case b.inSubquery:
		return resolving
	}
	return when
}

func (b *Binder) report(when phase, at ast.Span, err *sqlerr.Error) *finding {
	at = b.frame.place(at)
	err.Span = sqlerr.Span{Start: at.Start, End: at.End}
	if via := b.frame.via; len(via) > 0 {
		err.Message += " (in the body of " + via[len(via)-1] + ")"
	}
	b.findings = append(b.findings, finding{err: err, step: b.step, phase: b.delayed(when)})
	return &b.findings[len(b.findings)-1]
}

// Warn reports something doubtful.
func (b *Binder) Warn(code string, at ast.Span, message string) {
	b.Warnings = append(b.Warnings, Warning{Code: code, Message: message, Span: b.frame.place(at)})
}

// Note records what a name means.
func (b *Binder) Note(kind Kind, role Role, name *ast.Name, found *lookup.Result) {
	binding := Binding{
		Kind: kind, Role: role, Status: found.Status, Reason: found.Reason,
		Target: found.Target, Object: found.Object, Search: found.Search,
	}
	if found.Temp != nil && found.Temp.Foreign && role == Read {
		binding.Status, binding.Reason = lookup.Unknown, lookup.OutsideSQL
	}
	if name.Indirect || name.Computed != nil {
		binding.Fixed = "it is written with IDENTIFIER()"
	}
	b.add(name.Span, &binding)
}

// fix says of the last binding why no full name can be written in its place.
func (b *Binder) fix(why string) {
	if last := len(b.Bindings) - 1; last >= 0 && b.Bindings[last].Fixed == "" && b.frame.anchor == nil {
		b.Bindings[last].Fixed = why
	}
}

func (b *Binder) add(at ast.Span, binding *Binding) {
	f := b.frame
	binding.Span = at
	if f.anchor != nil {
		binding.Span, binding.Ref, binding.Via, binding.Fixed = *f.anchor, f.text[at.Start:at.End], f.via, f.fixed
		key := noted{binding.Kind, binding.Role, binding.Ref, binding.Target}
		if f.noted[key] {
			return
		}
		f.noted[key] = true
	}
	b.Bindings = append(b.Bindings, *binding)
}

// noted identifies a binding within a body, where all have one position.
type noted struct {
	kind        Kind
	role        Role
	ref, target string
}

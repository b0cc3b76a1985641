package bind

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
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

// Record is what the names of some text were found to mean.
type Record struct {
	Bindings []Binding
	// Uses lists the temporary objects bound outside the body of any view.
	Uses []Use
	// Written lists the tables that writes were validated against.
	Written []*catalog.Object
}

// Use is a reference to a temporary object.
type Use struct {
	Key  state.TempKey
	Name path.Name
	Span ast.Span
	// InName says that it only computed a name.
	InName bool
}

// adopt takes in the record of a body, which it leaves as it is. No body writes.
func (r *Record) adopt(body *Record) {
	r.Bindings = append(r.Bindings, body.Bindings...)
	r.Uses = append(r.Uses, body.Uses...)
}

func (b Binder) use(key state.TempKey, name path.Name, at ast.Span) {
	if b.frame.view == nil {
		b.Uses = append(b.Uses, Use{Key: key, Name: name, Span: b.frame.place(at), InName: b.inName})
	}
}

// Note records what a name means.
func (b Binder) Note(kind Kind, role Role, name *ast.Name, found *lookup.Result) {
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
func (b Binder) fix(why string) {
	if last := len(b.Bindings) - 1; last >= 0 && b.Bindings[last].Fixed == "" && b.frame.anchor == nil {
		b.Bindings[last].Fixed = why
	}
}

func (b Binder) add(at ast.Span, binding *Binding) {
	f := b.frame
	binding.Span = at
	if f.anchor != nil {
		binding.Span, binding.Ref, binding.Via, binding.Fixed = *f.anchor, f.SQL[at.Start:at.End], f.via, f.fixed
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

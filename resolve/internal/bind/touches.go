package bind

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// Touch binds what the clauses of a statement or a table reach, which may be nil.
func (b Binder) Touch(touches *ast.Touches) {
	if touches == nil {
		return
	}
	for _, file := range touches.Files {
		b.noteFile(file)
	}
	for i := range touches.Tables {
		b.referenced(&touches.Tables[i])
	}
	for i := range touches.Functions {
		if _, ok := b.Name(model.Function, model.Read, &touches.Functions[i]); ok {
			b.Function(&touches.Functions[i])
		}
	}
	isForeign := func(provider string) bool { return !b.dialect().StoresTables(provider) }
	b.RunsOutsideCode = b.RunsOutsideCode || touches.NamesClass || slices.ContainsFunc(touches.Providers, isForeign)
	b.HasUnread = b.HasUnread || touches.Unread
}

func (b Binder) noteFile(file ast.File) {
	binding := Binding{Kind: model.File, Role: model.Read, Status: lookup.Found, Target: path.Name{file.Path}}
	if file.Written {
		binding.Role = model.Write
	}
	if ast.HasHole(file.Path) {
		binding.Status, binding.Reason = lookup.Unknown, model.DynamicName
	}
	if file.Path == ast.Hole {
		binding.Target = nil
	}
	b.add(file.Span, &binding)
}

// referenced binds the table of a foreign key. It need not exist: it may be the very table that is created.
func (b Binder) referenced(ref *ast.Name) {
	name, ok := b.Name(model.Table, model.Read, ref)
	if !ok {
		return
	}
	found := b.Env().Find(lookup.Target, name)
	if found.Status == lookup.Found || found.Status == lookup.Unknown && found.Reason != model.NotCreated {
		b.Note(model.Table, model.Read, ref, &found)
	}
}

// fileArgument binds the path that a table function such as read_files takes.
func (b Binder) fileArgument(builtin *dialect.Builtin, args []ast.Expr) {
	if builtin == nil || builtin.Form != dialect.PathInFirst || len(args) == 0 {
		return
	}
	arg := args[0]
	for _, other := range args {
		if named, ok := other.(*ast.NamedArg); ok && equalFold("path")(named.Name.Text) {
			arg = named.Value
		}
	}
	file := ast.File{Span: arg.Pos(), Path: ast.Hole}
	if literal, ok := arg.(*ast.Literal); ok && literal.Kind == ast.String {
		file.Path = literal.Value
	}
	b.noteFile(file)
}

package resolve

import (
	"context"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/resolve/internal/exec"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// Function resolves the name of a scalar function, written as in SQL.
func (s *Session) Function(ctx context.Context, name string, options ...ResolveOption) (Binding, error) {
	return s.one(ctx, Function, name, options)
}

// Relation resolves the name of a table or view, written as in SQL.
func (s *Session) Relation(ctx context.Context, name string, options ...ResolveOption) (Binding, error) {
	return s.one(ctx, Table, name, options)
}

func (s *Session) one(ctx context.Context, kind Kind, name string, options []ResolveOption) (Binding, error) {
	res, err := s.inspect(ctx, kind, name, false, options)
	if len(res.Bindings) == 0 {
		return Binding{Kind: kind, Role: Read, Status: Failed, Ref: res.SQL}, err
	}
	return res.Bindings[0], err
}

// Inspect resolves a name as a function, table function, procedure, table or
// view, or variable. The Result's first binding is the name's own, and the
// rest are those of its body.
func (s *Session) Inspect(ctx context.Context, kind Kind, name string, options ...ResolveOption) (*Result, error) {
	return s.inspect(ctx, kind, name, true, options)
}

func (s *Session) inspect(ctx context.Context, kind Kind, name string, deep bool, options []ResolveOption) (res *Result, err error) {
	defer contain(name, &res, &err)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	text := subst.Text{SQL: name}.Masked(ctx)
	outcome := exec.Inspect(ctx, s.state.Load(), kind, text.SQL, deep, s.runOptions(options, false))
	defer outcome.Release()
	return newResult(name, text, outcome)
}

// RowCheck says how the columns of a row fit a table.
type RowCheck struct {
	_ struct{}
	// Unmapped names the row's columns that the table lacks.
	Unmapped []string
	// Missing names the table's columns that need a value and that the row lacks.
	Missing []string
	// Repeated names the table's columns that the row has more than once.
	Repeated []string
}

// OK reports whether the row can be written.
func (c RowCheck) OK() bool { return len(c.Unmapped)+len(c.Missing)+len(c.Repeated) == 0 }

// CheckRow validates the columns of a row against a table, written as in SQL,
// by the rules of INSERT ... BY NAME. A cached schema is confirmed first.
// The error is [catalog.ErrUnknown] if the table's columns cannot be known.
func (s *Session) CheckRow(ctx context.Context, table string, columns []string) (_ RowCheck, err error) {
	defer contain(table, new(*Result), &err)
	text := subst.Text{SQL: table}.Masked(ctx)
	mapping, outcome := exec.CheckRow(ctx, s.state.Load(), text.SQL, columns)
	defer outcome.Release()
	if _, err := newResult(table, text, outcome); err != nil {
		return RowCheck{}, err
	}
	if mapping == nil {
		return RowCheck{}, catalog.ErrUnknown
	}
	return RowCheck{Unmapped: mapping.Unmapped, Missing: mapping.Missing, Repeated: mapping.Repeated}, nil
}

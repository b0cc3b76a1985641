package repl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// why explains a name as each kind of object that it could mean. If it means
// nothing, the searches for a table and a function are shown.
func (s *shell) why(ctx context.Context, name string) error {
	kinds := []resolve.Kind{resolve.Table, resolve.Function, resolve.TableFunction, resolve.Procedure, resolve.Variable}
	if routine, ok := strings.CutSuffix(name, "()"); ok {
		name, kinds = routine, []resolve.Kind{resolve.Function, resolve.TableFunction, resolve.Procedure}
	}
	if _, err := parser.ParseName(name); err != nil {
		return fmt.Errorf("%s is not a name: %w", name, err)
	}
	var found, missed []*resolve.Result
	for _, kind := range kinds {
		result, err := s.inspect(ctx, kind, name)
		switch {
		case err != nil:
			return err
		case len(result.Bindings) > 0 && result.Bindings[0].Status != resolve.Failed:
			found = append(found, result)
		case kind == resolve.Table || kind == resolve.Function:
			missed = append(missed, result)
		}
	}
	if len(found) == 0 {
		found = missed
	}
	for _, result := range found {
		s.out.Bindings(report.Shown(result, report.Detail{Explain: true, All: s.detail.All}), true)
		for _, e := range result.Errors {
			s.errs.Diagnostic(diag.Diagnostic{Severity: diag.Error, Code: e.Condition, Message: e.Message, Hint: e.Hint})
		}
	}
	return nil
}

// inspect leaves the faults of the name in the result, and returns any other.
func (s *shell) inspect(ctx context.Context, kind resolve.Kind, name string) (*resolve.Result, error) {
	result, err := s.session.Inspect(ctx, kind, name, resolve.Trace())
	if _, ofName := errors.AsType[*resolve.Error](err); ofName {
		err = nil
	}
	return result, err
}

// shadows asks the session about each name that two entries of the path list.
func (s *shell) shadows(ctx context.Context, _ string) error {
	var rows [][]*string
	for _, class := range []struct {
		class catalog.Class
		kinds []resolve.Kind
	}{
		{catalog.Relations, []resolve.Kind{resolve.Table}},
		{catalog.Functions, []resolve.Kind{resolve.Function, resolve.TableFunction}},
		{catalog.Procedures, []resolve.Kind{resolve.Procedure}},
	} {
		for _, name := range s.repeatedNames(ctx, class.class) {
			hiding, err := s.hiding(ctx, name, class.kinds)
			if err != nil {
				return err
			}
			rows = append(rows, hiding...)
		}
	}
	if len(rows) > 0 {
		s.out.Table("  ", []string{"name", "kind", "means", "hides"}, rows)
	} else if ctx.Err() == nil {
		s.out.Line("  nothing on the path hides anything else")
	}
	return ctx.Err()
}

// hiding returns a row for each kind of object as which a name hides another.
func (s *shell) hiding(ctx context.Context, name string, kinds []resolve.Kind) (rows [][]*string, err error) {
	for _, kind := range kinds {
		result, err := s.inspect(ctx, kind, name)
		if err != nil {
			return nil, err
		}
		if len(result.Bindings) == 0 || result.Bindings[0].Status != resolve.Bound {
			continue
		}
		b := &result.Bindings[0]
		if hidden := report.Shadowed(b); len(hidden) > 0 {
			rows = append(rows, []*string{&name, new(phrase.Noun(b.Kind)), new(b.Target.String()), new(strings.Join(hidden, "\n"))})
		}
	}
	return rows, nil
}

// repeatedNames returns, sorted and as SQL, the names that several entries of the path hold.
func (s *shell) repeatedNames(ctx context.Context, class catalog.Class) []string {
	seen, repeated := map[string]bool{}, map[string]bool{}
	for _, entry := range s.session.Path() {
		objects, err := list(ctx, s.session, entry, class)
		if err != nil && !errors.Is(err, catalog.ErrNotFound) && ctx.Err() == nil {
			s.warn(fmt.Errorf("%s could not be listed, and is left out: %w", entry, err))
		}
		for _, object := range objects {
			folded := strings.ToLower(object.Name)
			if seen[folded] {
				repeated[path.Name{object.Name}.String()] = true
			}
			seen[folded] = true
		}
	}
	return slices.Sorted(maps.Keys(repeated))
}

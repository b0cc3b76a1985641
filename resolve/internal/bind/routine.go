package bind

import (
	"cmp"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// mention is a name in a function's body. Spark's checks at CREATE FUNCTION
// go by such names, not by what they resolve to.
type mention struct {
	kind  model.Kind
	name  path.Name
	at    ast.Span
	order int
}

func (b Binder) mention(kind model.Kind, name path.Name, at ast.Span, order int) {
	if list := b.frame.mentions; list != nil && (kind == model.Table || !b.unsurveyed) {
		*list = append(*list, mention{kind, name, at, order})
	}
}

// surveying returns a binder that also lists the names that it meets.
func (b Binder) surveying(mentions *[]mention) Binder {
	b.frame = new(*b.frame)
	b.frame.mentions = mentions
	return b
}

// NewRoutine is a SQL function that is being created.
type NewRoutine struct {
	// Target is its full name, and Name the one that errors give it.
	Target, Name path.Name
	Temporary    bool
	IsTable      bool
	// Params is nil if an unset variable hides some of what Declared lists.
	Params   []catalog.Column
	Declared []ast.ColumnDef
	Expr     ast.Expr
	Query    ast.Relation
}

// Routine binds the body of a new function, and makes Spark's checks on it (rules Z6, Z11, Z12).
func (b Binder) Routine(r NewRoutine) Output {
	var mentions []mention
	mark := b.Mark()
	b.ResetUses()
	b = b.surveying(&mentions)
	b.Defaults(r.Declared)
	params := b.parameters(r.Name.Last(), r.Params)
	for i := range params.columns {
		params.columns[i].decl = &r.Declared[i].Name.Span
	}
	result := b.routine(params, r.IsTable, r.Expr, r.Query)
	b.keepResult(result)

	for i := mark; i < b.Mark(); i++ {
		b.findings[i].phase = max(b.findings[i].phase, Prechecking)
	}
	survey := cycleSurvey{b: b, target: r.Target, seen: map[*catalog.Object]bool{}}
	start := r.Target
	if r.Temporary {
		start = r.Name
	}
	if at, err := survey.visit(mentions, []path.Name{start}); err != nil {
		f := b.Report(Prechecking, at, err)
		f.order = -1
	}
	if !r.Temporary && !b.FailedSince(mark) {
		b.checkNoTemporaries(r.Name, mentions)
	}
	return result.output()
}

// Defaults binds the defaults of columns or parameters, which see no columns.
func (b Binder) Defaults(defs []ast.ColumnDef) {
	for _, def := range defs {
		if def.Default != nil {
			b.Expr(def.Default)
		}
	}
}

// cycleSurvey follows the calls of a body as Spark does, with the short lookup.
type cycleSurvey struct {
	b      Binder
	target path.Name
	seen   map[*catalog.Object]bool
}

func (s *cycleSurvey) visit(mentions []mention, route []path.Name) (ast.Span, *sqlerr.Error) {
	env := *s.b.Env()
	env.Trace = false
	slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Compare(a.order, b.order) })
	for _, m := range mentions {
		if m.kind == model.Table || env.State.Dialect.BodiesUseFullLookup {
			continue
		}
		if len(m.name) > 2 {
			return m.at, cond.TooManyParts.New(m.at, m.name.Quoted(), "2")
		}
		found := env.FindShort(m.name)
		if found.Err != nil {
			return m.at, found.Err
		}
		if found.Object == nil || found.Object.Body == nil {
			continue
		}
		if err := found.WrongKind(m.kind == model.TableFunction, m.name); err != nil {
			return m.at, err
		}
		if s.seen[found.Object] {
			continue
		}
		deeper := append(slices.Clip(route), found.FullName())
		if found.Target.EqualFold(s.target) {
			return m.at, cond.CyclicFunction.New(m.at, Route(deeper))
		}
		s.seen[found.Object] = true
		if len(route) < env.State.Limits.ViewDepth {
			if _, err := s.visit(mentionsOf(found.Object, &env), deeper); err != nil {
				return m.at, err
			}
		}
	}
	return ast.Span{}, nil
}

// mentionsOf lists the names in the body of an existing function.
func mentionsOf(function *catalog.Object, env *lookup.Env) (mentions []mention) {
	e, query, err := syntax.FunctionBody(function.Body.SQL, env.State.BodySettings(function.Body.Conf).SyntaxUntil(env.Loader.Context))
	if err == nil {
		survey := New(env.State, env.Loader, Options{}, Source{SQL: function.Body.SQL})
		defer survey.Release()
		survey.Shallow().surveying(&mentions).routine(survey.parameters("", nil), function.Kind == catalog.TableFunction, e, query)
	}
	return mentions
}

// Route prints a chain of objects that leads back to its start.
func Route(targets []path.Name) string {
	texts := make([]string, len(targets))
	for i, target := range targets {
		texts[i] = target.String()
	}
	return strings.Join(texts, " -> ")
}

// checkNoTemporaries reports a temporary object that a stored function names,
// even if the name resolves to something else.
func (b Binder) checkNoTemporaries(function path.Name, mentions []mention) {
	env := b.Env()
	report := func(at ast.Span, kind string, name path.Name) {
		b.Report(Running, at, cond.TempReference.New(at, "FUNCTION", function.Quoted(), kind, name.Quoted()))
	}
	for _, m := range mentions {
		if m.kind == model.Table && env.TempView(m.name).Status == lookup.Found {
			report(m.at, "VIEW", m.name)
			return
		}
	}
	for _, m := range mentions {
		if m.kind == model.Function && len(m.name) == 1 && env.TempFunction(m.name[0]).Status == lookup.Found {
			report(m.at, "FUNCTION", m.name)
			return
		}
	}
	if i := slices.IndexFunc(b.Uses, func(u Use) bool { return u.Key.Kind == state.TempVariable && !u.InName }); i >= 0 {
		report(b.Uses[i].Span, "VARIABLE", b.Uses[i].Name)
	}
}

package exec

import (
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// setPath expands the elements once, and stores the result (rules P3 to P7).
func (x executor) setPath(node *ast.SetPath) {
	set := x.State.ExpandPath(node.Elements)
	entries := set.Path.Names(nil)
	for i, entry := range entries {
		x.PathEntries = append(x.PathEntries, PathEntry{Name: entry, Span: x.b.Place(node.Spans[set.Sources[i]])})
	}
	switch {
	case !x.settings().PathEnabled:
		x.b.Report(bind.Running, node.Span, cond.PathDisabled.New(node.Span, state.PathEnabledKey))
	case set.Duplicate >= 0:
		at := node.Spans[set.Sources[set.Duplicate]]
		x.b.Report(bind.Running, at, cond.DuplicatePathEntry.New(at, duplicateText(entries[set.Duplicate])))
	default:
		x.change(func(s *state.State) { s.StoredPath = &set.Path })
	}
}

// duplicateText prints an entry as Spark does here: only parts with a dot are backticked.
func duplicateText(entry path.Name) string {
	if entry == nil {
		return "current_schema"
	}
	parts := slices.Clone(entry)
	for i, part := range parts {
		if strings.Contains(part, ".") {
			parts[i] = "`" + part + "`"
		}
	}
	return strings.Join(parts, ".")
}

var confColumns = []string{"key", "value"}

func (x executor) setConf(node *ast.SetConf) {
	key := node.Key
	switch {
	case key == "":
		x.listConf()
	case !node.HasValue:
		value, ok := x.State.Conf(key)
		if !ok {
			value, ok = x.State.Dialect.SettingDefault(key)
		}
		if !ok {
			value = "<undefined>"
		}
		x.answer(confColumns, [][]string{{key, secret.MaskValue(key, value)}})
	case x.isVariable(key):
		name, _ := syntax.Name(key, x.settings().Syntax)
		x.b.Report(bind.Running, node.Span, cond.SetVariableBySet.New(node.Span, name.Quoted()))
	case x.checkNotStatic(node.Span, key):
		x.assignConf(node)
	}
}

func (x executor) isVariable(key string) bool {
	if x.State.Variables.Len() == 0 {
		return false
	}
	name, err := syntax.Name(key, x.settings().Syntax)
	return err == nil && x.b.VisibleVariable(name)
}

func (x executor) checkNotStatic(at ast.Span, key string) bool {
	static := x.State.Dialect.IsStatic(key)
	if static {
		x.b.Report(bind.Running, at, cond.StaticConf.New(at, `"`+key+`"`))
	}
	return !static
}

func (x executor) assignConf(node *ast.SetConf) {
	x.Settings = append(x.Settings, node.Key)
	key, value := node.Key, node.Value
	switch {
	case !ast.HasHole(value), key == state.DefaultPathKey:
	case strings.HasPrefix(key, "spark."):
		return // Its value is not known, so it cannot be checked or obeyed.
	default:
		value = subst.Restore(value) // The variable may be set by the time that this one is used.
	}
	changed := x.State.Copy()
	if err := changed.SetConf(node.Span, key, value); err != nil {
		if !ast.HasHole(value) {
			x.b.Report(bind.Running, node.Span, err)
		}
		return
	}
	x.State = changed
	if key == state.DefaultPathKey && strings.TrimSpace(value) != "" {
		for _, entry := range changed.DefaultPath().Names(nil) {
			x.PathEntries = append(x.PathEntries, PathEntry{Name: entry, Span: x.b.Place(node.Span)})
		}
	}
	x.openFromSettings(key)
	x.answer(confColumns, [][]string{{key, secret.MaskValue(key, value)}})
}

func (x executor) listConf() {
	var rows [][]string
	for key, value := range x.State.AllConf() {
		rows = append(rows, []string{key, secret.MaskValue(key, value)})
	}
	slices.SortFunc(rows, slices.Compare)
	x.answer(confColumns, rows)
}

func (x executor) resetConf(node *ast.ResetConf) {
	if node.Key != "" {
		x.Settings = append(x.Settings, node.Key)
	} else {
		x.Settings = append(x.Settings, slices.Sorted(maps.Keys(maps.Collect(x.State.AllConf())))...)
	}
	x.checkNotStatic(node.Span, node.Key)
	x.change(func(s *state.State) { s.ResetConf(node.Key) })
}

// use changes the current catalog or schema (rule P16).
func (x executor) use(node *ast.Use) {
	name, ok := x.useName(node)
	if !ok {
		return
	}
	env := x.env()
	var address lookup.Address
	switch node.Form {
	case ast.UseCatalog:
		name = name[:1]
		address = x.locateIn(name[0], nil, node.Name.Span)
	case ast.UseSchema:
		if !x.State.Dialect.UseSchemaInCatalog || len(name) == 1 {
			address = x.locateIn(x.State.Current[0], name, node.Name.Span)
			break
		}
		fallthrough
	default:
		address, _ = x.locateSchema(&node.Name, name)
	}
	if address.Store == nil {
		return
	}
	var namespace path.Name
	if len(address.Name) > 0 {
		namespace = address.Name
		if _, status := env.Load(catalog.Namespaces, address); status == lookup.Missing {
			x.b.Report(bind.Running, node.Name.Span, cond.SchemaNotFound.New(node.Name.Span, address.Typed().Quoted()))
		}
	}
	x.change(func(s *state.State) { s.Use(address.Store.Name, namespace) })
}

// useName returns the name to move to. One that cannot be known becomes a hole,
// so that what follows is unchecked rather than sought in the wrong place.
func (x executor) useName(node *ast.Use) (path.Name, bool) {
	ref := &node.Name
	if node.Form == ast.UseCatalog && len(ref.Parts) == 1 && !ref.Quoted && !ref.Indirect && x.b.VisibleVariable(ref.Parts) {
		ref = &ast.Name{Span: ref.Span, Computed: &ast.Ref{Name: *ref}}
	}
	name, _ := x.b.Name("", "", ref)
	if name == nil {
		name = path.Name{subst.Hole(x.b.Text(ref.Span))}
	}
	return name, !x.failed()
}

func (x executor) locateIn(catalogName string, name path.Name, at ast.Span) lookup.Address {
	store, err := x.env().Catalog(catalogName)
	if err != nil {
		x.b.Report(bind.Loading, at, err)
		return lookup.Address{}
	}
	return x.env().At(store, name)
}

package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// migration follows the statements of --to-init. They run under review, so that a schema
// that they mention does not pass for described, and are then held to Spark's own rules.
type migration struct {
	initRecorder
	*revision
	ctx    context.Context
	runner Runner
	// deployed is what it starts from, and previous the session before the latest statement.
	deployed *Start
	previous *resolve.Session

	statements   int
	statesSchema bool
	gone         map[objectKey]resolve.Definition
	altered      map[string][]resolve.Edit
	// ensured holds the schemas that it creates only if they are absent, where nothing tells whether they are.
	ensured map[objectKey]resolve.Definition
}

// migrate runs files on what is deployed, and on what only the checked files define.
func (w *Workspace) migrate(ctx context.Context, job Settings, deployed *Start, files []string, r *revision, sides *Sides) (*Start, error) {
	start := *deployed
	start.setPaths, start.keys, start.unread = slices.Clip(start.setPaths), slices.Clip(start.keys), slices.Clip(start.unread)
	start.defined = nil
	base := with(deployed.initial, resolve.WithDefinitions(r.borrow(ctx, deployed.initial)...))
	m := &migration{
		initRecorder: initRecorder{w.starter.Init, &start}, revision: r, ctx: ctx, deployed: deployed, previous: base,
		gone: map[objectKey]resolve.Definition{}, altered: map[string][]resolve.Edit{}, ensured: map[objectKey]resolve.Definition{},
	}
	m.runner = Runner{Session: base.Clone(), Output: m, Options: []resolve.ResolveOption{resolve.Brief()}}
	for _, name := range files {
		if err := m.file(name); err != nil {
			return nil, err
		}
	}
	unused := m.ensured
	for _, d := range r.migrate(ctx, base, m.runner.Session) {
		unused[keyOf(d)] = d
	}
	start.Session = with(m.runner.Session,
		resolve.WithoutDefinitions(deployed.initial, slices.Collect(maps.Values(unused))...),
		resolve.WithPremise(resolve.Gone, slices.Collect(maps.Values(m.gone))...))
	maps.Copy(sides.Altered, m.altered)
	if err := use(ctx, start.Session, job.catalog, job.Schema); err != nil {
		return nil, fmt.Errorf("--database: %w", err)
	}
	return &start, nil
}

func (m *migration) file(name string) error {
	statements, unread := m.statements, len(m.start.unread)
	err := m.runner.initFile(m.ctx, name)
	if m.statements == statements && len(m.start.unread) == unread {
		m.start.unread = append(m.start.unread, diag.Diagnostic{Place: diag.Place{File: name}, Message: "the migration holds no statement"})
	}
	return err
}

func (m *migration) Statement(s *Statement) {
	if r := s.Result; len(r.Errors) == 0 && (r.Effects.Drops || len(r.Defined) > 0) {
		m.holdToSpark(s)
	}
	m.initRecorder.Statement(s)
	m.noteCreations(s.Result)
	for _, edit := range s.Result.Edits {
		m.noteEdit(edit)
	}
	m.doubtSchema(s)
	m.statements++
	m.previous = m.runner.Session.Clone()
}

// holdToSpark fails a statement that creates what exists or drops what does not, unless only the checked files say so.
func (m *migration) holdToSpark(s *Statement) {
	strict, err := with(m.previous, resolve.WithMode(resolve.Setup)).Resolve(m.ctx, s.Text, resolve.Brief())
	if err == nil {
		return
	}
	excused := false
	for _, b := range s.Result.Bindings {
		if key := objectKeyOf(b.Kind, b.Target); b.Role != resolve.Read && m.borrowed[key] != nil {
			m.ahead[key] = key.class != catalog.Namespaces
			excused = true
		}
	}
	if !excused {
		s.Result = WithFailure(strict, err)
		m.runner.Failed++
	}
}

func (m *migration) noteCreations(result *resolve.Result) {
	for _, b := range result.Bindings {
		if b.Role != resolve.Create || b.Home != resolve.Stored || len(b.Target) < 2 {
			continue
		}
		d := bareDefinition(b.Kind, b.Target)
		key := keyOf(d)
		_, err := m.load(m.ctx, m.deployed.initial, d)
		_, wasDropped := m.gone[key]
		switch inFiles := m.borrowed[key]; {
		case key.class == catalog.Namespaces:
			if result.Effects.OnlyIfAbsent && errors.Is(err, catalog.ErrUnknown) && !wasDropped {
				m.ensured[key] = d
			}
		case inFiles == nil:
		case result.Effects.OnlyIfAbsent:
			m.ahead[key] = m.ahead[key] || errors.Is(err, catalog.ErrNotFound)
		default:
			created, _ := m.load(m.ctx, m.runner.Session, d)
			m.ahead[key] = m.ahead[key] || sameDefinition(inFiles, created)
		}
	}
}

func (m *migration) noteEdit(edit resolve.Edit) {
	d := bareDefinition(edit.Kind, edit.Name)
	if dropsObject(edit) {
		m.gone[keyOf(d)] = d
		delete(m.ensured, keyOf(d))
		return
	}
	// An object may take the name of one that is gone.
	delete(m.gone, keyOf(d))
	m.altered[NameKey(edit.Name)] = append(m.altered[NameKey(edit.Name)], edit)
}

func dropsObject(edit resolve.Edit) bool {
	return edit.Drops && edit.Column == "" && edit.Kind != resolve.File
}

// doubtSchema doubts a bare name that means nothing known where the init files end, if the queries start elsewhere.
func (m *migration) doubtSchema(s *Statement) {
	m.statesSchema = m.statesSchema || s.StatesSchema()
	own, ofQueries := m.previous.CurrentSchema(), m.deployed.Session.CurrentSchema()
	if m.statesSchema || own.EqualFold(ofQueries) {
		return
	}
	for _, b := range s.Result.Bindings {
		isEdited := b.Role == resolve.Drop || b.Role == resolve.Write && len(s.Result.Edits) > 0
		if isEdited && b.Kind != resolve.Schema && b.Status == resolve.Unchecked && len(b.Parts) == 1 {
			message := fmt.Sprintf("%s is taken to be in %s, not in %s; say which with USE", b.Ref, own, ofQueries)
			m.start.unread = append(m.start.unread, s.Diagnostic(diag.Notice, "", message, "", b.Span))
		}
	}
}

// bareDefinition returns an object that has only a kind and a name.
func bareDefinition(kind resolve.Kind, fullName path.Name) resolve.Definition {
	object := &catalog.Object{Kind: catalog.Kind(kind), Name: fullName[1:]}
	if kind == resolve.Schema {
		object.Kind = catalog.Namespace
	}
	return resolve.Definition{Catalog: fullName[0], Object: object}
}

func objectKeyOf(kind resolve.Kind, fullName path.Name) objectKey {
	return objectKey{NameKey(fullName), kind.Class()}
}

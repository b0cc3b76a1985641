package workspace

import (
	"context"
	"slices"

	"sqlpath.example/sqlpath.git/internal/workspace/project"
	"sqlpath.example/sqlpath.git/resolve"
)

// Trial is a change that is tried in a shell: its session Before and After, and the Edits between them.
type Trial struct {
	Before, After *resolve.Session
	Edits         []resolve.Edit
	// OnlyPath is as in [Sides].
	OnlyPath bool
}

// HomeOf returns the home of a session that has no project.
func HomeOf(session *resolve.Session) *Home {
	return &Home{Project: &project.Project{}, start: session.Clone()}
}

// Try reads the project's files, if there are any, and returns the sides of a trial for them.
// They start with the shell's settings, path and stored objects, but not with its temporary ones or its schema.
func (h *Home) Try(ctx context.Context, trial Trial) (*Workspace, *Sides, error) {
	w := &Workspace{Project: h.Project, Paths: []string{h.Project.Folder()}, options: h.options, starter: h.starter}
	if h.Project.Name != "" {
		if err := w.findInputs(); err != nil {
			return nil, nil, err
		}
		read(w.Units)
	}
	if len(w.jobs) == 0 {
		w.jobs = []Settings{h.settings()}
	}
	sides := &Sides{Altered: map[string][]resolve.Edit{}, OnlyPath: trial.OnlyPath}
	for _, edit := range trial.Edits {
		if !dropsObject(edit) {
			sides.Altered[NameKey(edit.Name)] = append(sides.Altered[NameKey(edit.Name)], edit)
		}
	}
	for _, job := range w.jobs {
		before, err := h.startOver(ctx, trial.Before, job)
		if err != nil {
			return nil, nil, err
		}
		after, err := h.startOver(ctx, with(trial.After, resolve.WithPremise(resolve.Gone, goneBy(trial.Edits)...)), job)
		if err != nil {
			return nil, nil, err
		}
		sides.Before, sides.After = append(sides.Before, before), append(sides.After, after)
	}
	world, err := w.Settle(ctx, sides.Before)
	if err != nil {
		return nil, nil, err
	}
	pinnedBefore := slices.Clone(sides.Before)
	for i, before := range sides.Before {
		r := newRevision(world.Objects())
		r.redeploy(ctx, before, sides.After[i], true)
		pinnedBefore[i], sides.After[i] = r.pin(ctx, before, sides.After[i])
	}
	sides.Worlds = []*World{world.on(pinnedBefore), world.on(sides.After)}
	return w, sides, nil
}

func goneBy(edits []resolve.Edit) (gone []resolve.Definition) {
	for _, edit := range edits {
		gone = slices.DeleteFunc(gone, func(d resolve.Definition) bool { return edit.Column == "" && FullName(d).EqualFold(edit.Name) })
		if dropsObject(edit) {
			gone = append(gone, bareDefinition(edit.Kind, edit.Name))
		}
	}
	return gone
}

// startOver lays what is a job's own over the shell's session.
func (h *Home) startOver(ctx context.Context, shell *resolve.Session, job Settings) (*resolve.Session, error) {
	session := with(shell, resolve.WithCatalogManager(nil), resolve.WithTemporariesOf(h.start))
	if h.Project.Name == "" {
		return session, nil
	}
	shared, err := h.settings().sparkConf()
	if err != nil {
		return nil, err
	}
	conf, err := job.sparkConf()
	if err != nil {
		return nil, err
	}
	session, err = withSettings(session, slices.DeleteFunc(conf, func(s setting) bool { return slices.Contains(shared, s) }))
	if err != nil {
		return nil, err
	}
	session = with(session, resolve.WithMode(resolve.Review))
	// The schema may be just what the trial drops, and its files then fail by themselves.
	_ = use(ctx, session, "", h.start.CurrentSchema().Quoted())
	runner := Runner{Session: session, Output: h.starter.Init, Options: []resolve.ResolveOption{resolve.Brief()}}
	for _, name := range job.InitFiles[len(h.settings().InitFiles):] {
		if err := runner.initFile(ctx, name); err != nil {
			return nil, err
		}
	}
	_ = use(ctx, session, job.catalog, job.Schema)
	return session, nil
}

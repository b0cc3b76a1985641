package workspace

import (
	"context"
	"fmt"

	"sqlpath.example/sqlpath.git/internal/workspace/project"
	"sqlpath.example/sqlpath.git/resolve"
)

// Home is where a shell starts: the user's settings, over those of a project if there is one.
type Home struct {
	Project *project.Project
	// LeftOut says what the project asks for and does not get, for want of trust.
	LeftOut []string

	starter *Starter
	options Options
	// start is the session before anything is typed.
	start    *resolve.Session
	deployed []Definition
	isEmpty  bool
}

// OpenHome starts a session for statements from a pipe or an argument.
func OpenHome(ctx context.Context, starter *Starter, o Options) (*Home, error) {
	p, err := o.readProject()
	if err != nil {
		return nil, err
	}
	h := &Home{Project: p, starter: starter, options: o}
	return h, h.open(ctx)
}

// OpenShellHome is [OpenHome] for a terminal: what needs trust is left out, and is no error.
func OpenShellHome(ctx context.Context, starter *Starter, o Options) (*Home, error) {
	p, err := o.readProject()
	h := &Home{Project: p, starter: starter, options: o}
	switch {
	case project.IsRefusal(err):
		h.Project, h.LeftOut = &project.Project{}, []string{err.Error()}
	case err != nil:
		return nil, fmt.Errorf("%w\n--no-project opens the shell without a project", err)
	}
	err = h.openWithinTrust(ctx)
	if err != nil && h.Project.Name != "" {
		err = fmt.Errorf("%w\nThe shell starts from %s; --no-project skips it", err, h.Project.Name)
	}
	return h, err
}

// NewSession returns a session in which nothing has been typed.
func (h *Home) NewSession() *resolve.Session { return h.start.Clone() }

// IsEmpty reports whether the session starts with no catalog and no init file.
func (h *Home) IsEmpty() bool { return h.isEmpty }

func (h *Home) settings() Settings { return h.options.Settings.over(h.Project, nil) }

// open runs a project's init files as an audit does. Only what the user types may then open a catalog.
func (h *Home) open(ctx context.Context) error {
	s, mode := h.options.Settings, resolve.Replay
	if h.Project.Name != "" {
		s, mode = h.settings(), resolve.Setup
		s.isLasting, s.InitOpensCatalogs = true, len(h.options.Settings.InitFiles) > 0
	}
	if err := permitFiles(h.Project, s, h.options.Settings); err != nil {
		return err
	}
	start, err := h.starter.Start(ctx, s, mode)
	if err == nil {
		h.start = with(start.Session, resolve.WithCatalogManager(start.Catalogs))
		h.deployed = start.defined
		h.isEmpty = len(s.InitFiles) == 0 && len(start.Catalogs.Entries()) == 0
	}
	return err
}

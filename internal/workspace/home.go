package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/phrase"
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
	start   *resolve.Session
	isEmpty bool
}

// OpenHome starts a session for a shell. If it is lenient, what needs trust is left out and is no error.
func OpenHome(ctx context.Context, starter *Starter, o Options, lenient bool) (*Home, error) {
	p, err := o.readProject()
	h := &Home{Project: p, starter: starter, options: o}
	if lenient && project.IsRefusal(err) {
		h.Project, h.LeftOut, err = &project.Project{}, []string{err.Error()}, nil
	}
	if err != nil {
		return nil, err
	}
	if lenient {
		h.leaveOutFiles()
	}
	err = h.open(ctx)
	for _, leaveOut := range []func(refusal string) error{h.leaveOutConnections, h.leaveOutSnapshot} {
		if lenient && project.IsRefusal(err) {
			err = leaveOut(err.Error())
			if err == nil {
				err = h.open(ctx)
			}
		}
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
		h.isEmpty = len(s.InitFiles) == 0 && len(start.Catalogs.Entries()) == 0
	}
	return err
}

func (h *Home) leaveOutFiles() {
	p, own := h.Project, h.options.Settings
	isRefused := func(err error) bool {
		if err != nil {
			h.LeftOut = append(h.LeftOut, err.Error())
		}
		return err != nil
	}
	isRefusedInit := func(name string) bool { return isRefused(p.Trust.PermitFile("init file", name)) }
	if len(own.InitFiles) == 0 {
		p.Init = slices.DeleteFunc(p.Init, isRefusedInit)
	}
	for i := range p.Jobs {
		p.Jobs[i].Init = slices.DeleteFunc(p.Jobs[i].Init, isRefusedInit)
	}
	if own.Snapshot == "" && isRefused(p.Trust.PermitFile("snapshot", p.Snapshot)) {
		p.Snapshot = ""
	}
	if own.PropertiesFile == "" && isRefused(permitProperties(p)) {
		p.PropertiesFile = ""
	}
	if own.Registry == "" && isRefused(permitRegistry(p)) {
		p.Registry = ""
	}
}

// leaveOutConnections keeps the names of the project's catalogs, and nothing that says where they are.
func (h *Home) leaveOutConnections(refusal string) error {
	p, own := h.Project, h.options.Settings
	if own.PropertiesFile == "" && p.PropertiesFile != "" {
		inFile, err := fileSettings(p.PropertiesFile)
		if err != nil {
			return err
		}
		conf := project.Settings{dialect.PathEnabledKey + "=false"} // as on the cluster that the file describes
		for _, s := range inFile {
			conf = append(conf, s.key+"="+s.value)
		}
		p.Conf, p.PropertiesFile = append(conf, p.Conf...), ""
	}
	ownConf, err := own.sparkConf()
	d := disconnection{own: catalogConf(ownConf), unchecked: map[string]bool{}}
	p.Registry, p.Conf, p.Variables = "", d.of(p.Conf), d.of(p.Variables)
	if len(d.unchecked) > 0 {
		refusal += "; until then the names in " + phrase.Some(slices.Sorted(maps.Keys(d.unchecked)), 10) + " are unchecked"
	}
	h.LeftOut = append(h.LeftOut, refusal)
	return err
}

func (h *Home) leaveOutSnapshot(refusal string) error {
	if h.Project.Snapshot == "" {
		return errors.New(refusal)
	}
	h.Project.Snapshot, h.LeftOut = "", append(h.LeftOut, refusal)
	return nil
}

// disconnection takes out of a project's settings those that could reach a server.
type disconnection struct {
	// own holds the user's settings for catalogs, and unchecked the catalogs that lose their class.
	own       map[string]string
	unchecked map[string]bool
}

func (d disconnection) of(settings project.Settings) (kept project.Settings) {
	for _, pair := range settings {
		key, value, _ := strings.Cut(pair, "=")
		name, property, isOfCatalog := catalogconf.Split(key)
		_, isOwn := d.own[catalogconf.Prefix+name]
		switch {
		case !bearsOnCatalogs(key), property == "defaultDatabase":
			kept = append(kept, pair)
		case !isOfCatalog || property != "" || isOwn || name == catalogconf.SessionCatalog:
		case value == catalogconf.MemoryType:
			kept = append(kept, pair)
		default:
			kept, d.unchecked[name] = append(kept, key+"="+catalogconf.UncheckedType), true
		}
	}
	return kept
}

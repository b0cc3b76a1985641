package cli

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
)

// projectShare is what a project file and one of its jobs add to the user's settings.
type projectShare struct {
	file string
	// variables and conf hold key=value.
	variables, conf []string
	// snapshot is the project's, unless a flag names one.
	snapshot string
	trust    project.Trust
}

// permitFiles checks the files that a job takes from the project, and not from the user's own flags.
func permitFiles(p *project.Project, job, own settings) error {
	for _, name := range job.initFiles {
		if slices.Contains(own.initFiles, name) {
			continue
		}
		if err := p.Trust.PermitFile("init file", name); err != nil {
			return err
		}
	}
	if own.snapshot == "" {
		if err := p.Trust.PermitFile("snapshot", p.Snapshot); err != nil {
			return err
		}
	}
	if own.propertiesFile == "" && p.PropertiesFile != "" {
		if err := p.Trust.PermitFile("properties file", p.PropertiesFile); err != nil {
			return err
		}
		if err := p.Trust.PermitFile("Hive settings", filepath.Join(filepath.Dir(p.PropertiesFile), hiveSiteName)); err != nil {
			return err
		}
	}
	if own.registry == "" && p.Registry != "" {
		return permitRegistry(p)
	}
	return nil
}

func permitRegistry(p *project.Project) error {
	if p.RegistryIsServer() {
		return p.Trust.Permit("contact the server of its registry")
	}
	// Any file in it may be a link. The separator makes WalkDir follow a folder that is one.
	return filepath.WalkDir(p.Registry+string(filepath.Separator), func(name string, _ fs.DirEntry, _ error) error {
		return p.Trust.PermitFile("registry", name) // opening the registry reports any other fault
	})
}

// permitCatalogs checks that the project's settings open no catalog that the user's own do not, and change none.
func (a *app) permitCatalogs(ctx context.Context, s settings, options []connect.Option, conf map[string]string) error {
	if s.project.trust.Given() {
		return nil
	}
	own := s
	own.project, own.propertiesFile = projectShare{}, a.settings.propertiesFile
	ownConf, err := own.sparkConf()
	if err != nil {
		return err
	}
	trusted := with(options, connect.WithConf(catalogConf(ownConf)), connect.WithHiveSite(findHiveSite(own.propertiesFile)))
	if a.settings.registry == "" {
		trusted = append(trusted, connect.WithRegistry(nil))
	}
	request, err := connect.Overreach(ctx, trusted, with(options, connect.WithConf(conf)))
	if err == nil && request == "" && s.snapshot != "" && s.snapshot == s.project.snapshot {
		request, err = displacedBySnapshot(ctx, trusted)
	}
	if err != nil || request == "" {
		return err
	}
	return s.project.trust.Permit(request)
}

// displacedBySnapshot says which catalog of the user's flags the snapshot would stand in for.
// It may well stand in for those that the environment offers.
func displacedBySnapshot(ctx context.Context, own []connect.Option) (string, error) {
	flags := with(own, connect.WithDatabricks("", ""), connect.WithHiveSite(""))
	return connect.Overreach(ctx, with(flags, connect.WithSnapshot(nil)), flags)
}

func with(options []connect.Option, more ...connect.Option) []connect.Option {
	return slices.Concat(options, more)
}

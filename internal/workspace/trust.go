package workspace

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"sqlpath.example/sqlpath.git/internal/connector/plan"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
)

// projectShare is what a project file and one of its jobs add to the user's settings.
type projectShare struct {
	file string
	// variables and conf hold key=value.
	variables, conf []string
	// snapshot is the project's, unless a flag names one.
	snapshot string
	// own holds the settings of the user alone.
	own   *Settings
	trust project.Trust
}

// permitFiles checks the files that a job takes from the project, and not from the user's own flags.
func permitFiles(p *project.Project, job, own Settings) error {
	var refusal error
	permit := func(role, name string) { refusal = cmp.Or(refusal, p.Trust.PermitFile(role, name)) }
	for _, name := range job.InitFiles {
		if !slices.Contains(own.InitFiles, name) {
			permit("init file", name)
		}
	}
	if own.Snapshot == "" {
		permit("snapshot", p.Snapshot)
	}
	if own.PropertiesFile == "" {
		refusal = cmp.Or(refusal, permitProperties(p))
	}
	if refusal == nil && own.Registry == "" {
		return permitRegistry(p)
	}
	return refusal
}

func permitProperties(p *project.Project) error {
	if p.PropertiesFile == "" {
		return nil
	}
	hiveSite := filepath.Join(filepath.Dir(p.PropertiesFile), hiveSiteName)
	return cmp.Or(p.Trust.PermitFile("properties file", p.PropertiesFile), p.Trust.PermitFile("Hive settings", hiveSite))
}

func permitRegistry(p *project.Project) error {
	if p.Registry == "" {
		return nil
	}
	if p.RegistryIsServer() {
		return p.Trust.Permit("contact the server of its registry")
	}
	// Any file in it may be a link. The separator makes WalkDir follow a folder that is one.
	return filepath.WalkDir(p.Registry+string(filepath.Separator), func(name string, _ fs.DirEntry, _ error) error {
		return p.Trust.PermitFile("registry", name) // opening the registry reports any other fault
	})
}

// guardCatalogs sees to it that the project's settings open no catalog that the user's own do not, and change none.
func guardCatalogs(sources *plan.Sources, s Settings) error {
	trust := s.project.trust
	if trust.Given() {
		return nil
	}
	own := *sources
	if s.Snapshot == s.project.snapshot {
		own.Snapshot = nil
	}
	if s.project.own.Registry == "" {
		own.Registry = plan.Registry{}
	}
	s.project, s.PropertiesFile = projectShare{}, s.project.own.PropertiesFile
	conf, err := s.sparkConf()
	own.Conf, own.HiveSite = catalogConf(conf), findHiveSite(s.PropertiesFile)
	sources.Own, sources.Permit = &own, func(r plan.Request) error { return trust.Permit(r.String()) }
	return err
}

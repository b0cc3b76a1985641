package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sqlpath.example/sqlpath.git/internal/atomicfile"
	"sqlpath.example/sqlpath.git/internal/boundary"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// BaselineUpdate replaces a baseline's entries for what one run checks, and keeps the rest.
type BaselineUpdate struct {
	file       atomicfile.File
	old, found *Baseline
}

// UpdateBaseline starts an update of a baseline, which need not exist. It refuses
// to take the place of a file that it could not read whole as a baseline.
func UpdateBaseline(name string) (*BaselineUpdate, error) {
	file, err := atomicfile.Open(name)
	if err != nil {
		return nil, err
	}
	u := &BaselineUpdate{file: file, old: &Baseline{}, found: emptyBaseline(name)}
	if len(file.Held) == 0 {
		return u, nil
	}
	u.old, err = parseBaseline(name, file.Held)
	if err != nil {
		return nil, err
	}
	strict := json.NewDecoder(bytes.NewReader(asUTF8(file.Held)))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&baselineFile{}); err != nil {
		return nil, fmt.Errorf("%s is not a baseline, or has a field that would be lost: %w", name, err)
	}
	return u, nil
}

// Save writes the findings of a workspace, and counts the older ones that it kept.
func (u *BaselineUpdate) Save(w *workspace.Workspace) (kept int, _ error) {
	checked := u.checkedFiles(w.Units)
	for key, findings := range u.old.files {
		if checked[key] || u.isSuperseded(key, w.Paths) {
			continue
		}
		for id, n := range findings {
			if lacking := n - u.found.files[key][id]; lacking > 0 {
				u.found.add(key, accepted{id: lacking})
				kept += lacking
			}
		}
	}
	data, err := u.found.encode()
	if err != nil {
		return 0, err
	}
	return kept, u.file.Replace(data, 0o644)
}

// checkedFiles returns the keys of the files whose SQL was read and reported on.
func (u *BaselineUpdate) checkedFiles(units []*workspace.Unit) map[string]bool {
	checked := map[string]bool{}
	for _, unit := range units {
		for _, file := range unit.Files {
			if !file.Context && file.Err == nil && !file.Source.Skipped {
				checked[u.found.fileKey(file.Name)] = true
			}
		}
	}
	return checked
}

// isSuperseded reports whether a run over the paths has the last word on what is not one of its files.
func (u *BaselineUpdate) isSuperseded(key string, paths []string) bool {
	switch key {
	case inLogs: // an entry does not say which log it came from
		return false
	case inSettings: // a part of the repository starts only some of its jobs
		return isUnder(u.found.folder, paths)
	}
	file := filepath.Join(u.found.folder, filepath.FromSlash(key))
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist) && isUnder(file, paths)
}

func isUnder(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		below, err := filepath.Rel(boundary.Canonical(folder), boundary.Canonical(name))
		return err == nil && filepath.IsLocal(below)
	})
}

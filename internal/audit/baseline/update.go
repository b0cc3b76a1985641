package baseline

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

// Update replaces a baseline's entries for what one run checks, and keeps the rest.
type Update struct {
	file       atomicfile.File
	old, found *Baseline
}

// StartUpdate starts an update of a baseline, which need not exist. It refuses
// to take the place of a file that it could not read whole as a baseline.
func StartUpdate(name string) (*Update, error) {
	file, err := atomicfile.Open(name)
	if err != nil {
		return nil, err
	}
	u := &Update{file: file, old: empty(name), found: empty(name)}
	if len(file.Held) == 0 {
		return u, nil
	}
	u.old, err = parse(name, file.Held)
	if err != nil {
		return nil, err
	}
	strict := json.NewDecoder(bytes.NewReader(asUTF8(file.Held)))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&storedFile{}); err != nil {
		return nil, fmt.Errorf("%s is not a baseline, or has a field that would be lost: %w", name, err)
	}
	return u, nil
}

// SaveFindings writes check's findings in a workspace, and counts the older ones that it kept.
func (u *Update) SaveFindings(w *workspace.Workspace) (kept int, _ error) {
	checked := u.checkedFiles(w.Units)
	kept = u.found.findings.keep(u.old.findings, func(key string) bool { return checked[key] || u.isSuperseded(key, w.Paths) })
	u.found.reviews = u.old.reviews
	return kept, u.save()
}

// SaveReviews writes diff's places in a workspace, and counts the older ones that it kept.
func (u *Update) SaveReviews(w *workspace.Workspace) (kept int, _ error) {
	kept = u.found.reviews.keep(u.old.reviews, func(key string) bool { return key != InLogs && isUnder(u.pathOf(key), w.Paths) })
	u.found.findings = u.old.findings
	return kept, u.save()
}

// keep adds and counts the older entries that it lacks, but for those of the files that are replaced.
func (t tally[Entry]) keep(old tally[Entry], isReplaced func(key string) bool) (kept int) {
	for key, entries := range old {
		if isReplaced(key) {
			continue
		}
		for entry, n := range entries {
			if lacking := n - t[key][entry]; lacking > 0 {
				t.add(key, entry, lacking)
				kept += lacking
			}
		}
	}
	return kept
}

func (u *Update) save() error {
	data, err := u.found.encode()
	if err != nil {
		return err
	}
	return u.file.Replace(data, 0o644)
}

func (u *Update) pathOf(key string) string {
	return filepath.Join(u.found.folder, filepath.FromSlash(key))
}

// checkedFiles returns the keys of the files whose SQL was read and reported on.
func (u *Update) checkedFiles(units []*workspace.Unit) map[string]bool {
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
func (u *Update) isSuperseded(key string, paths []string) bool {
	switch key {
	case InLogs: // an entry does not say which log it came from
		return false
	case InSettings: // a part of the repository starts only some of its jobs
		return isUnder(u.found.folder, paths)
	}
	file := u.pathOf(key)
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist) && isUnder(file, paths)
}

func isUnder(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		below, err := filepath.Rel(boundary.Canonical(folder), boundary.Canonical(name))
		return err == nil && filepath.IsLocal(below)
	})
}

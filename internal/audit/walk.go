package audit

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
)

// Found is a file under a folder.
type Found struct {
	Name string
	// Canonical is what [Canonical] gives for Name.
	Canonical string
}

// Walk returns the files under a folder that may hold SQL, sorted, less
// whatever excluded refuses. It leaves out hidden folders and installed packages.
func Walk(folder string, excluded func(name string) bool) ([]Found, error) {
	var files []Found
	// The separator makes WalkDir follow a folder that is a link.
	root := filepath.Clean(folder) + string(filepath.Separator)
	canonicalRoot := Canonical(folder)
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == root:
			return err
		case entry.IsDir() && (isForeign(entry.Name()) || excluded(name)):
			return filepath.SkipDir
		case !source.Walks(name) || strings.HasPrefix(entry.Name(), ".") || excluded(name):
		case entry.Type().IsRegular():
			// No link lies below the root, so the file system need not be asked.
			below, err := filepath.Rel(root, name)
			files = append(files, Found{name, filepath.Join(canonicalRoot, below)})
			return err
		case isFile(name):
			files = append(files, Found{name, Canonical(name)})
		}
		return nil
	})
	return files, err
}

// Canonical gives one spelling to a file that is reached by several.
func Canonical(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

func isForeign(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == "node_modules" || folder == "site-packages"
}

// isFile is true of a broken link too, so that reading it is reported.
func isFile(name string) bool {
	info, err := os.Stat(name)
	return err != nil || info.Mode().IsRegular()
}

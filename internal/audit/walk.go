package audit

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
)

// Walk returns the files under a folder that may hold SQL, sorted, less
// whatever excluded refuses. It leaves out hidden folders and installed packages.
func Walk(folder string, excluded func(name string) bool) ([]string, error) {
	var names []string
	// The separator makes WalkDir follow a folder that is a link.
	root := filepath.Clean(folder) + string(filepath.Separator)
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == root:
			return err
		case entry.IsDir() && (isForeign(entry.Name()) || excluded(name)):
			return filepath.SkipDir
		case source.Walks(name) && !strings.HasPrefix(entry.Name(), ".") && isFile(name) && !excluded(name):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func isForeign(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == "node_modules" || folder == "site-packages"
}

// isFile is true of a broken link too, so that reading it is reported.
func isFile(name string) bool {
	info, err := os.Stat(name)
	return err != nil || info.Mode().IsRegular()
}

package registry

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"sqlpath.example/sqlpath.git/internal/atomicfile"
)

// stagingFile is where a file is made before it takes another's place. The
// write lock guards it, so one name does, and the next writer finds a leftover.
const stagingFile = ".sqlpath-link.tmp"

// replace puts what create makes in a file's place, which is never empty meanwhile.
func replace(path string, create func(staged string) error) error {
	staged := filepath.Join(filepath.Dir(path), stagingFile)
	err := create(staged)
	if err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged) // it may never have been created
	}
	return cannotWrite(path, err)
}

// removeStaged tidies up after a writer that was killed. Its link would keep an entry from being rewritten.
func (f folder) removeStaged() error {
	return errors.Join(removeIfPresent(f.path(stagingFile)), removeIfPresent(filepath.Join(f.own(sparesFolder), stagingFile)))
}

// relink makes to another name of the file from, with its owner and mode, or failing that a copy.
func relink(from, to string) error {
	if isSameFile(from, to) {
		return nil
	}
	return replace(to, func(staged string) error {
		if target, err := os.Readlink(from); err == nil {
			return os.Symlink(target, staged)
		}
		if os.Link(from, staged) == nil {
			return nil
		}
		return copyFile(from, staged)
	})
}

// detach turns one of a file's names into a copy of it.
func detach(path string) error {
	return replace(path, func(staged string) error { return copyFile(path, staged) })
}

// copyFile keeps the mode, and the owner if this user may give a file away.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	text, err := readEntryFile(from)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(to, text, 0o600); err != nil {
		return err
	}
	user, group := atomicfile.Owner(info)
	_ = os.Chown(to, user, group)
	return os.Chmod(to, info.Mode().Perm())
}

func isSameFile(a, b string) bool {
	aInfo, aErr := os.Lstat(a)
	bInfo, bErr := os.Lstat(b)
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

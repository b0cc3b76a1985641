package audit

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Replace gives a file new content all at once. It keeps the file's mode, and a link to it.
func Replace(name string, data []byte) error {
	target, err := filepath.EvalSymlinks(name)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew {
		target = name
	} else if err != nil {
		return err
	}
	if err := atomic.WriteFile(target, bytes.NewReader(data)); err != nil || !isNew {
		return err
	}
	return os.Chmod(target, 0o644)
}

package registry

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"sqlpath.example/sqlpath.git/internal/atomicfile"
)

// spare is a second name for an entry's file, kept while Trino works on its
// catalog. The folder may be Trino's own, where DROP CATALOG deletes the file and
// CREATE CATALOG writes a bare one, without comments. While a spare exists, it
// is the entry whenever the file is missing or is Trino's.
type spare struct {
	folder folder
	// file is the entry's file name, whose case may differ from the catalog's.
	file string
}

func (s spare) name() string      { return catalogOf(s.file) }
func (s spare) path() string      { return filepath.Join(s.folder.own(sparesFolder), s.file) }
func (s spare) entryPath() string { return s.folder.path(s.file) }
func (s spare) trinoPath() string { return s.folder.path(s.name() + entrySuffix) }

// contentPath follows a symlink from the folder that it was written for.
func (s spare) contentPath() string {
	target, err := os.Readlink(s.path())
	switch {
	case err != nil:
		return s.path()
	case filepath.IsAbs(target):
		return target
	}
	return string(s.folder) + string(filepath.Separator) + target // Join would cancel a ".." against a link.
}

// keep makes the spare from the entry's file.
func (s spare) keep() error {
	if err := os.MkdirAll(filepath.Dir(s.path()), 0o755); err != nil {
		return err
	}
	return relink(s.entryPath(), s.path())
}

func (s spare) discard() error { return removeIfPresent(s.path()) }

// text returns what the entry's file would hold had Trino left it alone.
// sent has the definitions that Trino may have written there.
func (s spare) text(sent Binding) ([]byte, error) {
	current, err := readEntryFile(s.entryPath())
	if errors.Is(err, fs.ErrNotExist) {
		current, err = readEntryFile(s.trinoPath())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return readEntryFile(s.contentPath())
	}
	if err != nil || !isBare(current) {
		return current, err
	}
	kept, err := readEntryFile(s.contentPath())
	if err != nil {
		return nil, err
	}
	written, writtenErr := decodeEntry(s.name(), current)
	original, originalErr := decodeEntry(s.name(), kept)
	if writtenErr != nil || originalErr != nil {
		return current, nil
	}
	version := written.Version()
	if slices.Contains(original.Versions(), version) || sent.Claim.Has(version) || sent.Next.Has(version) {
		return kept, nil
	}
	// Someone has edited Trino's file by hand since.
	_, n := original.split()
	edited, err := join(s.name(), written.Connector, written.Properties, n)
	if err != nil {
		return nil, err
	}
	return encodeEntry(edited, kept)
}

// restore undoes what Trino did to the entry's file, and leaves the spare its equal.
func (s spare) restore(sent Binding) error {
	if !exists(s.path()) { // The entry was renamed or dropped meanwhile, or there was none.
		return nil
	}
	if err := s.putBack(sent); err != nil {
		return fmt.Errorf("cannot put %s back from %s: %w", s.entryPath(), s.path(), err)
	}
	return nil
}

// retire restores the entry's file for the last time, once no statement can still be on its way.
func (s spare) retire(sent Binding) error {
	if err := s.restore(sent); err != nil {
		return err
	}
	return s.discard()
}

func (s spare) putBack(sent Binding) error {
	text, err := s.text(sent)
	if err != nil {
		return err
	}
	if err := s.letTrinoRead(text); err != nil {
		return err
	}
	if err := s.removeTrinosTwin(); err != nil {
		return err
	}
	current, err := readEntryFile(s.entryPath())
	if err == nil && bytes.Equal(current, text) {
		return s.keep()
	}
	text, err = withTrinosReferences(s.name(), text)
	if err != nil {
		return err
	}
	kept, err := readEntryFile(s.contentPath())
	if err != nil {
		return err
	}
	if bytes.Equal(kept, text) {
		return relink(s.path(), s.entryPath())
	}
	return s.edit(func(path string) error { return atomicfile.Rewrite(path, kept, text, 0o600) })
}

// edit changes the spare, since Trino may delete the file at any moment, and then puts it in the file's place.
func (s spare) edit(write func(path string) error) error {
	if isSameFile(s.path(), s.entryPath()) { // A file with two names cannot be rewritten.
		if err := detach(s.entryPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	writeErr := write(s.contentPath())
	return errors.Join(writeErr, relink(s.path(), s.entryPath()))
}

// removeTrinosTwin removes the lower-case file that Trino writes beside one such as Lake.properties.
func (s spare) removeTrinosTwin() error {
	if s.trinoPath() == s.entryPath() || isSameFile(s.trinoPath(), s.entryPath()) {
		return nil
	}
	text, err := readEntryFile(s.trinoPath())
	if err != nil || !isBare(text) {
		return nil
	}
	return os.Remove(s.trinoPath())
}

// letTrinoRead gives a private file without secrets the readers of the one that
// Trino wrote as another user. Trino must read it at its next start.
func (s spare) letTrinoRead(text []byte) error {
	const othersRead = 0o044
	trinos, trinosErr := os.Lstat(s.trinoPath())
	ours, oursErr := os.Lstat(s.path())
	if trinosErr != nil || oursErr != nil {
		return nil
	}
	trinosUser, _ := atomicfile.Owner(trinos)
	ourUser, _ := atomicfile.Owner(ours)
	if trinosUser == ourUser || ours.Mode()&othersRead != 0 {
		return nil
	}
	kept, err := readEntryFile(s.path()) // It is what gets the mode, and may differ from text.
	if err != nil || fileMayHoldSecret(kept) || fileMayHoldSecret(text) {
		return nil
	}
	return os.Chmod(s.path(), ours.Mode()|trinos.Mode()&othersRead)
}

// withTrinosReferences spells references to the environment as Trino needs them in its own folder.
func withTrinosReferences(name string, text []byte) ([]byte, error) {
	e, err := decodeEntry(name, text)
	if err != nil {
		return text, nil // it is put back as it was, and reported as corrupt
	}
	respelt := false
	for key, value := range e.EngineProperties() {
		respelt = respelt || value != e.Properties[key]
		e.Properties[key] = value
	}
	if !respelt {
		return text, nil
	}
	return encodeEntry(e, text)
}

var bareFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A#\w{3} \w{3} \d\d \d\d:\d\d:\d\d \S+ \d{4}\r?\n([^#!\s].*\n)*\z`)
})

// isBare reports whether a file is as Java writes one: the date, and then only properties.
func isBare(text []byte) bool { return bareFile().Match(text) }

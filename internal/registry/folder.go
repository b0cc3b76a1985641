package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	entrySuffix = ".properties"
	// maxFileBytes allows for an entry whose every byte is escaped.
	maxFileBytes = 8 * maxEntryBytes
	lockRetry    = 10 * time.Millisecond
	sparesFolder = "spares"
)

// folder is a store of NAME.properties files. What is not an entry is in its
// subfolder .sqlpath, which Trino ignores. Readers take no lock.
type folder string

func (f folder) String() string { return string(f) }

func (f folder) own(name string) string { return filepath.Join(string(f), ".sqlpath", name) }

func (f folder) path(file string) string { return filepath.Join(string(f), file) }

func (f folder) Read(context.Context) (*State, error) {
	state, err := f.read()
	return state, blame(f, err)
}

// CheckExists takes a folder of other files, and no entry, for a mistyped one.
func (f folder) CheckExists(context.Context) error {
	files, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return blame(f, missingError("no such folder"))
	}
	if err != nil {
		return blame(f, err)
	}
	isVisible := func(file fs.DirEntry) bool { return !strings.HasPrefix(file.Name(), ".") }
	if exists(f.own("")) || !slices.ContainsFunc(files, isVisible) {
		return nil
	}
	var unreadable error
	for _, file := range files {
		if !isEntryFile(file) {
			continue
		}
		text, err := readEntryFile(f.path(file.Name()))
		if err == nil && namesConnector(text) {
			return nil
		}
		unreadable = cmp.Or(unreadable, err)
	}
	return blame(f, cmp.Or[error](unreadable, missingError("the folder has other files, and no NAME.properties with a "+ConnectorKey)))
}

func (f folder) read() (*State, error) {
	if _, err := f.checkFormat(); err != nil {
		return nil, err
	}
	for {
		files, clashes, err := f.list()
		if err != nil {
			return nil, err
		}
		state := newState()
		state.files = files
		state.Ledger, state.LedgerError = f.readLedger()
		if !f.loadFiles(state) {
			continue
		}
		for name, file := range clashes {
			delete(state.Entries, name)
			state.Corrupt[name] = fmt.Errorf("%q and %q name the same catalog", f.path(files[name]), f.path(file))
		}
		return state, nil
	}
}

// list returns the name of each entry's file, and of any second file for the same catalog.
func (f folder) list() (files, clashes map[string]string, err error) {
	// A file that is missing for a moment has a spare just before or just after.
	sparesBefore, beforeErr := f.spares()
	found, foundErr := entryFiles(string(f))
	sparesAfter, afterErr := f.spares()
	if err := cmp.Or(foundErr, beforeErr, afterErr); err != nil {
		return nil, nil, err
	}
	files, clashes = map[string]string{}, map[string]string{}
	for _, file := range found {
		if name := catalogOf(file); files[name] == "" {
			files[name] = file
		} else {
			clashes[name] = file
		}
	}
	for _, s := range slices.Concat(sparesBefore, sparesAfter) {
		files[s.name()] = s.file
		delete(clashes, s.name())
	}
	return files, clashes, nil
}

// catalogOf names a file's catalog as Trino does, in lower case.
func catalogOf(file string) string { return strings.ToLower(strings.TrimSuffix(file, entrySuffix)) }

// isEntryFile passes over the file that Trino, in its own folder, writes for a trial.
func isEntryFile(item fs.DirEntry) bool {
	file := item.Name()
	return strings.HasSuffix(file, entrySuffix) && !item.IsDir() && !strings.HasPrefix(file, ".") && !IsTrialName(catalogOf(file))
}

func entryFiles(dir string) ([]string, error) {
	listed, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []string
	for _, item := range listed {
		if isEntryFile(item) {
			files = append(files, item.Name())
		}
	}
	return files, nil
}

func (f folder) spares() ([]spare, error) {
	files, err := entryFiles(f.own(sparesFolder))
	var spares []spare
	for _, file := range files {
		spares = append(spares, spare{f, file})
	}
	return spares, err
}

// loadFiles reports false if a file was renamed or dropped since it was listed.
func (f folder) loadFiles(state *State) bool {
	for name, file := range state.files {
		entry, err := f.load(file, state.Ledger.Bindings[name])
		if errors.Is(err, fs.ErrNotExist) { // It may have been between its two names.
			entry, err = f.load(file, state.Ledger.Bindings[name])
		}
		switch {
		case err == nil:
			state.Entries[name] = entry
		case !exists(f.path(file)) && !exists(spare{f, file}.path()):
			return false
		default:
			state.Corrupt[name] = fmt.Errorf("%q: %w", f.path(file), err)
		}
	}
	return true
}

func (f folder) load(file string, sent Binding) (Entry, error) {
	name := catalogOf(file)
	if name == "system" { // Trino loads the other reserved names from files.
		return Entry{}, checkName(name)
	}
	text, err := readEntryFile(f.path(file))
	if s := (spare{f, file}); exists(s.path()) {
		text, err = s.text(sent)
	}
	if err != nil {
		return Entry{}, err
	}
	return decodeEntry(name, text)
}

func readEntryFile(path string) ([]byte, error) {
	return readRegular(os.Stat, os.Open, path, maxFileBytes)
}

func (f folder) readLedger() (Ledger, error) {
	var ledger Ledger
	path := f.own("trino.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger, nil
	}
	if err == nil {
		ledger, err = decodeLedger(data)
	}
	if err != nil {
		return Ledger{}, unreadableLedger(path, err)
	}
	return ledger, nil
}

// checkFormat reports whether the folder states the newest format. One that
// states none, such as Trino's own, has the first.
func (f folder) checkFormat() (newest bool, err error) {
	data, err := os.ReadFile(f.own("format"))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	found, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil || found < 1 {
		return false, fmt.Errorf("%s does not hold a format number", f.own("format"))
	}
	if found > format {
		return false, newerFormat(found)
	}
	return found == format, nil
}

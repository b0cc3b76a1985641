package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"

	"github.com/gofrs/flock"

	"sqlpath.example/sqlpath.git/internal/atomicfile"
)

func (f folder) Write(ctx context.Context, decide func(*State) (Change, error)) error {
	return f.whileLocked(ctx, func() error {
		state, err := f.read()
		if err != nil {
			return err
		}
		change, err := decide(state)
		if err != nil {
			return err
		}
		return f.commit(change, state)
	})
}

func (f folder) commit(change Change, state *State) error {
	newest, err := f.checkFormat()
	if err == nil && !newest {
		err = stateFormat(f.own("format"))
	}
	if err == nil && change.Ledger != nil {
		err = f.writeLedger(change.Ledger)
	}
	switch {
	case err != nil:
		return err
	case change.Put != nil && change.Remove != "":
		return f.rename(state, change.Remove, *change.Put)
	case change.Put != nil:
		return f.put(state, change.Put.Name, *change.Put)
	case state.files[change.Remove] != "":
		return f.remove(state.files[change.Remove])
	}
	return nil
}

func (f folder) remove(file string) error {
	s := spare{f, file}
	if !exists(s.path()) {
		return os.Remove(f.path(file))
	}
	if err := s.removeTrinosTwin(); err != nil {
		return err
	}
	if err := removeIfPresent(f.path(file)); err != nil {
		return err
	}
	return s.discard()
}

// put writes an entry to the file that has a name, or will have it.
func (f folder) put(state *State, name string, e Entry) error {
	file := state.files[name]
	if file == "" {
		if err := checkName(name); err != nil {
			return err
		}
		file = name + entrySuffix
	}
	s := spare{f, file}
	if !exists(s.path()) {
		return writeEntry(f.path(file), e)
	}
	if err := s.restore(state.Ledger.Bindings[name]); err != nil {
		return err
	}
	return s.edit(func(path string) error { return writeEntry(path, e) })
}

// rename moves the file, which does not hold the name. What a rename adds to an entry is as true under the old one.
func (f folder) rename(state *State, from string, e Entry) error {
	if err := checkName(e.Name); err != nil {
		return err
	}
	if !maps.Equal(e.Properties, state.Entries[from].Properties) {
		if err := f.put(state, from, e); err != nil {
			return err
		}
	}
	s := spare{f, state.files[from]}
	if err := s.restore(state.Ledger.Bindings[from]); err != nil {
		return err
	}
	if err := os.Rename(s.entryPath(), f.path(e.Name+entrySuffix)); err != nil {
		return err
	}
	return s.discard()
}

// stateFormat leaves the file readable by all, since every reader needs it.
func stateFormat(path string) error {
	if err := atomicfile.Write(path, []byte(strconv.Itoa(format)+"\n"), 0o644); err != nil {
		return cannotWrite(path, err)
	}
	return os.Chmod(path, 0o644)
}

func (f folder) writeLedger(ledger *Ledger) error {
	data, err := json.MarshalIndent(ledger, "", "  ")
	if err != nil {
		return err
	}
	path := f.own("trino.json")
	return cannotWrite(path, atomicfile.Write(path, append(data, '\n'), 0o600))
}

// writeEntry creates a file with mode 0600. A file that exists keeps its mode,
// so that Trino can still read it, unless it is given a secret.
func writeEntry(path string, e Entry) error {
	file, err := atomicfile.Open(path)
	if err != nil {
		return err
	}
	data, err := encodeEntry(e, file.Held)
	if err != nil {
		return err
	}
	old, err := decodeEntry(e.Name, file.Held)
	if err == nil && e.addsSecretTo(old) {
		if err := os.Chmod(path, 0o600); err != nil {
			return err
		}
	}
	return file.Replace(data, 0o600)
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// whileLocked runs work while no one else writes.
func (f folder) whileLocked(ctx context.Context, work func() error) error {
	lock, err := f.lock(ctx, "write.lock", errors.New("another writer has held its lock for too long"))
	if err != nil {
		return blame(f, err)
	}
	defer lock.Close()
	if err := f.removeStaged(); err != nil {
		return blame(f, err)
	}
	return blame(f, work())
}

// lock takes a lock that the system releases if the process dies.
func (f folder) lock(ctx context.Context, name string, busy error) (*flock.Flock, error) {
	if _, err := f.checkFormat(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(f.own(""), 0o755); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, busy)
	defer cancel()
	lock := flock.New(f.own(name))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return lock, nil
}

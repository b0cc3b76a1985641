package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
	"sqlpath.example/sqlpath.git/internal/atomicfile"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
)

// snapshotFile is the file that "catalog snapshot" is about to write, and what it holds until then.
type snapshotFile struct {
	atomicfile.File
	snapshot *snapshot.Snapshot
}

// openSnapshotFile fails before a long fetch, not after it. The file may be new or empty.
func openSnapshotFile(name string) (snapshotFile, error) {
	f := snapshotFile{atomicfile.File{Name: name}, &snapshot.Snapshot{}}
	if name == "-" {
		return f, nil
	}
	var err error
	f.File, err = atomicfile.Open(name)
	if err != nil || len(f.Held) == 0 {
		return f, err
	}
	if f.snapshot, err = snapshot.Read(name); err != nil {
		return f, fmt.Errorf("--out replaces only a snapshot that it can read: %w", err)
	}
	return f, nil
}

// checkReplacement refuses to trade what a server told for a stand-in that knows nothing of it.
func (f snapshotFile) checkReplacement(ctx context.Context, entry connect.Entry) error {
	for _, old := range f.snapshot.Catalogs() {
		if old.Name != entry.Name || isUnlistable(ctx, old.Catalog) {
			continue
		}
		lostMetastore := entry.Origin == builtIn && old.Type != catalogconf.MemoryType
		if lostMetastore || isUnlistable(ctx, entry.Catalog) {
			return fmt.Errorf("catalog %s: these settings open no server for it, so what %s holds of it would be lost; "+
				"mend them, or name the other catalogs to refresh only those", entry.Name, f.Name)
		}
	}
	return nil
}

func isUnlistable(ctx context.Context, c catalog.Catalog) bool {
	_, err := c.List(ctx, catalog.Namespaces, nil)
	return errors.Is(err, catalog.ErrUnknown)
}

// namesBeside returns the names of the file's catalogs that are not among the given ones.
func (f snapshotFile) namesBeside(catalogs []snapshot.Catalog) (names []string) {
	for _, old := range f.snapshot.Catalogs() {
		if !slices.ContainsFunc(catalogs, func(c snapshot.Catalog) bool { return c.Name == old.Name }) {
			names = append(names, old.Name)
		}
	}
	return names
}

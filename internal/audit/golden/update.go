package golden

import (
	"errors"
	"io/fs"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// hold reads the golden file of a file, says so if there is none, and has an update write it if it differs.
func (b *batch) hold(golden, file string, now []placed) (was []*block, isHeld bool) {
	b.InTurn(func() { b.run.kept[golden] = true })
	was, err := read(golden)
	switch {
	case b.Unanswered > 0: // What the names mean is not known.
		return nil, false
	case errors.Is(err, fs.ErrNotExist):
		b.yield(Change{Place: diag.Place{File: file}, Effect: Missing, Kind: WholeFile, Ref: golden})
	case err != nil && (!b.run.Update || !errors.Is(err, errDamaged)):
		b.fail(err)
	}
	if b.run.Update {
		text := format(blocksOf(now))
		if err != nil || text != format(was) {
			b.save(&b.run.Written, golden, func() error { return write(golden, text) })
		}
	}
	return was, err == nil
}

// leftOver finds the golden files that are of no file among those asked for. No other batch is under way.
func (b *batch) leftOver(w *workspace.Workspace) {
	folder := b.run.Options.Folder
	if b.run.Failure() != nil {
		return
	}
	for _, golden := range folder.under(w.Paths) {
		if b.run.kept[golden] || folder.holdsDefinitions(golden) {
			continue
		}
		switch _, err := read(golden); {
		case errors.Is(err, errForeign): // Another tool may share the folder.
		case err != nil && !errors.Is(err, errDamaged):
			b.fail(err)
		default:
			b.yield(Change{Place: diag.Place{File: folder.sources[golden]}, Effect: LeftOver, Kind: WholeFile, Ref: golden})
			b.save(&b.run.Deleted, golden, func() error { return folder.remove(golden) })
		}
	}
}

// save adds a step to an update, which lists its file once it is taken.
func (b *batch) save(done *[]string, file string, step func() error) {
	b.InTurn(func() {
		b.run.saves = append(b.run.saves, func() error {
			*done = append(*done, file)
			return step()
		})
	})
}

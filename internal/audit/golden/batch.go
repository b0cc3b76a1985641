package golden

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"sqlpath.example/sqlpath.git/internal/answers"
	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// batch is the outcome of one task.
type batch struct {
	*audit.Batch[Item]
	run *run
}

// placed is a block of today's SQL, and where its statement is.
type placed struct {
	*block
	place func(offset int) diag.Place
}

func (b *batch) task(ctx context.Context, task *workspace.Task) {
	for file := range task.Files(ctx) {
		if file.Err != nil {
			b.miss(workspace.Unreadable(file.Name, file.Err))
			continue
		}
		b.CountFile(file.Source)
		script, err := scriptIn(file.Source)
		switch {
		case err != nil:
			b.fail(err)
		case script != nil:
			task.Apply(ctx, file)
			b.script(ctx, file.Name, script, b.run.sides.Before[task.Unit.Job])
		default:
			b.file(file.Name, b.record(ctx, file.Source, task.Sessions[0]))
		}
	}
}

func (b *batch) record(ctx context.Context, file *source.File, session *resolve.Session) (blocks []placed) {
	for s := range workspace.Statements(file, b.miss, session) {
		s.Result = s.Bind(ctx, session, resolve.Lineage())
		b.Count(s.Result)
		if failure := workspace.Failure(s.Result); failure != nil {
			b.Yield(Item{Missed: new(s.Diagnostic(diag.Error, failure.Condition, failure.Message, "", failure.Span))})
		} else if len(s.Result.Errors) > 0 {
			b.InTurn(func() { b.run.Failing++ })
		}
		if recorded := blockOf(cmp.Or(string(s.Result.Kind), "unparsed"), s.Result); !recorded.isEmpty() {
			blocks = append(blocks, placed{recorded, s.Place})
		}
	}
	return blocks
}

// file holds a file's blocks against its golden file. A file without names needs none.
func (b *batch) file(name string, now []placed) {
	if len(now) == 0 {
		return
	}
	golden, err := b.run.Options.Folder.goldenOf(name)
	if err != nil {
		b.fail(err)
		return
	}
	was, found := b.hold(golden, now)
	switch {
	case b.Unanswered > 0: // What the names mean is not known.
	case found:
		b.compareFile(name, was, now)
	default:
		b.yield(Change{Place: diag.Place{File: name}, Effect: Missing, Kind: WholeFile, Ref: golden})
	}
}

// hold reads a golden file that is in use, and has an update write it if it differs.
func (b *batch) hold(golden string, now []placed) (was []*block, found bool) {
	was, err := read(golden)
	isReplaceable := errors.Is(err, fs.ErrNotExist) || b.run.Update && errors.Is(err, errDamaged)
	if err != nil && !isReplaceable {
		b.fail(err)
	}
	b.InTurn(func() { b.run.kept[golden] = true })
	if !b.run.Update {
		return was, err == nil
	}
	if text := format(blocksOf(now)); err != nil || text != format(was) {
		b.save(&b.run.Written, func() error { return write(golden, text) })
	}
	return was, err == nil
}

func blocksOf(all []placed) []*block {
	blocks := make([]*block, len(all))
	for i := range all {
		blocks[i] = all[i].block
	}
	return blocks
}

func (b *batch) compareFile(name string, was []*block, now []placed) {
	p := pairBlocks(was, blocksOf(now))
	recorded := map[*block]*block{}
	for _, pair := range p.pairs {
		recorded[pair[1]] = pair[0]
	}
	for _, today := range now {
		b.yield(compare(cmp.Or(recorded[today.block], &block{}), today.block, today.place)...)
	}
	for _, gone := range p.was {
		b.yield(compare(gone, &block{}, func(int) diag.Place { return diag.Place{File: name} })...)
	}
}

// scriptIn returns nil unless a file carries its own answers.
func scriptIn(file *source.File) (*answers.Script, error) {
	text := file.Text.Content
	mayBeMarked := strings.Contains(text, "-->") || strings.Contains(text, "sqlpath:")
	if file.Skipped || !mayBeMarked || !strings.EqualFold(filepath.Ext(file.Name), ".sql") {
		return nil, nil
	}
	script, err := answers.Read(file)
	if err != nil || !script.IsMarked() {
		return nil, err
	}
	return script, nil
}

// script runs one as sqlpath run would: from the init files and catalogs, without what other files define.
func (b *batch) script(ctx context.Context, name string, script *answers.Script, start *resolve.Session) {
	start, err := start.With(resolve.WithMode(resolve.Replay), resolve.WithCatalogManager(nil))
	if err == nil {
		err = script.Run(ctx, start)
	}
	if err != nil {
		b.fail(err)
		return
	}
	for _, step := range script.Steps {
		b.Count(step.Result)
		if step.Differs() {
			b.yield(Change{
				Place: diag.Place{File: name, Position: diag.Position{Line: step.Line, Column: step.Column}}, Effect: Answered,
				Kind: diff.WholeStatement, Ref: phrase.OneLine(step.Result.SQL, 60), Before: strings.Join(step.Want, "\n"), After: strings.Join(step.Got, "\n"),
			})
		}
	}
	b.InTurn(func() { b.run.Scripts++ })
	if script.Differs() {
		b.save(&b.run.Written, script.Save)
	}
}

// unread tells of the inputs that no task took.
func (b *batch) unread(w *workspace.Workspace) {
	unmatched, _ := w.UnmatchedPatterns()
	for _, d := range unmatched {
		b.miss(d)
	}
	for _, unit := range w.Units {
		if unit.Log != "" {
			b.Unread++
			b.miss(diag.Diagnostic{Severity: diag.Notice, Code: source.CodeUnreadLog, Message: "a query log has no golden file", Place: diag.Place{File: unit.Log}})
		}
	}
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
			b.save(&b.run.Deleted, func() error { return folder.remove(golden) })
		}
	}
}

func (b *batch) yield(changes ...Change) {
	for _, c := range changes {
		b.Yield(Item{Change: &c})
		effect := c.Effect
		b.InTurn(func() { b.run.Changes[effect]++ })
	}
}

// save adds a step to an update, and counts it once it is taken.
func (b *batch) save(count *int, step func() error) {
	b.InTurn(func() {
		b.run.saves = append(b.run.saves, func() error {
			*count++
			return step()
		})
	})
}

func (b *batch) miss(d diag.Diagnostic) {
	b.CountMissed(d)
	b.Yield(Item{Missed: &d})
}

func (b *batch) fail(err error) { b.InTurn(func() { b.run.faults = append(b.run.faults, err) }) }

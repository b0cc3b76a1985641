package golden

import (
	"context"
	"strings"

	"sqlpath.example/sqlpath.git/internal/answers"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/readers"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// takeScripts finds the files that carry their own answers. Each stands alone, so it defines nothing for the other files.
func takeScripts(w *workspace.Workspace) (map[*workspace.File]*answers.Script, error) {
	scripts := map[*workspace.File]*answers.Script{}
	for _, unit := range w.Units {
		for _, file := range unit.Files {
			if file.Err != nil || !mayBeScript(file.Source) {
				continue
			}
			script, err := answers.Read(file.Source)
			if err != nil {
				return nil, err
			}
			if script.IsMarked() {
				scripts[file], file.Source.Items = script, nil
			}
		}
	}
	return scripts, nil
}

func mayBeScript(file *source.File) bool {
	text := file.Text.Content
	return !file.Skipped && readers.IsPlain(file.Name) && (strings.Contains(text, "-->") || strings.Contains(text, "sqlpath:"))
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
		b.save(&b.run.Rewritten, name, script.Save)
	}
}

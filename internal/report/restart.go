package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

// restartWarning words a [reconcile.Risk].
type restartWarning struct {
	Warning string `json:"warning,omitempty"`
	// Restore is the command that gives the entry the running definition's properties.
	Restore string `json:"restore,omitempty"`
}

func restartWarningOf(r reconcile.Review, name string) (w restartWarning) {
	risk, isAtRisk := r.Risks[name]
	if !isAtRisk {
		return w
	}
	var remedies, arguments []string
	if risk.Connector != "" { // update cannot change it
		remedies = append(remedies, "set "+registry.ConnectorKey+"="+risk.Connector+" in it")
	}
	for _, key := range risk.Restore.Unset {
		arguments = append(arguments, "--unset", shellWord(key))
	}
	for _, key := range slices.Sorted(maps.Keys(risk.Restore.Set)) {
		arguments = append(arguments, shellWord(key+"="+risk.Restore.Set[key]))
	}
	if arguments != nil {
		remedies = append(remedies, "run:")
		w.Restore = "sqlpath catalog update " + shellWord(name) + " --registry " + shellWord(risk.Folder) + " " + strings.Join(arguments, " ")
	}
	w.Warning = fmt.Sprintf("if this is Trino's own catalog folder, Trino will restart without %s, since it then loads %s. Mend that file first",
		name, filepath.Join(risk.Folder, risk.File))
	if remedies != nil {
		w.Warning += ", or to restore the running definition, " + strings.Join(remedies, " and ")
	}
	return w
}

func (p *Printer) restartWarnings(r reconcile.Review) {
	for _, name := range slices.Sorted(maps.Keys(r.Risks)) {
		w := restartWarningOf(r, name)
		p.verdictOn(name, Yellow, "warning", ": "+w.Warning)
		if w.Restore != "" {
			p.Line("  ", phrase.Escape(w.Restore))
		}
	}
}

// shellWord quotes text for bash or zsh, on one line.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/:=@+"
	switch {
	case strings.Trim(text, plain) == "":
		return text
	case !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if strings.IndexByte(plain, c) >= 0 {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, `\x%02x`, c)
		}
	}
	return "$'" + escaped.String() + "'"
}

package cli

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

// restartRisk says what Trino's next start would cost, were the registry its own folder.
// Trino does not tell where that is, so every folder gets the warning.
type restartRisk struct {
	Warning string `json:"warning,omitempty"`
	// Restore is the command that gives the entry the running definition's properties.
	Restore string `json:"restore,omitempty"`
}

// restartRisks returns a risk for each running catalog whose file Trino cannot load.
func restartRisks(store registry.Store, state *registry.State) map[string]restartRisk {
	risks := map[string]restartRisk{}
	for name := range state.Ledger.Bindings {
		if state.File(name) != "" && reconcile.OutlivesItsEntry(state, name) {
			risks[name] = restartRiskOf(store.String(), state, name)
		}
	}
	return risks
}

func restartRiskOf(folder string, state *registry.State, name string) restartRisk {
	var risk restartRisk
	var remedies []string
	entry, isSound := state.Entries[name]
	if running, isRecorded := reconcile.RunningDefinition(state, name); isSound && isRecorded {
		if entry.Connector != running.Connector { // update cannot change it
			remedies = append(remedies, "set "+registry.ConnectorKey+"="+running.Connector+" in it")
		}
		if risk.Restore = restoreCommand(folder, entry, running); risk.Restore != "" {
			remedies = append(remedies, "run:")
		}
	}
	risk.Warning = fmt.Sprintf("if this is Trino's own catalog folder, Trino will restart without %s, since it then loads %s. Mend that file first",
		name, filepath.Join(folder, state.File(name)))
	if remedies != nil {
		risk.Warning += ", or to restore the running definition, " + strings.Join(remedies, " and ")
	}
	return risk
}

// restoreCommand is empty if the properties are the same. It shows no value of the entry, which may be secret.
func restoreCommand(folder string, entry, running registry.Entry) string {
	var unset, set []string
	desired := entry.EngineProperties()
	for _, key := range entry.Keys() {
		_, isSent := desired[key]
		if _, runs := running.Properties[key]; isSent && !runs {
			unset = append(unset, "--unset", shellWord(key))
		}
	}
	for _, key := range running.Keys() {
		if value, has := desired[key]; !has || value != running.Properties[key] {
			set = append(set, shellWord(key+"="+running.Properties[key]))
		}
	}
	if len(unset)+len(set) == 0 {
		return ""
	}
	return "sqlpath catalog update " + shellWord(entry.Name) + " --registry " + shellWord(folder) + " " + strings.Join(append(unset, set...), " ")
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

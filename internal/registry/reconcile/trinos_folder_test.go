//go:build unix

package reconcile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func commented(setting string) string {
	return "#sqlpath:{\"comment\":\"ours\"}\n! Ask the data team.\nconnector.name = tpch\n\n# why\nsetting=" + setting + "\n"
}

// inTrinosFolder returns an empty world whose registry is the engine's own store.
func inTrinosFolder(t *testing.T) *world {
	w := newWorld(t)
	w.isTrinosFolder = true
	return w
}

// files lists the folder, and any spare that is left.
func (w *world) files() []string {
	var names []string
	for _, pattern := range []string{"*.properties", ".sqlpath/spares/*"} {
		paths, err := filepath.Glob(filepath.Join(w.store.String(), pattern))
		require.NoError(w, err)
		for _, path := range paths {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

func TestTrinosFolderKeepsEveryByteAndMode(t *testing.T) {
	w := inTrinosFolder(t)
	for _, setting := range []string{"1", "2", "bad", "3"} {
		w.writeFile("a", commented(setting))
		before, err := os.Stat(w.file("a"))
		require.NoError(t, err)
		if setting == "3" {
			w.refuseAfterTrial()
		}
		assert.NotEmpty(t, w.apply())
		after, err := os.Stat(w.file("a"))
		require.NoError(t, err)
		assert.Equal(t, commented(setting), w.readFile("a"))
		assert.Equal(t, before.Mode(), after.Mode())
		assert.Equal(t, []string{"a.properties"}, w.files())
	}
	assert.Equal(t, sighting(entry("a", "2")), w.catalogs["a"])
}

func TestTrinosFolderSurvivesDeathAtEveryStep(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"2", "bad"} {
		prepare := func(w *world) {
			w.isTrinosFolder = true
			w.writeFile("a", commented(setting))
			w.writeFile("b", commented("1"))
		}
		dieAtEveryStep(t, prepare, func(w *world) {
			entries := w.state().Entries
			require.Len(t, entries, 2)
			require.Equal(t, "ours", entries["a"].Comment)
			require.Equal(t, "ours", entries["b"].Comment)
			w.apply()
			require.Equal(t, commented(setting), w.readFile("a"))
			require.Equal(t, commented("1"), w.readFile("b"))
			require.Equal(t, []string{"a.properties", "b.properties"}, w.files())
		})
	}
}

func TestTrinosFolderTakesChangesAfterADeath(t *testing.T) {
	t.Parallel()
	prepare := func(w *world) {
		w.isTrinosFolder = true
		w.writeFile("a", commented("2"))
	}
	dieAtEveryStep(t, prepare, func(w *world) {
		w.set("a", "setting", "3")
		w.rename("a", "b")
		w.requireConvergence()
		require.Contains(t, w.readFile("b"), "# why\nsetting=3\n")
		require.Equal(t, []string{"b.properties"}, w.files())
	})
	dieAtEveryStep(t, prepare, func(w *world) {
		w.drop("a")
		w.requireConvergence()
		require.Empty(t, w.files())
	})
}

func TestTrinosFolderKeepsAnEditMadeDuringTheUpdate(t *testing.T) {
	w := inTrinosFolder(t)
	w.writeFile("a", commented("1"))
	w.apply()
	w.writeFile("a", commented("2"))
	w.after = func(statement string) {
		if statement == "drop a" {
			w.set("a", "setting", "3")
		}
	}
	w.apply()
	assert.Contains(t, w.readFile("a"), "# why\nsetting=3\n")
}

func TestTrinosFolderKeepsLinksAndTheCaseOfNames(t *testing.T) {
	w := inTrinosFolder(t)
	target := filepath.Join(t.TempDir(), "checkout")
	require.NoError(t, os.WriteFile(target, []byte(commented("1")), 0o600))
	require.NoError(t, os.Symlink(target, w.file("linked")))
	w.writeFile("Upper", commented("1"))
	assert.Equal(t, statements{"create linked", "create upper"}, w.apply())
	link, err := os.Readlink(w.file("linked"))
	require.NoError(t, err)
	assert.Equal(t, target, link)
	assert.Equal(t, []string{"Upper.properties", "linked.properties"}, w.files())
	assert.Equal(t, commented("1"), w.readFile("Upper"))
}

func TestTrinosFolderGetsReferencesThatTrinoReadsAtItsNextStart(t *testing.T) {
	w := inTrinosFolder(t)
	w.writeFile("a", commented("@baleia-secret[env:X]"))
	w.apply()
	assert.Contains(t, w.readFile("a"), "# why\nsetting=${ENV:X}\n")
	assert.Equal(t, "managed/synced/active/", w.status("a"))
}

func TestTrinosFileEditedByHandKeepsTheEditAndTheComments(t *testing.T) {
	w := inTrinosFolder(t)
	w.writeFile("a", commented("1"))
	w.after = func(string) { w.storeAsTrino(entry("a", "edited")) }
	w.apply()
	assert.Contains(t, w.readFile("a"), "# why\nsetting=edited\n")
}

func TestTrinoOfAnotherUserCanStillReadItsFolder(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file to another user")
	}
	w := inTrinosFolder(t)
	w.add("plain", "1")
	w.add("private", "1")
	w.set("private", "sqlpath.token", "for sqlpath alone")
	w.after = func(statement string) {
		require.NoError(t, os.Chown(w.file(strings.TrimPrefix(statement, "create ")), 1, 1))
	}
	w.apply()
	for name, want := range map[string]os.FileMode{"plain": 0o644, "private": 0o600} {
		info, err := os.Stat(w.file(name))
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode(), name)
	}
}

func TestSecretOutsideThePropertiesKeepsAFilePrivate(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file to another user")
	}
	for lines, want := range map[string]os.FileMode{
		"# connection-password=old":                              0o600,
		"  !connection-password : old":                           0o600,
		"## until May, the password was old":                     0o600,
		"# password=old, now: ${ENV:P}":                          0o600,
		"# was jdbc:mysql://me:old@db":                           0o600,
		`#connection-url=jdbc\:mysql\://me\:old@db`:              0o600,
		`# {"token": "old"}`:                                     0o600,
		`#sqlpath:{"comment":"gcs.json-key=old"}`:                0o600,
		"password=old\npassword=${ENV:P}":                        0o600,
		"password=\\\n  old\npassword=${ENV:P}":                  0o600,
		"# Ask the data team: https://wiki/lake":                 0o644,
		"# connection-password=${ENV:OLD_PASSWORD}":              0o644,
		"# connection-password=@baleia-secret[env:OLD_PASSWORD]": 0o644,
		`#sqlpath:{"options":{"token":"${ENV:T}"}}`:              0o644,
	} {
		w := inTrinosFolder(t)
		require.NoError(t, os.WriteFile(w.file("a"), []byte("connector.name=tpch\n"+lines+"\n"), 0o600))
		w.after = func(string) { require.NoError(t, os.Chown(w.file("a"), 1, 1)) }
		require.Equal(t, statements{"create a"}, w.apply(), lines)
		info, err := os.Stat(w.file("a"))
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode(), lines)
	}
}

package selftest_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const goRun = "go run ./cmd/sqlpath"

var (
	readme = filepath.Join(root, "README.md")

	consoleBlock = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	// example is a command, with any continued lines, and the output beneath it.
	example = regexp.MustCompile("(?m)^\\$ ((?:.*\\\\\n)*.*)\n((?:(?:[^$`\n].*|`[^`\n].*|\\$[^ \n].*)?\n)*)")
	// runnable leaves out commands such as go test and git clone.
	runnable = regexp.MustCompile(`^(sqlpath|` + regexp.QuoteMeta(goRun) + `|cd|cat|echo|printf|grep|head|diff)( |$)`)
)

// TestManual runs the console blocks of each page, in order, in a folder that
// holds a copy of examples/ and docs/. A line "..." in the output stands for any lines.
func TestManual(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			ran := checkPage(t, page)
			assert.False(t, page == readme && ran == 0, "the README has no example that runs")
		})
	}
}

func pages(t *testing.T) []string {
	docs, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	return append(docs, readme)
}

func checkPage(t *testing.T, page string) (ran int) {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	home := t.TempDir()
	for _, folder := range []string{"examples", "docs"} {
		require.NoError(t, os.CopyFS(filepath.Join(home, folder), os.DirFS(filepath.Join(root, folder))))
	}
	user := terminal{t: t, home: home, dir: home}

	check := func(shown string) string {
		match := example.FindStringSubmatch(shown)
		command, want := match[1], match[2]
		if !runnable.MatchString(command) {
			return shown
		}
		ran++
		got := user.run(command)
		if matches(want, got) {
			return shown
		}
		if !*update {
			assert.Equal(t, want, got, "$ %s\nif the change is meant, run go test ./internal/selftest -update", command)
		}
		return "$ " + command + "\n" + got
	}
	current := consoleBlock.ReplaceAllStringFunc(string(text), func(block string) string {
		return example.ReplaceAllStringFunc(block, check)
	})
	if *update && current != string(text) {
		require.NoError(t, os.WriteFile(page, []byte(current), 0o644))
	}
	return ran
}

func matches(want, got string) bool {
	pattern := regexp.QuoteMeta(strings.TrimRight(want, "\n") + "\n")
	pattern = regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`).ReplaceAllString(pattern, `(.*\n)*`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimRight(got, "\n") + "\n")
}

// terminal is a reader who types a page's commands.
type terminal struct {
	t         *testing.T
	home, dir string
}

// run returns what the reader sees: both streams, as they come.
func (u *terminal) run(command string) string {
	if folder, ok := strings.CutPrefix(command, "cd "); ok && !strings.ContainsAny(folder, " ;") {
		if folder != "sqlpath" { // the checkout, just after cloning it
			u.dir = filepath.Join(u.dir, folder)
		}
		return ""
	}
	cmd := exec.CommandContext(u.t.Context(), "sh", "-c", strings.ReplaceAll(command, goRun, "sqlpath"))
	cmd.Dir = u.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQLPATH_") })
	cmd.Env = append(cmd.Env, "HOME="+u.home)
	output, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		require.NoError(u.t, err)
	} else if strings.HasPrefix(command, goRun) {
		return string(output) + err.Error() + "\n" // as go run adds it
	}
	return string(output)
}

func TestOutputMatchesOnlyWhatIsShown(t *testing.T) {
	assert.True(t, matches("a\n  ...\nd\n\n", "a\nb\nc\nd\n"))
	assert.False(t, matches("a\n...\nd\n", "a\nb\ne\n"))
	assert.False(t, matches("a...\n", "abcd\n"))
	assert.False(t, matches("", "a\n"))
}

func TestCitedRulesAreInTheManual(t *testing.T) {
	ruleID := regexp.MustCompile(`\b[CDEFIPQRVZ][1-9][0-9]?\b`)
	manual, err := os.ReadFile(filepath.Join(root, "docs", "resolution.md"))
	require.NoError(t, err)
	rules := ruleID.FindAllString(string(manual), -1)

	// Only the engine and its recordings cite rules. Elsewhere V2 may be a migration.
	commentOrNote := regexp.MustCompile(`(?m)(^|\s)// .*|"note":"[^"]*`)
	cited := 0
	for _, folder := range []string{"grammar", "internal/dialect", "internal/sql", "parser", "path", "resolve", "testdata/recorded"} {
		files := os.DirFS(filepath.Join(root, folder))
		require.NoError(t, fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !slices.Contains([]string{".go", ".g4", ".jsonl"}, filepath.Ext(name)) {
				return err
			}
			text, err := fs.ReadFile(files, name)
			for _, comment := range commentOrNote.FindAllString(string(text), -1) {
				for _, id := range ruleID.FindAllString(comment, -1) {
					cited++
					assert.True(t, slices.Contains(rules, id), "%s/%s cites %s, which docs/resolution.md lacks", folder, name, id)
				}
			}
			return err
		}))
	}
	assert.NotZero(t, cited)
}

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)
	for _, page := range append(pages(t), filepath.Join(root, "CHANGELOG.md")) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, page) && match[2] != "" {
				assert.True(t, slices.Contains(anchors(t, target), match[2]), "%s links to %s, which has no such heading", page, match[0])
			}
		}
	}
}

// anchors returns the names by which a link reaches each heading of a page.
func anchors(t *testing.T, page string) (names []string) {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(text), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestFilesThatTheManualNamesExist(t *testing.T) {
	file := regexp.MustCompile("(?:`|\\./)((?:bench|catalog|cmd|conformance|contrib|grammar|internal|resolve|scripts)/[\\w/.-]*\\w)")
	for _, page := range pages(t) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range file.FindAllStringSubmatch(string(text), -1) {
			_, err := os.Stat(filepath.Join(root, match[1]))
			assert.NoError(t, err, page)
		}
	}
}

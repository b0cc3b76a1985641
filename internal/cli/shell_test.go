//go:build unix

package cli_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	ctrlC, ctrlD, ctrlZ = "\x03", "\x04", "\x1a"
	upArrow, leftArrow  = "\x1b[A", "\x1b[D"
	salesPrompt         = "sqlpath (sales)> "
	patience            = time.Minute
)

// terminal is sqlpath on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	tty    *os.File
	unread string
}

func openShell(t *testing.T, home string, env ...string) *terminal {
	return openShellWith(t, home, nil, env...)
}

func openShellWith(t *testing.T, home string, flags []string, env ...string) *terminal {
	ddl := "CREATE SCHEMA sales; CREATE TABLE sales.orders (total INT) USING parquet; CREATE TABLE sales.refunds (total INT) USING parquet"
	require.NoError(t, os.WriteFile(filepath.Join(home, "init.sql"), []byte(ddl), 0o600))
	shell := startShell(t, home, append(flags, "-i", "init.sql", "--database", "sales"), env...)
	shell.await(salesPrompt)
	return shell
}

func startShell(t *testing.T, home string, flags []string, env ...string) *terminal {
	// Killing it ends the read that a failing test is stuck in.
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	cmd := exec.CommandContext(ctx, "sqlpath", flags...)
	cmd.Dir, cmd.Env = home, append([]string{"HOME=" + home, "TERM=xterm", "NO_COLOR=1", "PAGER=", "PATH=" + os.Getenv("PATH")}, env...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	require.NoError(t, err)
	t.Cleanup(func() {
		cancel()
		tty.Close()
		_ = cmd.Wait()
	})
	return &terminal{t: t, cmd: cmd, tty: tty}
}

// await reads past each text in turn, and returns all that it read past.
func (s *terminal) await(texts ...string) string {
	s.t.Helper()
	var seen strings.Builder
	buffer := make([]byte, 4096)
	for _, text := range texts {
		for !strings.Contains(s.unread, text) {
			n, err := s.tty.Read(buffer)
			require.NoError(s.t, err, "waiting for %q after %q", text, s.unread)
			s.unread += string(buffer[:n])
		}
		before, after, _ := strings.Cut(s.unread, text)
		seen.WriteString(before + text)
		s.unread = after
	}
	return seen.String()
}

// press sends keys at once, as a paste does, and awaits texts.
func (s *terminal) press(keys string, texts ...string) string {
	s.t.Helper()
	_, err := s.tty.WriteString(keys)
	require.NoError(s.t, err)
	return s.await(texts...)
}

func (s *terminal) quit(keys string) {
	s.press(keys)
	go func() { _, _ = s.tty.WriteTo(new(strings.Builder)) }()
	require.NoError(s.t, s.cmd.Wait())
}

func TestShellKeepsPastedTabs(t *testing.T) {
	shell := openShell(t, t.TempDir())
	shell.press("SELECT\r\ttotal\tAS\tt,\r\t\t1 AS `a\tb`\rFROM\torders\tord\t;\r",
		"...> ", "spark_catalog.sales.orders", `columns: t, a\tb`, salesPrompt)

	shell.press("SELECT\r", "...> ")
	shell.press("\t", "...>     ")
	shell.press("1 AS typed;\r", "typed", "\n", "typed", salesPrompt)
	shell.quit(ctrlD)
}

func TestShellDropsAStatementAtCtrlC(t *testing.T) {
	shell := openShell(t, t.TempDir())
	shell.press("SELECT oops FROM\r", "...> ")
	shell.press("nowhere"+ctrlC, "^C", "\n", salesPrompt)
	shell.press(ctrlZ+"USE default;\r", "sqlpath (default)> ")
	shell.quit("\\q\r")
}

func TestShellCompletes(t *testing.T) {
	shell := openShell(t, t.TempDir())
	shell.press("sele\t", "select")
	shell.press(" * from spark_c\t", "spark_catalog")
	shell.press(".sal\t", "spark_catalog.sales")
	shell.press(".\t", "orders", "refunds")
	shell.press("r\t", "sales.refunds")
	shell.press(";\r", "table  spark_catalog.sales.refunds", salesPrompt)

	// After a space, across lines, and with the table to the right of the cursor.
	shell.press("SELECT 1 FROM \t", "orders", "refunds")
	shell.press("o\t", "FROM orders")
	shell.press(" o\r", "...> ")
	shell.press("WHERE o.\t", "o.total")
	shell.press(" > 0;\r", "columns:", salesPrompt)
	shell.press("SELECT r. FROM refunds r;"+strings.Repeat(leftArrow, len(" FROM refunds r;"))+"\t", "r.total FROM")
	shell.press("\r", "columns: total", salesPrompt)
	shell.press("TABLE ORDs"+leftArrow+"\t", "TABLE orders")
	shell.press(";\r", "columns: total", salesPrompt)
	shell.press("SET PATH = DEFAULT_\t", "DEFAULT_PATH")
	shell.press(";\r", "OK", salesPrompt)
	shell.press("\\sh\t", `\shadows`)
	shell.press("\r", "nothing on the path hides", salesPrompt)
	shell.press("\\d refu\t", `\d refunds`)
	shell.press("\r", "total", salesPrompt)
	shell.press("\\i ini\t", `\i init.sql`)
	shell.press(ctrlC, "^C", salesPrompt)
	shell.quit(ctrlD)
}

func TestShellHistory(t *testing.T) {
	home := t.TempDir()
	shell := openShell(t, home)
	shell.press("SELECT 1\r\tFROM orders;\r", "columns:", salesPrompt)
	shell.press("SELECT total -- of each\rFROM refunds;\r", "columns:", salesPrompt)
	shell.press("SET fs.s3a.secret.key =\rhunter2;\r", "value", salesPrompt)
	shell.quit(ctrlD)

	file := filepath.Join(home, ".sqlpath_history")
	saved, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "SELECT 1 FROM orders;\nSELECT total -- of each␤FROM refunds;\n", string(saved))
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	shell = openShell(t, home)
	shell.press(upArrow+"\r", "spark_catalog.sales.refunds", salesPrompt)
	shell.press(upArrow+upArrow+"\r", "spark_catalog.sales.orders", salesPrompt)
	shell.quit(ctrlD)
}

func TestNoSecretInTheShellEscapes(t *testing.T) {
	p, home := newPlanter(0), t.TempDir()
	shell := openShell(t, home)
	for _, sql := range p.statements() {
		shell.press(strings.ReplaceAll(sql, "\n", "\r")+";\r", salesPrompt)
	}
	shell.press(p.plant("\\why parquet.`s3a://id:§@bucket`\r"), salesPrompt)
	// What is typed is on the screen anyway; what is printed of it later must not be.
	shell.press("SELECT 'typed' AS all_of_it;\r", "columns: all_of_it", salesPrompt)
	shown := shell.press("SET; SHOW TBLPROPERTIES n2; SHOW CREATE TABLE n7; SELECT 1 AS the_end;\r", "columns: the_end", salesPrompt)
	assert.Contains(t, shown, "*XXX")
	p.assertNotIn(t, "the screen", shown)
	shell.quit(ctrlD)

	saved, err := os.ReadFile(filepath.Join(home, ".sqlpath_history"))
	require.NoError(t, err)
	assert.Contains(t, string(saved), "all_of_it")
	p.assertNotIn(t, "the history", string(saved))
}

func TestShellGoesOnWithoutHistory(t *testing.T) {
	home := t.TempDir()
	shell := openShell(t, home, "SQLPATH_HISTORY=")
	shell.press("\\path\r", "system.builtin", salesPrompt)
	shell.quit(ctrlD)
	assert.NoFileExists(t, filepath.Join(home, ".sqlpath_history"))

	shell = openShell(t, home, "SQLPATH_HISTORY="+home)
	shell.press("\\path\r", "system.builtin", salesPrompt)
	shell.quit(ctrlD)
}

func TestShellColour(t *testing.T) {
	const green = "\x1b[32m"
	assert.Contains(t, openShell(t, t.TempDir(), "NO_COLOR=").press("TABLE orders;\r", "columns:"), green)
	assert.NotContains(t, openShell(t, t.TempDir()).press("TABLE orders;\r", "columns:"), green)
}

func TestShellCancelsRunningWorkAtCtrlC(t *testing.T) {
	asked := make(chan struct{})
	noteAsked := sync.OnceFunc(func() { close(asked) })
	stuck := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		noteAsked()
		<-r.Context().Done()
	}))
	t.Cleanup(stuck.Close)

	shell := openShellWith(t, t.TempDir(), restCatalog(stuck.URL))
	shell.press("TABLE lake.raw.events;\r")
	select {
	case <-asked:
	case <-time.After(patience):
		require.Fail(t, "the catalog was never asked")
	}
	shell.press(ctrlC, "cancelled", salesPrompt)
	shell.press("TABLE orders;\r", "spark_catalog.sales.orders", salesPrompt)
	shell.quit(ctrlD)
}

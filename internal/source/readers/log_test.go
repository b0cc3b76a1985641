package readers

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/source/querylog"
)

// readLog describes each line, and returns the error that ended the log, if not its end.
func readLog(r io.Reader) (lines []string, err error) {
	log, err := querylog.Open("-", r)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	for {
		batch, err := log.Next()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
		for _, line := range batch {
			if entry, err := line.Decode(); err != nil {
				lines = append(lines, fmt.Sprintf("%d %v", line.Number, err))
			} else {
				lines = append(lines, fmt.Sprintf("%d %q", line.Number, entry))
			}
		}
	}
}

func gzipped(t *testing.T, s string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, s)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.String()
}

func TestLog(t *testing.T) {
	const content = `{"sql": "é; b", "catalog": "c", "schema": "s", "path": "a.b, c.d", "user": "u", "id": "i", "session": 7, "more": [1]}

{"sql": "a", "id": 12345678901234567890, "user": null, "schema": null, "path": ["a.b", "c.d"]}
{"sql": "a
["sql"]
{"query": "a"}
{"sql": 1}
{"sql": "a", "path": 1}
{"sql": ""}`
	want := []string{
		`1 {"é; b" "c" "s" "a.b, c.d" "u" "i" "7"}`,
		`3 {"a" "" "" "a.b, c.d" "" "12345678901234567890" ""}`,
		`4 the line is not valid JSON: unexpected end of JSON input`,
		`5 the line is not a JSON object; a log has one object on each line`,
		`6 the line has no "sql"`,
		`7 "sql" must be a string, but is a JSON number`,
		`8 "path" must be a string, but is a JSON number`,
		`9 the line's "sql" is blank, so what ran is not known`,
	}
	for how, save := range savings(t) {
		for _, saved := range []string{save(content), save(content + "\n"), gzipped(t, save(content))} {
			lines, err := readLog(iotest.OneByteReader(strings.NewReader(saved)))
			require.NoError(t, err, how)
			assert.Equal(t, want, lines, how)
		}
	}
}

func TestLogGoesOnAfterBadBytesAndLongLines(t *testing.T) {
	lines, err := readLog(strings.NewReader("{\"sql\": \"\xe9\"}\n" + strings.Repeat("x", querylog.MaxLine+1) + "\n\ufeff{\"sql\": \"a\"}"))
	require.NoError(t, err)
	assert.Equal(t, []string{
		"1 the line is not valid UTF-8", "2 the line is longer than the limit of 64 MiB", `3 {"a" "" "" "" "" "" ""}`,
	}, lines)
}

func TestTruncatedGzipGivesItsLinesAndThenAnError(t *testing.T) {
	whole := gzipped(t, strings.Repeat(`{"sql": "a"}`+"\n", 1000))
	lines, err := readLog(strings.NewReader(whole[:len(whole)-4]))
	assert.Len(t, lines, 1000)
	assert.EqualError(t, err, "-:1001: the log cannot be read from here on: unexpected EOF")
}

func TestEmptyLog(t *testing.T) {
	lines, err := readLog(strings.NewReader(""))
	require.NoError(t, err)
	assert.Empty(t, lines)
}

func BenchmarkLog(b *testing.B) {
	line := `{"sql": "` + strings.Repeat(`SELECT a, b FROM t\n`, 20) + `", "user": "ann", "id": 7}` + "\n"
	content := strings.Repeat(line, 1000)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		log, err := querylog.Open("-", strings.NewReader(content))
		require.NoError(b, err)
		for batch, err := log.Next(); err == nil; batch, err = log.Next() {
			for _, line := range batch {
				_, _ = line.Decode()
			}
		}
	}
}

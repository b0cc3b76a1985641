package resolve_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

// sharedCases holds recordings of other projects' SQL, which are read in place.
const sharedCases = "../../shared/conformance/cases"

// recording is a statement and what Spark made of it.
type recording struct {
	SQL     string
	Columns []*string // nil where Spark made the name up
	Objects []string
	Rows    [][]*string
	Error   *struct {
		Condition, SQLState string
		Params              map[string]string
	}
	line int
}

func TestRecorded(t *testing.T) {
	files, err := filepath.Glob("../testdata/recorded/*/*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		_, faults := replay(t, file)
		assert.Empty(t, faults)
	}
}

func TestRecordedElsewhere(t *testing.T) {
	for folder, share := range map[string]float64{"tpc": 1, "spark-suite": 0.995} {
		t.Run(folder, func(t *testing.T) {
			files, _ := filepath.Glob(filepath.Join(sharedCases, folder, "*.jsonl"))
			if len(files) == 0 {
				t.Skip("the recordings are not at " + sharedCases)
			}
			var total int
			var all []string
			for _, file := range files {
				count, faults := replay(t, file)
				total, all = total+count, append(all, faults...)
			}
			assert.GreaterOrEqual(t, 1-float64(len(all))/float64(total), share, strings.Join(all, "\n"))
		})
	}
}

// Statements hand their memory on to the next, so a Result must point to none of it.
func TestResultsOutliveLaterStatements(t *testing.T) {
	files, err := filepath.Glob("../testdata/recorded/*/*.jsonl")
	require.NoError(t, err)
	text := func(res *resolve.Result) string {
		encoded, err := json.Marshal(res)
		require.NoError(t, err)
		return string(encoded)
	}
	for _, file := range files {
		s, first := recordedSession(t), map[*resolve.Result]string{}
		for _, c := range readRecordings(t, file) {
			res, _ := s.Exec(t.Context(), c.SQL, resolve.Trace())
			first[res] = text(res)
		}
		for res, want := range first {
			require.Equal(t, want, text(res))
		}
	}
}

// recordedSession returns a session set up like the Spark that made the recordings.
func recordedSession(t testing.TB) *resolve.Session {
	s, err := resolve.NewSession(
		resolve.WithSparkDefaults(),
		resolve.WithConf("spark.sql.catalog.lake", "memory"),
		resolve.WithConf("spark.sql.catalog.hub", "memory"),
		resolve.WithConf("spark.sql.catalog.sink", "memory"))
	require.NoError(t, err)
	return s
}

// readRecordings returns the statements of a file that sqlpath is judged on.
func readRecordings(t testing.TB, file string) (cases []recording) {
	list, err := os.ReadFile("../testdata/recorded/judged-conditions.txt")
	require.NoError(t, err)
	judged := strings.Fields(string(list))
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	for i, line := range bytes.Split(bytes.TrimSpace(text), []byte("\n")) {
		c := recording{line: i + 1}
		require.NoError(t, json.Unmarshal(line, &c))
		if c.Error != nil {
			class, _, _ := strings.Cut(c.Error.Condition, ".")
			if !slices.Contains(judged, class) && !slices.Contains(judged, c.Error.Condition) {
				continue
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// replay runs a file as one session, and returns the number of statements and the disagreements.
func replay(t *testing.T, file string) (count int, faults []string) {
	s, cases := recordedSession(t), readRecordings(t, file)
	for _, c := range cases {
		// Tracing looks further, but must not change an answer.
		traced, _ := s.Resolve(t.Context(), c.SQL, resolve.Trace())
		res, err := s.Exec(t.Context(), c.SQL)
		if fault := judge(&c, res, err); fault != "" {
			faults = append(faults, fmt.Sprintf("%s:%d: %s\n\t%s", file, c.line, fault, c.SQL))
		}
		assert.Equal(t, objectsOf(res), objectsOf(traced), c.SQL)
		assert.Len(t, traced.Errors, len(res.Errors), c.SQL)
	}
	return len(cases), faults
}

var (
	suggestion = regexp.MustCompile(`\.WITH(OUT)?_SUGGESTION$`)
	mustAnswer = regexp.MustCompile(`(?is)^\s*(select\s+([\w.]*current_(path|schema|database|catalog)(\(\))?\s*,?\s*)+$` +
		`|set\s+spark\.sql\.[\w.]+\s*=|show\s+(current|tables|views|schemas|namespaces|databases|columns|user\s+functions)\b` +
		`|show\s+tblproperties\b.*resolutionPath)`)
	describes   = regexp.MustCompile(`(?i)^\s*desc`)
	namingParam = strings.Fields(`routineName relationName searchPath objectName variableName pathEntry qualifiedName
		schemaName functionName name objName tempObjName plugin identifier catalogName`)
)

func judge(c *recording, res *resolve.Result, err error) string {
	if c.Error != nil {
		return judgeError(c, res)
	}
	if err != nil {
		return "false alarm: " + err.Error()
	}
	// A command's plan omits its target, and a computed name leaves no trace of its inputs.
	got, exact := objectsOf(res), c.Columns != nil && !strings.Contains(strings.ToLower(c.SQL), "identifier")
	if slices.ContainsFunc(c.Objects, func(want string) bool { return !slices.Contains(got, want) }) || exact && len(got) != len(c.Objects) {
		return fmt.Sprintf("want the objects %v, got %v", c.Objects, got)
	}
	if c.Columns != nil && !slices.EqualFunc(c.Columns, res.Columns, func(want *string, got string) bool { return want == nil || *want == got }) {
		return fmt.Sprintf("want the columns %v, got %v", cells(c.Columns), res.Columns)
	}
	want, rows := rowTexts(c.SQL, c.Rows), rowTexts(c.SQL, res.Rows)
	if c.Rows != nil && (mustAnswer.MatchString(c.SQL) || describes.MatchString(c.SQL) || c.Columns != nil && len(rows) > 0) && !slices.Equal(want, rows) {
		return fmt.Sprintf("want the rows %v, got %v", want, rows)
	}
	return ""
}

func judgeError(c *recording, res *resolve.Result) string {
	if len(res.Errors) == 0 {
		return "missed " + c.Error.Condition
	}
	got := res.Errors[0]
	if suggestion.ReplaceAllString(got.Condition, "") != suggestion.ReplaceAllString(c.Error.Condition, "") || got.SQLState != c.Error.SQLState {
		return fmt.Sprintf("want %s %s, got %s %v", c.Error.SQLState, c.Error.Condition, got.SQLState, got)
	}
	for _, key := range namingParam {
		if want, ok := c.Error.Params[key]; ok && got.Params[key] != want {
			return fmt.Sprintf("want %s = %s, got %s", key, want, got.Params[key])
		}
	}
	return ""
}

func objectsOf(res *resolve.Result) (objects []string) {
	kinds := []resolve.Kind{resolve.Table, resolve.View, resolve.Function, resolve.TableFunction, resolve.Variable}
	for _, b := range res.Bindings {
		if slices.Contains(kinds, b.Kind) && b.Target != "" && !strings.HasPrefix(b.Target, "system.builtin.") {
			objects = append(objects, string(b.Kind)+" "+b.Target)
		}
	}
	slices.Sort(objects)
	return slices.Compact(objects)
}

func cells(row []*string) []string {
	texts := make([]string, len(row))
	for i, cell := range row {
		if texts[i] = "NULL"; cell != nil {
			texts[i] = strings.Join(strings.Fields(*cell), " ")
		}
	}
	return texts
}

// rowTexts returns rows for comparing. Of a DESCRIBE it keeps what tells the object and its frozen path.
func rowTexts(sql string, rows [][]*string) (texts []string) {
	for i, row := range rows {
		switch row := cells(row); {
		case !describes.MatchString(sql):
			texts = append(texts, strings.Join(row, "|"))
		case strings.HasPrefix(row[0], `{"`):
			var described struct {
				Path json.RawMessage `json:"sql_path"`
			}
			texts = append(texts, fmt.Sprint(json.Unmarshal([]byte(row[0]), &described), string(described.Path)))
		case strings.HasPrefix(row[0], "SQL Path"):
			texts = append(texts, strings.Join(row[:min(len(row), 2)], "|"))
		case i == 0:
			texts = append(texts, row[0])
		}
	}
	slices.Sort(texts)
	return texts
}

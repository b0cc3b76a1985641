package parser_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// In these scripts « and » mark the statements.
var scripts = []string{
	"",
	" ; -- only a comment",
	"/* a; /* b; */ */ «SELECT 1» -- c;\n;; «SELECT 2»",
	"«SELECT ';', \";\", `;`, 'a\\';', r'\\'»; «SELECT $$;$$, ${a;b}»;",
	"«SELECT /*+ a */ 1 -- continued \\\n; still a comment\n+ 2»;",
	"«SET a = it's»; «ADD JAR /lib/*.jar»; «SET b = x--y»; «SET c = ';'» -- d\n; «SELECT 'e'»;",
	"«SET VAR a = date';'»; «SELECT 1»",
	"«SELECT (1»; «SELECT 2)»; «SELECT 'a»; «SELECT 3»;",
	"«SELECT 1»; «SELECT /* a; SELECT 2;»",
	"«SELECT begin, end FROM t»; «BEGIN»; «BEGIN TRANSACTION»; «END»",
	"«BEGIN END»; «BEGIN NOT ATOMIC BEGIN END; END»; «SELECT 1»",
	"«BEGIN SELECT CASE WHEN a THEN begin END; SELECT IF(a, 1, 2), end; END»; «SELECT 1»",
	"«BEGIN IF CASE WHEN a THEN b END THEN l: BEGIN SELECT 1; END l; ELSE BEGIN END; END IF; END»; «SELECT 1»",
	"«BEGIN CASE a WHEN 1 THEN BEGIN END; WHEN 2 THEN BEGIN END; END CASE; END»; «SELECT 1»",
	"«BEGIN l: WHILE a DO BEGIN END; END WHILE l; REPEAT BEGIN END; UNTIL a END REPEAT; LOOP BEGIN END; END LOOP; END»; «SELECT 1»",
	"«BEGIN FOR r AS SELECT 1 DO BEGIN END; END FOR; DECLARE EXIT HANDLER FOR NOT FOUND BEGIN SET a = 1; END; END»; «SELECT 1»",
	"«BEGIN DECLARE EXIT HANDLER FOR SQLSTATE '42000' BEGIN SELECT 1; END; DECLARE EXIT HANDLER FOR a SELECT begin; END»; «SELECT 1»",
	"«CREATE OR REPLACE PROCEDURE p(begin INT) AS BEGIN SELECT 1; END»; «CREATE TABLE begin (a INT)»; «SELECT 1»",
	"«BEGIN SELECT 1 END»; «SELECT 2»",
	"«BEGIN SELECT 1»; «SELECT 2»; «BEGIN SELECT 3; END»;",
	"«BEGIN IF a THEN SELECT 1; END»; «SELECT 2»",
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestSplit(t *testing.T) {
	for _, want := range scripts {
		script, got, end := unmark.Replace(want), "", 0
		for _, span := range parser.Split(script) {
			got, end = got+script[end:span.Start]+"«"+script[span.Start:span.End]+"»", span.End
		}
		assert.Equal(t, want, got+script[end:])
	}
}

func TestSplitSurvivesManyOpenBlocks(t *testing.T) {
	assert.Len(t, parser.Split(strings.Repeat("BEGIN SELECT 1;\n", 50_000)), 50_000)
}

func TestComplete(t *testing.T) {
	for script, want := range map[string]bool{
		"SELECT 1;": true, "SELECT 1; -- done": true, "BEGIN SELECT 1; END;": true, "SET a = it's;": true, "SELECT (;": true,
		"": false, "SELECT 1": false, "SELECT 1; SELECT": false, "SELECT 1 -- ;": false, "SELECT 'a;": false, "SELECT `a;": false,
		"SELECT 1; /* a;": false, "BEGIN SELECT 1;": false, "BEGIN SELECT 1; END": false, "CREATE FUNCTION f() AS $$ a;": false,
	} {
		assert.Equal(t, want, scan.Complete(script), script)
	}
}

func TestErrorsArePlaced(t *testing.T) {
	_, err := parser.ParsePath("a.b,\n  `é`.c d")
	var fault *sqlerr.Error
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, sqlerr.Span{Start: 14, End: 15, Line: 2, Column: 9}, fault.Span)
}

func FuzzSplit(f *testing.F) {
	for _, script := range scripts {
		f.Add(unmark.Replace(script))
	}
	f.Fuzz(func(t *testing.T, script string) {
		spans, end := parser.Split(script), 0
		for _, span := range spans {
			require.True(t, end <= span.Start && span.Start < span.End && span.End <= len(script), "%v", span)
			// Nothing but blanks, comments and semicolons is left out.
			require.Empty(t, parser.Split(script[end:span.Start]))
			end = span.End
		}
		require.Empty(t, parser.Split(script[end:]))
		require.True(t, len(spans) > 0 || !scan.Complete(script))
	})
}

func FuzzParsePath(f *testing.F) {
	for _, text := range []string{"a.b, PATH", "`a``b`.`c d`, default_path", "IDENTIFIER('a.b').c", "path.select, CURRENT_SCHEMA", "a-b.c"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		elements, err := parser.ParsePath(text)
		if err != nil {
			require.ErrorAs(t, err, new(*sqlerr.Error))
		}
		for _, element := range elements {
			if element.Keyword == path.Named {
				again, err := parser.ParseName(element.Name.String())
				require.NoError(t, err)
				require.Equal(t, element.Name, again)
			}
		}
	})
}

func TestSplitKeepsASecretInOnePiece(t *testing.T) {
	for _, want := range [][]string{
		{"SET a.password=b;c;;d", "SELECT 1"},
		{"set url=jdbc:sqlserver://h;user=u;password=p;x", "TABLE t"},
		{"SET a.password=b", "SELECT oops oops oops", "${statement}"},
		{"SET a.password=b", "OPTIMIZE t"},
		{"SET a.colour=b", "c", "d"},
	} {
		script := strings.Join(want, ";")
		var got []string
		for _, span := range parser.Split(script) {
			got = append(got, script[span.Start:span.End])
		}
		assert.Equal(t, want, got)
	}
}

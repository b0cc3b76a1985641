package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkdownFitsAComment(t *testing.T) {
	var ddl, queries strings.Builder
	for i := range 300 {
		name := fmt.Sprintf("`f%d%s`", i, strings.Repeat("x", 200))
		fmt.Fprintf(&ddl, "CREATE FUNCTION default.%s() RETURNS INT RETURN 1;\n", name)
		fmt.Fprintf(&queries, "SELECT %s(), `%s`; SELEC %d;\n", name, strings.Repeat("``", 200), i)
	}
	folder := folderOf(t, map[string]string{"init.sql": ddl.String(), "q.sql": queries.String()})
	for _, command := range [][]string{{"check"}, {"diff", "--to-path", "system.builtin"}} {
		output, status := auditIn(t, folder, append(command, "-i", "init.sql", "--format", "markdown", "q.sql")...)
		assert.Equal(t, 1, status)
		assert.Regexp(t, `\n- and \d+ more\n`, string(output))
		assert.Less(t, len(output), 64<<10)
	}
}

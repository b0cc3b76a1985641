package diff_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/resolve"
)

// recording is a statement and what Spark made of it. A note starts a part of its session.
type recording struct {
	SQL, Note string
	Columns   []string
	Objects   []string
	Lineage   []struct{ Sources, Origins []string }
	Error     *struct{}
}

// meaning returns each column's name and origins.
func (r *recording) meaning() (columns []string) {
	for i, name := range r.Columns {
		var origins []string
		if r.Lineage != nil {
			origins = r.Lineage[i].Origins
			if origins == nil {
				origins = r.Lineage[i].Sources
			}
		}
		columns = append(columns, name+" "+strings.Join(origins, " "))
	}
	return columns
}

// TestRecordedChanges holds diff to what a migration did to each query on a real Spark.
func TestRecordedChanges(t *testing.T) {
	files, err := filepath.Glob("../../../testdata/changes/*.jsonl")
	require.NoError(t, err)
	start, err := resolve.NewSession(resolve.WithSparkDefaults(), resolve.WithConf("spark.sql.catalog.sink", "memory"))
	require.NoError(t, err)
	var changed, untouched int
	for _, file := range files {
		parts := readParts(t, file)
		before := migrated(t, start, succeeded(parts["setup"]))
		after := migrated(t, before, succeeded(parts["migration"]))
		table := strings.Fields(parts["migration"][0].SQL)[2]
		for i, was := range parts["before"] {
			if was.Error != nil {
				continue
			}
			now, effect := parts["after"][i], worst(compare(t, before, after, was.SQL))
			old, columns := was.meaning(), now.meaning()
			switch {
			case now.Error != nil || !slices.Equal(old, columns[:min(len(old), len(columns))]):
				changed++
				assert.Contains(t, []diff.Effect{diff.Rebound, diff.Broken, diff.Reshaped}, effect, "%s: %s", file, was.SQL)
			case !slices.ContainsFunc(was.Objects, func(object string) bool { return strings.HasSuffix(object, table) }):
				untouched++
				assert.Equal(t, unchanged, effect, "%s: %s", file, was.SQL)
			}
		}
	}
	assert.NotZero(t, changed)
	assert.NotZero(t, untouched)
}

func readParts(t *testing.T, file string) map[string][]recording {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	parts, part := map[string][]recording{}, "setup"
	for line := range bytes.Lines(text) {
		var r recording
		require.NoError(t, json.Unmarshal(line, &r))
		if r.Note != "" {
			part = r.Note
		}
		parts[part] = append(parts[part], r)
	}
	return parts
}

func succeeded(recordings []recording) (statements []string) {
	for _, r := range recordings {
		if r.Error == nil {
			statements = append(statements, r.SQL)
		}
	}
	return statements
}

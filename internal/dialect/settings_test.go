package dialect

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

// letPass are values that only a rule of the key's own refuses.
var letPass = []string{"` zstd `", "NaN"}

func TestSettingsAsRecorded(t *testing.T) {
	for _, c := range readRecording(t, "testdata/settings.jsonl") {
		key, value, sets := strings.Cut(strings.TrimPrefix(c.SQL, "SET "), "=")
		if !sets {
			initial, _ := Spark.SettingDefault(key)
			assert.Equal(t, cmp.Or(c.Rows[0][1], "<undefined>"), cmp.Or(initial, "<undefined>"), c.SQL)
			continue
		}
		got := ""
		if Spark.IsStatic(key) {
			got = "CANNOT_MODIFY_STATIC_CONFIG"
		} else if err := Spark.CheckSetting(ast.Span{}, key, strings.Trim(value, "`")); err != nil {
			got = err.Condition
			for _, param := range []string{"confType", "confOptions"} {
				assert.Equal(t, c.Error.Params[param], err.Params[param], c.SQL)
			}
		}
		if !slices.Contains(letPass, value) {
			assert.Equal(t, c.Error.Condition, got, c.SQL)
		}
	}
}

func TestEveryDefaultIsAccepted(t *testing.T) {
	for key := range Spark.settings() {
		if initial, ok := Spark.SettingDefault(key); ok {
			assert.Nil(t, Spark.CheckSetting(ast.Span{}, key, initial), key)
		}
	}
}

func TestSettingErrorSaysWhatIsAllowed(t *testing.T) {
	err := Spark.CheckSetting(ast.Span{Start: 4, End: 9}, "spark.sql.shuffle.partitions", "0")
	assert.Equal(t, "spark.sql.shuffle.partitions cannot be 0: it must be greater than 0", err.Message)
	assert.Equal(t, 4, err.Span.Start)
}

func TestDatabricksHasItsOwnDefaultsAndRefusesNoSetting(t *testing.T) {
	for key, want := range map[string]string{"spark.sql.sources.default": "delta", "spark.sql.ansi.enabled": "true"} {
		initial, _ := databricks.SettingDefault(key)
		assert.Equal(t, want, initial, key)
	}
	assert.False(t, databricks.IsStatic("spark.sql.globalTempDatabase"))
	assert.Nil(t, databricks.CheckSetting(ast.Span{}, "spark.sql.shuffle.partitions", "auto"))
}

package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// restCatalog returns the flags that make lake an Iceberg REST catalog.
func restCatalog(url string) []string {
	return []string{
		"--conf", "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
		"--conf", "spark.sql.catalog.lake.type=rest",
		"--conf", "spark.sql.catalog.lake.uri=" + url,
	}
}

func TestRunGoesOnPastACatalogThatRefuses(t *testing.T) {
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
	}))
	defer refusing.Close()

	cmd := exec.Command("sqlpath", append(restCatalog(refusing.URL), "--format", "json", "-e", "TABLE lake.raw.events; SELECT 1 AS n")...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, _ := cmd.Output()
	assert.Equal(t, 2, cmd.ProcessState.ExitCode())
	assert.Regexp(t, `^\{.*"SQLPATH_CATALOG_FAILED".*catalog lake.*403.*\}\n\{.*"columns":\["n"\].*\}\n$`, string(stdout))
	assert.Equal(t, "sqlpath: 1 statement could not be answered\n", stderr.String())
}

func TestRunReportsOutputThatIsLost(t *testing.T) {
	readOnly, err := os.Open(os.DevNull)
	require.NoError(t, err)
	defer readOnly.Close()
	cmd := exec.Command("sqlpath", "-e", "SELECT 1")
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = readOnly, &stderr
	require.Error(t, cmd.Run())
	assert.Equal(t, 2, cmd.ProcessState.ExitCode())
	assert.Contains(t, stderr.String(), "sqlpath: write ")
}

package opensearch_test

import (
	"net/http"
	"strings"
	"testing"

	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

func TestLiveSnapshotTakesEverySpelling(t *testing.T) {
	c := newIndex(t, `{"aliases":{"$_Alias":{},"$_quiet":{"is_hidden":true}},"mappings":{"properties":{"id":{"type":"long"}}}}`)
	c.send(http.MethodPut, "/$_hidden", `{"settings":{"index.hidden":true},"aliases":{"$_of_hidden":{}}}`)
	c.send(http.MethodPut, "/$_closed", `{"aliases":{"$_of_closed":{}}}`)
	c.send(http.MethodPost, "/$_closed/_close", "")
	name := "default_db." + c.index
	ct.Answers{
		Found:   []string{name, name + "_Alias", name + "_quiet", name + "_hidden", name + "_of_hidden", name + "_closed", name + "_of_closed"},
		Missing: []string{name + "_alias", strings.ToUpper(name), "default_db.`" + c.index + "*`", "default_db._all", c.index},
	}.Check(t, ct.Conf("opensearch", "hosts", c.url))
}

package connectortest

import (
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/resolve"
)

// Answers are the names of relations in the catalog "c", as SQL, by what becomes of them.
type Answers struct {
	Found, Missing []string
	// Unknown are those for which a snapshot cannot answer.
	Unknown []string
}

// Check checks the answers of the live catalog and of its snapshot, directly and through a connector service.
func (a Answers) Check(t *testing.T, conf map[string]string) {
	t.Helper()
	live, served := Session(t, conf), Served(t, conf)
	offline := map[string]*resolve.Session{"snapshot": Offline(t, conf), "snapshot of the service": Offline(t, served)}
	for want, names := range map[resolve.Status][]string{resolve.Bound: a.Found, resolve.Failed: a.Missing} {
		for _, name := range names {
			answer := relation(t, live, name)
			assert.Equal(t, want, answer.Status, name)
			assert.Equal(t, answer, relation(t, Session(t, served), name), "service: %s", name)
			for way, session := range offline {
				assert.Equal(t, answer, relation(t, session, name), "%s: %s", way, name)
			}
		}
	}
	for _, name := range a.Unknown {
		for way, session := range offline {
			assert.Equal(t, resolve.Unchecked, relation(t, session, name).Status, "%s: %s", way, name)
		}
	}
}

// Served returns the settings of a catalog "c" that reaches the one of conf through a connector service.
func Served(t *testing.T, conf map[string]string, keysAndValues ...string) map[string]string {
	t.Helper()
	server := httptest.NewServer(connect.NewHandler(map[string]catalog.Catalog{"c": Session(t, conf).Catalog("c")}, ""))
	t.Cleanup(server.Close)
	return Conf("service", append(keysAndValues, "uri", server.URL)...)
}

func relation(t *testing.T, session *resolve.Session, name string) resolve.Binding {
	t.Helper()
	result, err := session.Resolve(t.Context(), "TABLE c."+name)
	require.NotEmpty(t, result.Bindings, "%s: %v", name, err)
	return result.Bindings[0]
}

package layer

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
)

// checkBody refuses the text of a view or function that would take a parser too much memory.
func checkBody(object *catalog.Object) error {
	if object.Body == nil {
		return nil
	}
	return budget.CheckSource("the text of the "+string(object.Kind), object.Body.SQL)
}

const maxErrorBytes = 64 << 10

// startOf cuts a message, which a server may have filled with millions of words.
func startOf(message string) string { return message[:min(len(message), maxErrorBytes)] }

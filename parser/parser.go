// Package parser splits scripts of Spark SQL into statements, and parses names and path lists.
// Its errors are of type [*sqlerr.Error].
package parser

import (
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Split returns the statements of a script, without their semicolons and the comments around them.
// A BEGIN ... END block is one statement. A syntax error in one statement
// leaves the others alone; only a comment that is never closed takes the rest of the script.
func Split(script string) []sqlerr.Span {
	var spans []sqlerr.Span
	splitter, locator := scan.NewSplitter(script), fault.NewLocator(script)
	for at, ok := splitter.Next(); ok; at, ok = splitter.Next() {
		span := sqlerr.Span{Start: at.Start, End: at.End}
		locator.Locate(&span)
		spans = append(spans, span)
	}
	return keepSecretsWhole(script, spans)
}

// ParseName parses a dotted name, such as sales.`order lines`.
func ParseName(text string) (path.Name, error) {
	name, err := syntax.Name(text, syntax.Options{})
	return name, located(text, err)
}

// ParsePath parses a path list, as it stands after SET PATH = or in spark.sql.defaultPath.
func ParsePath(text string) ([]path.Element, error) {
	elements, err := syntax.PathList(text, syntax.Options{})
	return elements, located(text, err)
}

func located(text string, err *sqlerr.Error) error {
	if err == nil {
		return nil
	}
	locator := fault.NewLocator(text)
	locator.Locate(&err.Span)
	return err
}

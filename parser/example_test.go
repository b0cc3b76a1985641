package parser_test

import (
	"fmt"

	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
)

func ExampleSplit() {
	script := `-- nightly load
USE sales;
BEGIN DECLARE n INT; SELECT ';'; END;`
	for _, span := range parser.Split(script) {
		fmt.Printf("%d: %s\n", span.Line, script[span.Start:span.End])
	}
	// Output:
	// 2: USE sales
	// 3: BEGIN DECLARE n INT; SELECT ';'; END
}

func ExampleParseName() {
	name, _ := parser.ParseName("sales.`order lines`")
	fmt.Printf("%q\n", []string(name))
	// Output: ["sales" "order lines"]
}

func ExampleParsePath() {
	elements, _ := parser.ParsePath("lake.utils, DEFAULT_PATH")
	fmt.Println(elements[0].Name, elements[1].Keyword == path.DefaultPath)

	_, err := parser.ParsePath("lake.utils, sales")
	fmt.Println(err)
	// Output:
	// lake.utils true
	// 1:13: [INVALID_SQL_PATH_SCHEMA_REFERENCE] the path entry sales needs a catalog and a schema
}

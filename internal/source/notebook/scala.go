package notebook

import (
	"regexp"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/python"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

var (
	otherDeclaration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(create\w*TempView|registerTempTable|udf\s*\.\s*register)\s*\((?:\s*(?:\w+\s*,\s*)?"(\w+)"\s*[,)])?`)
	})
	otherSQLCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bsql\s*\(`) })
)

// addOtherCode looks through Scala or R for the temporary objects that later cells may use.
func addOtherCode(f *source.File, t *source.Text) {
	if call := otherSQLCall().FindStringIndex(t.Content); call != nil {
		f.AddNotice(t, call[0], source.CodeUnreadCode, "SQL inside Scala or R is not checked")
	}
	for _, match := range otherDeclaration().FindAllStringSubmatchIndex(t.Content, -1) {
		method := t.Content[match[2]:match[3]]
		object := resolve.View
		if strings.HasPrefix(method, "udf") {
			object = resolve.Function
		}
		var name path.Name
		if match[4] >= 0 {
			name = python.TemporaryName(method, t.Content[match[4]:match[5]])
		}
		f.AddDeclaration(t, match[0], object, name)
	}
}

package source

import (
	"regexp"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// language is what a notebook's cell is written in.
type language int

const (
	prose language = iota // and all else that cannot touch the session
	sql
	python
	otherCode // Scala or R
)

// languageNamed knows the names of kernels' languages and of magics.
func languageNamed(name string) language {
	switch strings.ToLower(name) {
	case "sql", "sparksql", "spark-sql", "spark_sql", "spark.sql":
		return sql
	case "python", "python3", "py", "pyspark", "ipython", "time", "timeit", "capture":
		return python
	case "scala", "spark", "r", "sparkr":
		return otherCode
	}
	return prose
}

// addCell adds a cell that is in the notebook's language unless a magic opens it.
func (f *File) addCell(t *text, usual language) {
	start := skip(t.s, 0, whitespace)
	if !strings.HasPrefix(t.s[start:], "%") {
		f.addCode(t, usual)
		return
	}
	nameStart := skip(t.s, start, "%")
	nameEnd := wordEnd(t.s, nameStart)
	name, wholeCell := t.s[nameStart:nameEnd], nameStart-start > 1
	switch named := languageNamed(name); {
	case named == sql:
		f.addSQLMagic(t.slice(nameEnd, len(t.s)), wholeCell)
	case named != prose:
		f.addCode(t.slice(nameEnd, len(t.s)), named)
	case usual == python && !wholeCell && !isDatabricksCellMagic(name):
		// A line magic, such as %pip, which Python may follow.
		f.addPython(t)
	case name == "run":
		f.addRun(t, start)
	}
}

func isDatabricksCellMagic(name string) bool {
	return name == "md" || name == "sh" || name == "fs" || name == "skip"
}

func (f *File) addCode(t *text, in language) {
	switch in {
	case sql:
		// Databricks keeps the last SQL cell's result under this name.
		if at := strings.Index(t.s, "_sqldf"); at >= 0 {
			f.addDeclaration(t, at, resolve.View, path.Name{"_sqldf"})
		}
		f.addScript(t)
	case python:
		f.addPython(t)
	case otherCode:
		f.addOtherCode(t)
	}
}

// addRun allows for whatever temporary objects the other notebook makes.
func (f *File) addRun(t *text, at int) {
	f.addNotice(t, at, CodeRunNotFollowed, "%run is not followed, so what the other notebook defines is unknown here")
	f.addDeclaration(t, at, resolve.View, nil)
	f.addDeclaration(t, at, resolve.Function, nil)
}

var (
	// magicOptions matches a first line that is not SQL: flags, a variable for
	// the result, or both, as in "%%sparksql --cache --view recent df".
	magicOptions = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[ \t]*(--?\w.*|\w+[ \t]*<<|\w+([ \t]+--?\w.*)?)[ \t]*$`)
	})
	viewOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s(?:-v|--view)[\s=]+(\w+)`) })
	connection = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*[\w+]+://`) })
	opensSQL   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\s*(select|with|from|values|table|use|set|begin|explain|insert|create|merge|update|delete|show|describe)\b`)
	})
)

// addSQLMagic adds what follows the name of a magic such as %sql.
func (f *File) addSQLMagic(t *text, takesOptions bool) {
	end, next := lineEnd(t.s, 0)
	first := t.s[:end]
	switch {
	case connection().MatchString(first):
		f.addNotice(t, 0, CodeUnreadCode, "this magic names a database of its own, so it was not checked")
	case takesOptions && magicOptions().MatchString(first) && !opensSQL().MatchString(first):
		f.addCode(t.slice(next, len(t.s)), sql)
		if view := viewOption().FindStringSubmatch(first); view != nil {
			f.addDeclaration(t, 0, resolve.View, path.Name{view[1]})
		}
	default:
		f.addCode(t, sql)
	}
}

var (
	otherDeclaration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(create\w*TempView|registerTempTable|udf\s*\.\s*register)\s*\((?:\s*(?:\w+\s*,\s*)?"(\w+)"\s*[,)])?`)
	})
	otherSQLCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bsql\s*\(`) })
)

// addOtherCode looks through Scala or R for the temporary objects that later cells may use.
func (f *File) addOtherCode(t *text) {
	if call := otherSQLCall().FindStringIndex(t.s); call != nil {
		f.addNotice(t, call[0], CodeUnreadCode, "SQL inside Scala or R is not checked")
	}
	for _, match := range otherDeclaration().FindAllStringSubmatchIndex(t.s, -1) {
		method := t.s[match[2]:match[3]]
		object := resolve.View
		if strings.HasPrefix(method, "udf") {
			object = resolve.Function
		}
		var name path.Name
		if match[4] >= 0 {
			name = temporaryName(method, t.s[match[4]:match[5]])
		}
		f.addDeclaration(t, match[0], object, name)
	}
}

// temporaryName returns the name that SQL has for what a method registers.
func temporaryName(method, name string) path.Name {
	if strings.Contains(method, "Global") {
		return path.Name{"global_temp", name}
	}
	return path.Name{name}
}

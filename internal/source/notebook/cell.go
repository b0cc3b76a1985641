// Package notebook reads Jupyter's notebooks, and those that Databricks and Fabric export as source.
package notebook

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/magic"
	"sqlpath.example/sqlpath.git/internal/source/python"
	"sqlpath.example/sqlpath.git/internal/source/unread"
)

// notebook is a file while its cells are being added.
type notebook struct {
	file *source.File
	// kernel carries what one cell of Python leaves for the next.
	kernel     *python.Kernel
	hasContent bool
}

func newNotebook(f *source.File) *notebook {
	return &notebook{file: f, kernel: python.NewKernel(f)}
}

// close follows the last cell. A notebook with nothing in it was more likely lost than meant.
func (n *notebook) close() {
	n.kernel.Close()
	if !n.hasContent {
		n.file.AddNotice(n.file.Text, 0, source.CodeNoStatement, "the notebook is empty")
	}
}

// language is what a notebook's cell is written in.
type language int

const (
	unknownCode language = iota
	sqlCode
	pythonCode
	jvmCode
	rCode
)

// languageNamed knows the names of kernels' languages and of magics.
func languageNamed(name string) language {
	switch strings.ToLower(name) {
	case "sql", "sparksql", "spark-sql", "spark_sql", "spark.sql":
		return sqlCode
	case "python", "python3", "py", "pyspark", "ipython", "time", "timeit", "capture":
		return pythonCode
	case "scala", "spark", "java", "kotlin", "csharp":
		return jvmCode
	case "r", "sparkr":
		return rCode
	}
	return unknownCode
}

// addCell adds a cell that is in the notebook's language unless a magic opens it.
func (n *notebook) addCell(t *source.Text, usual language) {
	start := source.Skip(t.Content, 0, source.Whitespace)
	n.hasContent = n.hasContent || start < len(t.Content)
	if !strings.HasPrefix(t.Content[start:], "%") {
		n.addCode(t, usual)
		return
	}
	nameStart := source.Skip(t.Content, start, "%")
	nameEnd := source.WordEnd(t.Content, nameStart)
	name, wholeCell := t.Content[nameStart:nameEnd], nameStart-start > 1
	switch named := languageNamed(name); {
	case named == sqlCode:
		magic.AddSQL(n.file, t.Slice(nameEnd, len(t.Content)), wholeCell)
	case name == "spark" && namesSQL(t.Content[nameEnd:]):
		magic.AddOther(n.file, t, name)
	case named != unknownCode:
		n.addCode(t.Slice(nameEnd, len(t.Content)), named)
	case usual == pythonCode && !wholeCell && !isDatabricksCellMagic(name):
		// A line magic, such as %pip, which Python may follow.
		n.kernel.Add(t)
	case name == "run":
		magic.AddRun(n.file, t)
	default:
		magic.AddOther(n.file, t, name)
	}
}

// namesSQL reports whether a magic's options choose SQL, as in "%%spark -c sql" and "%spark.sql".
func namesSQL(afterName string) bool {
	end, _ := source.LineEnd(afterName, 0)
	return strings.Contains(afterName[:end], "sql")
}

func isDatabricksCellMagic(name string) bool {
	return name == "md" || name == "sh" || name == "fs" || name == "skip"
}

func (n *notebook) addCode(t *source.Text, in language) {
	switch in {
	case sqlCode:
		magic.AddSQLCell(n.file, t)
	case pythonCode:
		n.kernel.Add(t)
	case jvmCode:
		addOtherCode(n.file, t, unread.Braces)
	case rCode:
		addOtherCode(n.file, t, unread.Script)
	default:
		unread.Shell.Add(n.file, t, false)
	}
}

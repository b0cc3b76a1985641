// Package notebook reads Jupyter's notebooks, and those that Databricks and Fabric export as source.
package notebook

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/magic"
	"sqlpath.example/sqlpath.git/internal/source/python"
)

// notebook is a file while its cells are being added.
type notebook struct {
	file *source.File
	// kernel carries what one cell of Python leaves for the next.
	kernel *python.Kernel
}

func newNotebook(f *source.File) notebook {
	return notebook{f, python.NewKernel(f)}
}

// language is what a notebook's cell is written in.
type language int

const (
	prose language = iota // and all else that cannot touch the session
	sqlCode
	pythonCode
	otherCode // Scala or R
)

// languageNamed knows the names of kernels' languages and of magics.
func languageNamed(name string) language {
	switch strings.ToLower(name) {
	case "sql", "sparksql", "spark-sql", "spark_sql", "spark.sql":
		return sqlCode
	case "python", "python3", "py", "pyspark", "ipython", "time", "timeit", "capture":
		return pythonCode
	case "scala", "spark", "r", "sparkr":
		return otherCode
	}
	return prose
}

// addCell adds a cell that is in the notebook's language unless a magic opens it.
func (n notebook) addCell(t *source.Text, usual language) {
	start := source.Skip(t.Content, 0, source.Whitespace)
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
	case named != prose:
		n.addCode(t.Slice(nameEnd, len(t.Content)), named)
	case usual == pythonCode && !wholeCell && !isDatabricksCellMagic(name):
		// A line magic, such as %pip, which Python may follow.
		n.kernel.Add(t)
	case name == "run":
		magic.AddRun(n.file, t, start)
	}
}

func isDatabricksCellMagic(name string) bool {
	return name == "md" || name == "sh" || name == "fs" || name == "skip"
}

func (n notebook) addCode(t *source.Text, in language) {
	switch in {
	case sqlCode:
		magic.AddSQLCell(n.file, t)
	case pythonCode:
		n.kernel.Add(t)
	case otherCode:
		addOtherCode(n.file, t)
	}
}

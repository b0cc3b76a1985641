package dialect

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

var (
	//go:embed data/builtins.tsv
	sparkFile string
	//go:embed data/databricks.tsv
	databricksFile string

	sparkBuiltins      = sync.OnceValue(func() *BuiltinSet { return readBuiltins(sparkFile) })
	databricksBuiltins = sync.OnceValue(readDatabricksBuiltins)
)

// Builtin is a function that comes with Spark. It must not be modified.
type Builtin struct {
	Name string
	// FullName is such as system.builtin.abs, backticked where needed.
	FullName string
	// A generator is Scalar too. An operator that SHOW FUNCTIONS lists but no
	// call can reach, such as case, is neither Scalar nor Table.
	Scalar, Table, Aggregate, Generator bool
	// Listed says that SHOW FUNCTIONS lists it.
	Listed bool
	// Schema is "builtin", or "ai" for Databricks' system.ai.
	Schema string
	// Result is as much of a scalar's type as does not depend on the arguments:
	// sort_array gives an array with a nil Elem. It is nil if nothing is certain.
	Result *catalog.Type
	// Columns are the output of a table function or generator, or nil if their
	// names depend on the arguments.
	Columns []catalog.Column

	// Bit n of counts is set if n arguments are accepted; the last bit stands for any more.
	counts uint64
}

const (
	lastBit  = 63
	anyCount = ^uint64(0)
)

// Accepts is false only when Spark certainly answers WRONG_NUM_ARGS.
func (b *Builtin) Accepts(arguments int) bool {
	return b.counts>>min(arguments, lastBit)&1 != 0
}

// BuiltinSet is the builtins of one dialect.
type BuiltinSet struct {
	byName map[string]*Builtin
	sorted func() []*Builtin
}

// Builtins returns Spark's builtins, with those that Databricks adds if asked.
func Builtins(databricks bool) *BuiltinSet {
	if databricks {
		return databricksBuiltins()
	}
	return sparkBuiltins()
}

// Lookup returns the function of that name, or nil if a call of it would not resolve.
func (s *BuiltinSet) Lookup(lowerCaseName string) *Builtin {
	if b := s.byName[lowerCaseName]; b != nil && (b.Scalar || b.Table) {
		return b
	}
	return nil
}

// All returns the functions and the listed operators, sorted by name. The slice is shared.
func (s *BuiltinSet) All() []*Builtin { return s.sorted() }

func readDatabricksBuiltins() *BuiltinSet {
	set := readBuiltins(sparkFile, databricksFile)
	for _, b := range set.byName {
		// Databricks gives some of Spark's functions more parameters, raise_error for one.
		b.counts = anyCount
	}
	return set
}

func readBuiltins(files ...string) *BuiltinSet {
	size := 0
	for _, file := range files {
		size += strings.Count(file, "\n")
	}
	byName, all := make(map[string]*Builtin, size), make([]Builtin, 0, size)
	types := map[string]*catalog.Type{}
	for _, file := range files {
		for row := range rows(file) {
			all = append(all, readBuiltin(row, types))
			byName[all[len(all)-1].Name] = &all[len(all)-1]
		}
	}
	return &BuiltinSet{byName: byName, sorted: sync.OnceValue(func() []*Builtin {
		return slices.SortedFunc(maps.Values(byName), func(a, b *Builtin) int { return strings.Compare(a.Name, b.Name) })
	})}
}

func readBuiltin(row string, types map[string]*catalog.Type) Builtin {
	var name, kinds, counts, typeText string
	cells(row, &name, &kinds, &counts, &typeText)
	b := Builtin{Name: name, Listed: true, Schema: "builtin", counts: readCounts(counts)}
	for kind := range strings.SplitSeq(kinds, ",") {
		switch kind {
		case "scalar":
			b.Scalar = true
		case "table":
			b.Table = true
		case "aggregate":
			b.Aggregate = true
		case "generator":
			b.Generator = true
		case "unlisted":
			b.Listed = false
		case "ai":
			b.Schema = kind
		}
	}
	b.FullName = path.Name{"system", b.Schema, name}.String()
	t, seen := types[typeText]
	if !seen {
		t, _ = readType(typeText)
		types[typeText] = t
	}
	if !b.Table && !b.Generator {
		b.Result = t
	} else if t != nil {
		b.Columns = t.Fields
	}
	return b
}

// readCounts reads "1,3" or "2+". Empty text allows any number.
func readCounts(text string) (counts uint64) {
	if least, open := strings.CutSuffix(text, "+"); open || text == "" {
		n, _ := strconv.Atoi(least)
		return anyCount << n
	}
	for count := range strings.SplitSeq(text, ",") {
		n, _ := strconv.Atoi(count)
		counts |= 1 << n
	}
	return counts
}

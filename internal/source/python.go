package source

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// pythonReader finds what a Python file or cell asks of its Spark session.
type pythonReader struct {
	file *File
	evaluator
	blocks blocks
	// A function may be called after code that stands below it, so what that code
	// declares is also put ahead of the first statement in a function.
	firstFunction *block
	firstItem     int
	hoisted       []Item
}

func (f *File) addPython(t *text) {
	r := &pythonReader{file: f, blocks: blocks{newBlock(-1, "")}}
	r.evaluator = evaluator{code: t, variable: func(name string) *text { return r.blocks.lookup(name).text }}
	l := lexer{s: t.s, onComment: r.comment, onMagic: r.magic}
	for l.at < len(t.s) {
		line, indent, err := l.line()
		if err != nil {
			f.addNotice(t, err.at, CodeUnreadCode, "the Python was not read from here on: "+err.cause)
			break
		}
		if len(line) > 0 {
			r.line(line, indent)
		}
	}
	f.Items = slices.Insert(f.Items, r.firstItem, r.hoisted...)
}

func (r *pythonReader) comment(start, end int) {
	r.file.pythonComments = append(r.file.pythonComments, comment{r.code, start, end, r.code.s[start+1 : end]})
}

func (r *pythonReader) magic(start, end int) {
	nameEnd := wordEnd(r.code.s, start+1)
	switch r.code.s[start:nameEnd] {
	case "%run":
		r.file.addRun(r.code, start)
	case "%sql", "%sparksql":
		r.file.addSQLMagic(r.code.slice(nameEnd, end), true)
	}
}

func (r *pythonReader) line(line tokens, indent int) {
	r.blocks = r.blocks.leave(indent)
	for _, statement := range line.split(";") {
		r.noteSessions(statement)
		r.blocks.forgetTargets(statement)
		for i := range statement {
			switch before := statement.word(i - 1); {
			case statement.word(i+1) != "(":
			case before == ".":
				r.call(statement, i)
			case statement[i].s == "sql" && before != "def" && r.file.isDatabricks:
				r.sql(statement[i], arguments(statement.inside(i+1)))
			}
		}
		r.blocks.assign(statement, r.evaluator)
	}
	r.blocks = r.blocks.enter(line, indent)
}

// noteSessions learns names from "s = SparkSession.builder...getOrCreate()" and "s: SparkSession".
func (r *pythonReader) noteSessions(statement tokens) {
	for i, t := range statement {
		if t.s != "SparkSession" && t.s != "DatabricksSession" && t.s != "SQLContext" && t.s != "HiveContext" {
			continue
		}
		for statement.word(i-1) == "." { // pyspark.sql.SparkSession
			i -= 2
		}
		if before := statement.word(i - 1); before == "=" || before == ":" {
			r.file.sessions[statement.word(i-2)] = true
		}
	}
}

// isSession reports whether the expression that ends at token i is a Spark
// session, and not, say, DuckDB's or Snowflake's, which have a sql method too.
func (r *pythonReader) isSession(statement tokens, i int) bool {
	if statement.word(i) == ")" && statement.word(i-1) == "(" {
		i -= 2
	}
	name := statement.word(i)
	switch folded := strings.ReplaceAll(strings.ToLower(name), "_", ""); folded {
	case "sqlcontext", "sqlctx", "hivecontext", "getorcreate", "getactivesession":
		return true
	default:
		return strings.Contains(folded, "spark") && !strings.Contains(folded, "snow") || r.file.sessions[name]
	}
}

// call handles a call of the method at token i.
func (r *pythonReader) call(statement tokens, i int) {
	method, receiver, args := statement[i], statement.word(i-2), arguments(statement.inside(i+1))
	switch method.s {
	case "sql":
		if r.isSession(statement, i-2) {
			r.sql(method, args)
		}
	case "createTempView", "createOrReplaceTempView", "createGlobalTempView", "createOrReplaceGlobalTempView", "registerTempTable":
		r.declare(method, resolve.View, args.get(0, "name"))
	case "registerDataFrameAsTable":
		r.declare(method, resolve.View, args.get(1, "tableName"))
	case "register":
		if receiver == "udf" || receiver == "udtf" {
			r.declare(method, resolve.Function, args.get(0, "name"))
		}
	case "registerFunction", "registerJavaFunction", "registerJavaUDAF":
		r.declare(method, resolve.Function, args.get(0, "name"))
	case "saveAsTable":
		r.standFor(method, createTable, args.get(0, "name"))
	case "toTable":
		r.standFor(method, createTable, args.get(0, "tableName"))
	case "writeTo":
		if slices.ContainsFunc(statement[i:], func(t token) bool { return t.s == "create" || t.s == "createOrReplace" }) {
			r.standFor(method, createTable, args.get(0, "table"))
		}
	case "setCurrentDatabase":
		r.standFor(method, "USE ", args.get(0, "dbName"))
	case "setCurrentCatalog":
		r.standFor(method, "SET CATALOG ", args.get(0, "catalogName"))
	}
}

func (r *pythonReader) sql(method token, args arguments) {
	query := r.expression(args.get(0, "sqlQuery"))
	if args.hasKeywordsBut("sqlQuery", "args") {
		query = r.fill(query, braceField())
	}
	if query == nil || query.inHole(skip(query.s, 0, whitespace)) {
		r.file.addNotice(r.code, method.start, CodeDynamicSQL, "Python computes this SQL, so it was not checked")
		return
	}
	if r.firstFunction == nil {
		r.firstFunction, r.firstItem = r.blocks.function(), len(r.file.Items)
	}
	r.file.addScript(query)
}

// createTable begins what saving a DataFrame amounts to: a table whose columns are unknown.
const createTable = "CREATE TABLE IF NOT EXISTS "

// standFor adds the statement that a method stands for.
func (r *pythonReader) standFor(method token, keywords string, argument tokens) {
	if len(argument) == 0 {
		return
	}
	b := r.builder(method.start)
	b.add(hole, keywords, method.start, argument[0].start)
	r.file.addStatements(r.concatenate(finish(b), []tokens{argument}))
}

func (r *pythonReader) declare(method token, object resolve.Kind, argument tokens) {
	var name path.Name
	if written := r.expression(argument); written != nil && !written.hasHole() {
		last := written.s
		// Spark parses a view's name, so it may be backticked.
		if parsed, err := parser.ParseName(last); err == nil && object == resolve.View {
			last = parsed.Last()
		}
		name = temporaryName(method.s, last)
	}
	r.file.addDeclaration(r.code, method.start, object, name)
	if r.firstFunction != nil && r.firstFunction != r.blocks.function() {
		r.hoisted = append(r.hoisted, r.file.Items[len(r.file.Items)-1])
	}
}

// arguments are the tokens between a call's parentheses.
type arguments tokens

// get returns an argument by keyword or position, or nil.
func (a arguments) get(position int, keyword string) tokens {
	for i, argument := range tokens(a).split(",") {
		switch named := argument.word(1) == "="; {
		case named && argument[0].s == keyword:
			return argument[2:]
		case !named && i == position:
			return argument
		}
	}
	return nil
}

func (a arguments) hasKeywordsBut(keywords ...string) bool {
	return slices.ContainsFunc(tokens(a).split(","), func(argument tokens) bool {
		spreads := argument.word(0) == "*" && argument.word(1) == "*"
		return spreads || argument.word(1) == "=" && !slices.Contains(keywords, argument[0].s)
	})
}

package python

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/plainsql"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

var sessionClasses = []string{"SparkSession", "DatabricksSession", "SQLContext", "HiveContext"}

// noteSessions learns names from "s = SparkSession.builder...getOrCreate()" and "s: SparkSession".
func (r *cellReader) noteSessions(statement tokens) {
	for i, t := range statement {
		if !slices.Contains(sessionClasses, t.s) {
			continue
		}
		for statement.word(i-1) == "." { // pyspark.sql.SparkSession
			i -= 2
		}
		if before := statement.word(i - 1); before == "=" || before == ":" {
			r.sessions[statement.word(i-2)] = true
		}
	}
}

// isSession reports whether the expression that ends at token i is a Spark
// session, and not, say, DuckDB's or Snowflake's, which have a sql method too.
func (r *cellReader) isSession(statement tokens, i int) bool {
	if statement.word(i) == ")" && statement.word(i-1) == "(" {
		i -= 2
	}
	name := statement.word(i)
	switch folded := strings.ReplaceAll(strings.ToLower(name), "_", ""); folded {
	case "sqlcontext", "sqlctx", "hivecontext", "getorcreate", "getactivesession":
		return true
	default:
		namesSpark := strings.Contains(folded, "spark") && !strings.Contains(folded, "snow")
		return namesSpark || r.sessions[name]
	}
}

// rowCombiners take all the columns of a DataFrame, or show them to SQL that cannot know them.
var rowCombiners = strings.Fields(`union unionAll unionByName intersect intersectAll exceptAll subtract toDF insertInto distinct dropDuplicates
	createTempView createOrReplaceTempView createGlobalTempView createOrReplaceGlobalTempView registerTempTable`)

// call handles a call of the method at token i.
func (r *cellReader) call(statement tokens, i int) {
	method, receiver, args := statement[i], statement.word(i-2), arguments(statement.inside(i+1))
	r.combinesRows = r.combinesRows || slices.Contains(rowCombiners, method.s)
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

func (r *cellReader) sql(method token, args arguments) {
	query := r.expression(args.get(0, "sqlQuery"))
	if args.hasKeywordsBut("sqlQuery", "args") {
		query = r.fill(query, braceField())
	}
	if query == nil || query.InHole(source.Skip(query.Content, 0, source.Whitespace)) {
		r.notice(method.start, source.CodeDynamicSQL, "Python computes this SQL, so it was not checked", tokens(args))
		return
	}
	if r.firstFunction == nil {
		r.firstFunction, r.firstItem = r.blocks.function(), len(r.file.Items)
	}
	first, basis := len(r.file.Items), r.basis(r.current, tokens(args))
	plainsql.Add(r.file, query)
	r.file.RunBy(first, r.code, r.current.start)
	if query.HasHole() {
		r.file.RestOn(first, basis)
	}
	if reads := r.current.reads; len(reads) > 0 {
		r.file.ShareIf(first, func() bool {
			return slices.ContainsFunc(reads, func(name string) bool { return r.usedOtherwise[name] })
		})
		r.queries = append(r.queries, variableQuery{r.current, method.start, basis})
	}
}

// createTable begins what saving a DataFrame amounts to: a table whose columns are unknown.
const createTable = "CREATE TABLE IF NOT EXISTS "

// standFor adds the statement that a method stands for.
func (r *cellReader) standFor(method token, keywords string, argument tokens) {
	if len(argument) == 0 {
		return
	}
	b := r.code.Derive(method.start)
	b.Hole(keywords, method.start, argument[0].start)
	plainsql.AddStatements(r.file, r.concatenate(finish(b), []tokens{argument}))
}

func (r *cellReader) declare(method token, object resolve.Kind, argument tokens) {
	var name path.Name
	if written := r.expression(argument); written != nil && !written.HasHole() {
		last := written.Content
		// Spark parses a view's name, so it may be backticked.
		if parsed, err := parser.ParseName(last); err == nil && object == resolve.View {
			last = parsed.Last()
		}
		name = TemporaryName(method.s, last)
	}
	r.file.AddDeclaration(r.code, method.start, object, name)
	if r.firstFunction != nil && r.firstFunction != r.blocks.function() {
		early := r.file.Items[len(r.file.Items)-1]
		early.Block = &source.Block{Runs: resolve.Perhaps}
		r.hoisted = append(r.hoisted, early)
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
		namesAnother := argument.word(1) == "=" && !slices.Contains(keywords, argument[0].s)
		return spreads || namesAnother
	})
}

// TemporaryName returns the name that SQL has for what a method of Spark's registers, in any language.
func TemporaryName(method, name string) path.Name {
	if strings.Contains(method, "Global") {
		return path.Name{"global_temp", name}
	}
	return path.Name{name}
}

package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// The faults that need no catalog to find.
var (
	syntaxError     = fault.Define(sqlerr.ParseSyntaxError, "42601", "error hint", "")
	emptyStatement  = fault.Define("PARSE_EMPTY_STATEMENT", "42617", "", "there is nothing to parse")
	unclosedComment = fault.Define("UNCLOSED_BRACKETED_COMMENT", "42601", "", "this comment is never closed; comments nest, so each /* needs its own */")
	notAllowed      = fault.Define("INVALID_STATEMENT_OR_CLAUSE", "42601", "operation", "Spark does not allow {operation}")
	duplicateClause = fault.Define("DUPLICATE_CLAUSES", "42614", "clauseName", "{clauseName} is given twice")
	duplicateKey    = fault.Define("DUPLICATE_KEY", "23505", "keyColumn", "{keyColumn} is given twice")

	invalidIdentifier = fault.Define("INVALID_IDENTIFIER", "42602", "ident", "{ident} needs backticks: an unquoted name has only ASCII letters, digits and _")
	tooManyParts      = fault.Define("IDENTIFIER_TOO_MANY_NAME_PARTS", "42601", "identifier limit", "{identifier} has too many parts: this place takes {limit}")
	pathNeedsCatalog  = fault.Define("INVALID_SQL_PATH_SCHEMA_REFERENCE", "42601", "qualifiedName", "the path entry {qualifiedName} needs a catalog and a schema")

	invalidSet   = fault.Define("INVALID_SET_SYNTAX", "42000", "", "expected SET, SET key or SET key = value; an unusual key, or a value with a semicolon, needs backticks")
	invalidReset = fault.Define("INVALID_RESET_COMMAND_FORMAT", "42000", "", "expected RESET or RESET key; an unusual key needs backticks")
	invalidKey   = fault.Define("INVALID_PROPERTY_KEY", "42602", "", "this key needs backticks")
	emptyRefresh = fault.Define("INVALID_SQL_SYNTAX.EMPTY_REFRESH_RESOURCE_PATH", "42000", "", "REFRESH needs TABLE, FUNCTION or a path")
	blankRefresh = fault.Define("INVALID_SQL_SYNTAX.INVALID_REFRESH_RESOURCE_PATH", "42000", "", "expected REFRESH TABLE, REFRESH FUNCTION or a path, in quotes if it has blanks")

	unknownType     = fault.Define("UNSUPPORTED_DATATYPE", "0A000", "typeName", "{typeName} is not a data type")
	missingSize     = fault.Define("DATATYPE_MISSING_SIZE", "42K01", "type", "{type} needs a length")
	incompleteArray = fault.Define("INCOMPLETE_TYPE_DEFINITION.ARRAY", "42K01", "elementType", "ARRAY needs the type of its elements, as in ARRAY{elementType}")
	incompleteMap   = fault.Define("INCOMPLETE_TYPE_DEFINITION.MAP", "42K01", "", "MAP needs the types of its keys and values, as in MAP<STRING, INT>")
	incompleteRow   = fault.Define("INCOMPLETE_TYPE_DEFINITION.STRUCT", "42K01", "", "STRUCT needs its fields, as in STRUCT<a: INT>")
	unknownLiteral  = fault.Define("UNSUPPORTED_TYPED_LITERAL", "0A000", "unsupportedType", "{unsupportedType} before a string is not a type of literal; is an operator or a comma missing?")

	emptyIn       = fault.Define("INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE", "42000", "", "IN needs at least one value")
	emptyPatterns = fault.Define("INVALID_SQL_SYNTAX.EMPTY_QUANTIFIED_PATTERN", "42000", "", "LIKE needs at least one pattern")
	quotedUnit    = fault.Define("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "22023", "functionName parameter invalidValue", "the unit of {functionName} is a bare word, not the string {invalidValue}")

	mixedResultClauses = fault.Define("UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES", "0A000", "", "of ORDER BY, SORT BY, DISTRIBUTE BY and CLUSTER BY, only DISTRIBUTE BY and SORT BY go together")
	mixedPipeClauses   = fault.Define("MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS", "42000", "clause1 clause2", "{clause1} and {clause2} each need their own |>")
	pipedWindows       = fault.Define("UNSUPPORTED_FEATURE.CLAUSE_WITH_PIPE_OPERATORS", "0A000", "clauses", "{clauses} is not a pipe operator")
	pipedGrouping      = fault.Define("UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE", "0A000", "case", "|> AGGREGATE does not take {case}")
	windowsAfterWhere  = fault.Define("NOT_ALLOWED_IN_PIPE_OPERATOR_WHERE.WINDOW_CLAUSE", "42601", "", "|> WHERE does not take a WINDOW clause")
	distinctTransform  = fault.Define("UNSUPPORTED_FEATURE.TRANSFORM_DISTINCT_ALL", "0A000", "", "TRANSFORM does not take DISTINCT or ALL")

	lateralTable     = fault.Define("INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC", "42000", "", "LATERAL needs a subquery or a table function")
	lateralUsing     = fault.Define("UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "0A000", "", "a LATERAL join cannot have USING")
	lateralOuter     = fault.Define("INVALID_LATERAL_JOIN_TYPE", "42613", "joinType", "a {joinType} join cannot be LATERAL")
	mixedJoinKinds   = fault.Define("INCOMPATIBLE_JOIN_TYPES", "42613", "joinType1 joinType2", "a join cannot be both {joinType1} and {joinType2}")
	lateralPivot     = fault.Define("NOT_ALLOWED_IN_FROM.LATERAL_WITH_PIVOT", "42601", "", "PIVOT cannot follow LATERAL VIEW")
	lateralUnpivot   = fault.Define("NOT_ALLOWED_IN_FROM.LATERAL_WITH_UNPIVOT", "42601", "", "UNPIVOT cannot follow LATERAL VIEW")
	bareTableArg     = fault.Define("INVALID_SQL_SYNTAX.INVALID_TABLE_FUNCTION_IDENTIFIER_ARGUMENT_MISSING_PARENTHESES", "42000", "argumentName", "a table argument needs parentheses: TABLE({argumentName})")
	targetColumns    = fault.Define("COLUMN_ALIASES_NOT_ALLOWED", "42601", "op", "a table's alias cannot rename its columns in {op}")
	mergeWithoutWhen = fault.Define("MERGE_WITHOUT_WHEN", "42601", "", "MERGE needs at least one WHEN clause")
	mergeValueCount  = fault.Define("MERGE_INSERT_VALUE_COUNT_MISMATCH", "21S01", "expectedCount actualCount", "INSERT lists {expectedCount} column(s) and {actualCount} value(s)")
	// unconditionalWhen is indexed by ast.MergeWhen.
	unconditionalWhen = [...]*fault.Condition{
		fault.Define("NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION", "42613", "", "only the last WHEN MATCHED may have no condition"),
		fault.Define("NON_LAST_NOT_MATCHED_BY_TARGET_CLAUSE_OMIT_CONDITION", "42613", "", "only the last WHEN NOT MATCHED may have no condition"),
		fault.Define("NON_LAST_NOT_MATCHED_BY_SOURCE_CLAUSE_OMIT_CONDITION", "42613", "", "only the last WHEN NOT MATCHED BY SOURCE may have no condition"),
	}

	replaceViewIfAbsent    = fault.Define("CREATE_VIEW_WITH_IF_NOT_EXISTS_AND_REPLACE", "42601", "viewName", "the view {viewName} cannot have both OR REPLACE and IF NOT EXISTS")
	replaceRoutineIfAbsent = fault.Define("INVALID_SQL_SYNTAX.CREATE_ROUTINE_WITH_IF_NOT_EXISTS_AND_REPLACE", "42000", "", "a routine cannot have both OR REPLACE and IF NOT EXISTS")
	tempFunctionIfAbsent   = fault.Define("INVALID_SQL_SYNTAX.CREATE_TEMP_FUNC_WITH_IF_NOT_EXISTS", "42000", "", "a temporary function cannot have IF NOT EXISTS")
	tempViewBinding        = fault.Define("UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE", "0A000", "", "a temporary view cannot have WITH SCHEMA")
	generatedParameter     = fault.Define("INVALID_SQL_SYNTAX.CREATE_FUNC_WITH_GENERATED_COLUMNS_AS_PARAMETERS", "42000", "", "a parameter cannot be generated")
	constrainedParameter   = fault.Define("INVALID_SQL_SYNTAX.CREATE_FUNC_WITH_COLUMN_CONSTRAINTS", "42000", "", "a parameter cannot have a constraint")
	untypedVariable        = fault.Define("INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED", "42000", "", "a variable needs a type or a default")
	unknownFunctionScope   = fault.Define("INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_SCOPE", "42000", "scope", "expected ALL, SYSTEM or USER before FUNCTIONS, found {scope}")
	invalidFunctionPattern = fault.Define("INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_PATTERN", "42000", "pattern", "after FROM or IN, the pattern {pattern} has to be a string")
	expectedNoScan         = fault.Define("INVALID_SQL_SYNTAX.ANALYZE_TABLE_UNEXPECTED_NOSCAN", "42000", "ctx", "expected NOSCAN, found {ctx}")
	jsonWithoutExtended    = fault.Define("DESCRIBE_JSON_NOT_EXTENDED", "0A000", "tableName", "AS JSON needs DESCRIBE EXTENDED {tableName}")

	forbiddenLabel = fault.Define("LABEL_OR_FOR_VARIABLE_NAME_FORBIDDEN", "42K0L", "label", "{label} cannot be a label or the row of FOR: session, builtin and sys* are kept for qualifying names")
	repeatedLabel  = fault.Define("LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS", "42K0L", "label", "{label} is already the name of an enclosing block, loop or row")
	labelsDiffer   = fault.Define("LABELS_MISMATCH", "42K0L", "beginLabel endLabel", "what starts as {beginLabel} ends as {endLabel}")
	onlyEndLabel   = fault.Define("END_LABEL_WITHOUT_BEGIN_LABEL", "42K0L", "endLabel", "{endLabel} ends something that has no label")
	unknownLabel   = fault.Define("INVALID_LABEL_USAGE.DOES_NOT_EXIST", "42K0L", "labelName statementType", "{statementType} is not inside anything labelled {labelName}")
	iterateBlock   = fault.Define("INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND", "42K0L", "labelName", "ITERATE needs a loop, and {labelName} is a block")
)

package cond

import (
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Columns of queries.
var (
	UnresolvedColumn = fault.Define(sqlerr.UnresolvedColumn, "42703", "objectName proposal",
		"no column, variable or parameter {objectName} is visible here")
	UnresolvedAlone = fault.Define(sqlerr.UnresolvedColumnAlone, "42703", "objectName",
		"no column, variable or parameter {objectName} is visible here")
	Ambiguous = fault.Define(sqlerr.AmbiguousReference, "42704", "name referenceNames",
		"{name} could be any of {referenceNames}")
	AmbiguousAlias = fault.Define("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "42702", "name n",
		"{n} earlier items of the select list are called {name}")
	AmbiguousField = fault.Define("AMBIGUOUS_REFERENCE_TO_FIELDS", "42000", "field count",
		"the struct has {count} fields called {field}")
	FieldNotFound = fault.Define("FIELD_NOT_FOUND", "42704", "fieldName fields",
		"the struct has no field {fieldName}, only {fields}")
	AliasInWindow = fault.Define("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW", "0A000", "lca windowExpr",
		"the alias {lca} of the same select list cannot be used in a window function")
	MissingWindow = fault.Define("MISSING_WINDOW_SPECIFICATION", "42P20", "windowName",
		"no WINDOW clause defines {windowName}")
	StarTarget = fault.Define("CANNOT_RESOLVE_STAR_EXPAND", "42704", "targetString columns",
		"{targetString} is neither a table nor a struct here")
	ExceptOverlap = fault.Define("EXCEPT_OVERLAPPING_COLUMNS", "42702", "columns",
		"EXCEPT lists both a column and a part of it: {columns}")
	UsingColumn = fault.Define("UNRESOLVED_USING_COLUMN_FOR_JOIN", "42703", "colName side suggestion",
		"the {side} side of the join has no column {colName}, only {suggestion}")
	GroupByPosition = fault.Define("GROUP_BY_POS_OUT_OF_RANGE", "42805", "index size",
		"GROUP BY {index} is not between 1 and {size}")
	OrderByPosition = fault.Define("ORDER_BY_POS_OUT_OF_RANGE", "42805", "index size",
		"ORDER BY {index} is not between 1 and {size}")
	SetOpArity = fault.Define("NUM_COLUMNS_MISMATCH", "42826", "operator firstNumColumns invalidOrdinalNum invalidNumColumns",
		"the first branch of {operator} has {firstNumColumns} column(s), but the {invalidOrdinalNum} has {invalidNumColumns}")
	ScalarSubqueryWidth = fault.Define("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN", "42823", "number",
		"this subquery stands for one value, but has {number} columns")
	InSubqueryWidth = fault.Define("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", "42K09", "leftLength rightLength",
		"IN has {leftLength} value(s) on its left, but its subquery has {rightLength} column(s)")
	RowArity = fault.Define("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "42000", "expectedNumCols actualNumCols rowIndex",
		"this row of VALUES has {actualNumCols} column(s), not {expectedNumCols}")
	TableFunctionAliases = fault.Define("NUM_TABLE_VALUE_ALIASES_MISMATCH", "42826", "funcName aliasesNum outColsNum",
		"{funcName} gives {outColsNum} column(s), but {aliasesNum} are named")
	GeneratorAliases = fault.Define("UDTF_ALIAS_NUMBER_MISMATCH", "42802", "aliasesSize aliasesNames",
		"the generator gives {aliasesSize} column(s), but the names are {aliasesNames}")
	UnpivotArity = fault.Define("UNPIVOT_VALUE_SIZE_MISMATCH", "428C4", "names",
		"each group of UNPIVOT must have {names} column(s)")
	DuplicateLambdaParam = fault.Define("INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", "42K0D", "args caseSensitiveConfig",
		"the lambda's parameters {args} repeat a name")
)

// Columns of writes and of DDL.
var (
	ColumnExists = fault.Define("COLUMN_ALREADY_EXISTS", "42711", "columnName", "there is already a column {columnName}")
	FieldExists  = fault.Define("FIELD_ALREADY_EXISTS", "42710", "op fieldNames struct",
		"cannot {op}: there is already a column or field {fieldNames}")
	TooManyValues  = insertArity("TOO_MANY_DATA_COLUMNS", "more")
	TooFewValues   = insertArity("NOT_ENOUGH_DATA_COLUMNS", "fewer")
	PartitionArity = fault.Define("INSERT_PARTITION_COLUMN_ARITY_MISMATCH", "21S01",
		"tableName tableColumns dataColumns staticPartCols",
		"{tableName} has the columns {tableColumns}, and PARTITION sets {staticPartCols}, but the data has {dataColumns}")
	NotPartitionColumn = fault.Define("NON_PARTITION_COLUMN", "42000", "columnName", "{columnName} is not a partition column")
	StaticColumnListed = fault.Define("STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST", "42713", "staticName",
		"{staticName} is set by PARTITION, so it cannot be in the column list too")
	NoData         = incompatible("CANNOT_FIND_DATA", "colName", "nothing is written to {colName}, which needs a value")
	AmbiguousData  = incompatible("AMBIGUOUS_COLUMN_NAME", "colName", "the data has more than one {colName}")
	ExtraColumns   = incompatible("EXTRA_COLUMNS", "extraColumns", "{tableName} has no column {extraColumns}")
	ExtraFields    = incompatible("EXTRA_STRUCT_FIELDS", "colName extraFields", "{colName} has no place for {extraFields}")
	MissingFields  = incompatible("STRUCT_MISSING_FIELDS", "colName missingFields", "the value for {colName} lacks {missingFields}")
	NoDefault      = fault.Define("NO_DEFAULT_COLUMN_VALUE_AVAILABLE", "42608", "colName", "{colName} is NOT NULL and has no default")
	BadAssignments = fault.Define("DATATYPE_MISMATCH.INVALID_ROW_LEVEL_OPERATION_ASSIGNMENTS", "42K09", "errors", "{errors}")
)

func insertArity(subclass, comparison string) *fault.Condition {
	return fault.Define("INSERT_COLUMN_ARITY_MISMATCH."+subclass, "21S01", "tableName tableColumns dataColumns",
		"the data for {tableName} has "+comparison+" columns ({dataColumns}) than are written ({tableColumns})")
}

func incompatible(subclass, params, message string) *fault.Condition {
	return fault.Define("INCOMPATIBLE_DATA_FOR_TABLE."+subclass, "KD000", "tableName "+params, message)
}

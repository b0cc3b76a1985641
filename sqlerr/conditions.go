package sqlerr

// The conditions that programs most often test for. [Error.Condition] may be any other of Spark's.
const (
	ParseSyntaxError = "PARSE_SYNTAX_ERROR"

	CatalogNotFound     = "CATALOG_NOT_FOUND"
	SchemaNotFound      = "SCHEMA_NOT_FOUND"
	TableOrViewNotFound = "TABLE_OR_VIEW_NOT_FOUND"
	UnresolvedRoutine   = "UNRESOLVED_ROUTINE"
	UnresolvedVariable  = "UNRESOLVED_VARIABLE"
	// Spark has two conditions for a missing column, the second for where there is no column at all.
	UnresolvedColumn      = "UNRESOLVED_COLUMN.WITH_SUGGESTION"
	UnresolvedColumnAlone = "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
	AmbiguousReference    = "AMBIGUOUS_REFERENCE"
	NotAScalarFunction    = "NOT_A_SCALAR_FUNCTION"

	PathDisabled                = "UNSUPPORTED_FEATURE.SET_PATH_WHEN_DISABLED"
	DuplicatePathEntry          = "DUPLICATE_SQL_PATH_ENTRY"
	CatalogLacksFunctions       = "MISSING_CATALOG_ABILITY.FUNCTIONS"
	CatalogLacksTableFunctions  = "MISSING_CATALOG_ABILITY.TABLE_VALUED_FUNCTIONS"
	RequiresSinglePartNamespace = "REQUIRES_SINGLE_PART_NAMESPACE"

	// LimitExceeded is sqlpath's own, for input past one of its limits.
	LimitExceeded = "SQLPATH_LIMIT_EXCEEDED"
)

// Spark's statements, but for DDL and scripts.
parser grammar Statements;

statement
  : lakehouseStatement | dataStatement | definition | alteration | catalogStatement | sessionStatement | inspection
  | maintenance | cursorStatement | databricksStatement | hiveStatement
  ;

// A query and a write can start with the same WITH and FROM clauses.
dataStatement: ctes? (write | queryPrimary (queryStep+ | fromInsert+)?);
fromInsert: insertTarget fromSelect resultClause*;

write
  : insertTarget (bareQuery | nestedQuery (tableAlias | queryStep+)?)   # insert
  | replacingTarget (bareQuery | subquery (tableAlias | queryStep+)?)   # replacingInsert
  | DELETE FROM objectName tableAlias? tableOptions? where?             # delete
  | UPDATE objectName tableAlias? tableOptions? SET assignments where?  # update
  | MERGE evolution? INTO objectName tableAlias? tableOptions? USING mergeSource
    ON expression whenMatched* whenNotMatched* whenNotInSource*         # merge
  ;
// A query that does not start with a parenthesis, and so can follow an expression.
bareQuery: (ctes queryPrimary | simpleQuery) queryStep*;

insertTarget
  : INSERT OVERWRITE LOCAL? DIRECTORY (string rowFormat? fileFormat? | string? provider (OPTIONS properties)?)
  | INSERT evolution? (INTO | OVERWRITE) TABLE? objectName tableOptions? partition? ifNotExists? insertColumns?
  ;
replacingTarget
  : INSERT evolution? INTO TABLE? objectName tableAlias? tableOptions? insertColumns?
    REPLACE ((WHERE | ON) expression | USING identifierList)
  ;
insertColumns: BY NAME | identifierList;
evolution: WITH SCHEMA EVOLUTION;
partition: PARTITION '(' partitionValue (',' partitionValue)* ')';
partitionValue: identifier ('=' (constant | DEFAULT))?;
assignments: assignment (',' assignment)*;
assignment: dottedName '=' expression;

mergeSource: (objectName tableOptions? | nestedQuery) tableAlias?;
whenMatched: WHEN MATCHED (AND expression)? THEN (DELETE | UPDATE SET (mergeStar | assignments));
whenNotMatched
  : WHEN not MATCHED (BY TARGET)? (AND expression)?
    THEN INSERT (mergeStar | '(' dottedNames ')' VALUES_OF_ROWS '(' expressions ')')
  ;
whenNotInSource: WHEN not MATCHED BY SOURCE (AND expression)? THEN (DELETE | UPDATE SET assignments);
mergeStar: '*' (databricks EXCEPT '(' dottedNames ')')?;

// What is left of SET and RESET has free text in it, and is read by internal/sql/syntax/freetext.go.
setting: setPath | setVariable | setTimeZone;
setVariable: SET variable variableAssignments;
setTimeZone: SET TIME ZONE (interval | string | LOCAL);
variable: VAR | VARIABLE;
variableAssignments: assignments | '(' dottedNames ')' '=' nestedQuery;

sessionStatement
  : USE schema? objectName                                   # use
  | SET CATALOG expression                                   # setCatalog
  | EXECUTE IMMEDIATE expression (INTO dottedNames)? using?  # executeImmediate
  | CALL objectName '(' (argument (',' argument)*)? ')'      # callProcedure
  | explain                                                  # explanation
  | (ADD | LIST) identifier anything                         # resource
  | CLEAR CACHE                                              # clearCache
  ;
explain
@init {p.Nest()} @after {p.Unnest()}
  : EXPLAIN (EXTENDED | CODEGEN | COST | FORMATTED | LOGICAL)? (statement | setting)
  ;
// USING (a, b) is read as a row.
using: USING items;
schema: SCHEMA | DATABASE | NAMESPACE;

inspection
  : SHOW (SCHEMAS | DATABASES | NAMESPACES) inSchema? pattern?                         # showSchemas
  | SHOW TABLES inSchema? pattern? asJson?                                             # showTables
  | SHOW TABLE EXTENDED inSchema? LIKE string partition? asJson?                       # showTableExtended
  | SHOW VIEWS inSchema? pattern?                                                      # showViews
  | SHOW plainIdentifier? FUNCTIONS inSchema? (LIKE? (dottedName | text))?             # showFunctions
  | SHOW PROCEDURES inSchema?                                                          # showProcedures
  | SHOW CATALOGS pattern?                                                             # showCatalogs
  | SHOW COLLATIONS pattern?                                                           # showCollations
  | SHOW CURRENT schema                                                                # showCurrent
  | SHOW COLUMNS (FROM | IN) objectName inSchema?                                      # showColumns
  | SHOW TBLPROPERTIES objectName ('(' (dottedName | text) ')')?                       # showProperties
  | SHOW PARTITIONS objectName partition? asJson?                                      # showPartitions
  | SHOW CREATE TABLE objectName (AS SERDE)?                                           # showCreateTable
  | describe FUNCTION EXTENDED? (objectName | text | operator | '~' | '!')             # describeFunction
  | describe PROCEDURE objectName                                                      # describeProcedure
  | describe schema EXTENDED? objectName                                               # describeSchema
  | describe TABLE? (EXTENDED | FORMATTED)? objectName partition? dottedName? asJson?  # describeTable
  | describe QUERY? query                                                              # describeQuery
  ;
describe: DESC | DESCRIBE;
inSchema: (FROM | IN) objectName;
pattern: LIKE? string;
asJson: AS JSON;

maintenance
  : ANALYZE TABLE objectName partition? COMPUTE databricksDelta? STATISTICS
    (identifier | FOR COLUMNS identifiers | FOR ALL COLUMNS)?                                    # analyzeTable
  | ANALYZE TABLES inSchema? COMPUTE STATISTICS identifier?                                      # analyzeTables
  | CACHE LAZY? TABLE objectName (OPTIONS properties)? (AS? query)?                              # cacheTable
  | UNCACHE TABLE ifExists? objectName                                                           # uncacheTable
  | REFRESH TABLE objectName                                                                     # refreshTable
  | REFRESH FUNCTION objectName                                                                  # refreshFunction
  | LOAD DATA LOCAL? INPATH string OVERWRITE? INTO TABLE objectName partition?                   # loadData
  | TRUNCATE TABLE objectName partition?                                                         # truncateTable
  | MSCK? REPAIR TABLE objectName ((ADD | DROP | SYNC) PARTITIONS | databricks SYNC METADATA)?   # repairTable
  | COMMENT ON schema objectName commentIs                                                       # commentOnSchema
  | COMMENT ON TABLE objectName (commentIs | COLUMN '(' columnComment (',' columnComment)* ')')  # commentOnTable
  | COMMENT ON COLUMN columnComment                                                              # commentOnColumn
  ;
databricksDelta: databricks DELTA;
commentIs: IS (string | NULL);
columnComment: dottedName commentIs;

// Spark knows these and refuses them.
hiveStatement
  : ( (CREATE | DROP) (ROLE | temporary MACRO) | (EXPORT | IMPORT) TABLE | (LOCK | UNLOCK) (TABLE | DATABASE)
    | SHOW (ROLE | ROLES | CURRENT ROLES | PRINCIPALS | COMPACTIONS | TRANSACTIONS | INDEXES | LOCKS)
    | ALTER INDEX | START TRANSACTION | COMMIT | ROLLBACK | DFS
    ) anything
  ;

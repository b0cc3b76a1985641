// SQL scripts and cursors.
parser grammar Scripts;

block: BEGIN (not ATOMIC | databricks ATOMIC)? body? END;
body: (scriptStatement ';')+;

scriptStatement
@init {p.Nest()} @after {p.Unnest()}
  : DECLARE aliasIdentifier CONDITION (FOR sqlState)?                                            # declareCondition
  | DECLARE (CONTINUE | EXIT) HANDLER FOR handled (',' handled)* handlerAction                   # declareHandler
  | statement                                                                                    # plainStatement
  | scriptAssignment                                                                             # assign
  | label? block endLabel?                                                                       # labelledBlock
  | IF expression THEN body (ELSEIF expression THEN body)* (ELSE body)? END IF                   # ifStatement
  | (SEARCHED_CASE | SIMPLE_CASE expression) (WHEN expression THEN body)+ (ELSE body)? END CASE  # caseStatement
  | label? WHILE expression DO body END WHILE endLabel?                                          # whileLoop
  | label? REPEAT body UNTIL expression END REPEAT endLabel?                                     # repeatLoop
  | label? LOOP body END LOOP endLabel?                                                          # plainLoop
  | label? FOR (aliasIdentifier AS)? query LOOP_DO body END FOR endLabel?                        # forLoop
  | (LEAVE | ITERATE) aliasIdentifier                                                            # jump
  | databricks (SIGNAL (sqlState | dottedName) (SET assignments)? | RESIGNAL)                    # signal
  | databricks GET DIAGNOSTICS (CONDITION integer)? assignments                                  # diagnostics
  ;
scriptAssignment: SET (databricks variable)? variableAssignments;
label: aliasIdentifier ':';
endLabel: aliasIdentifier;
sqlState: SQLSTATE VALUE? string;
handled: sqlState | SQLEXCEPTION | not FOUND | dottedName;
handlerAction: label? block endLabel? | statement | scriptAssignment;

cursorStatement
  : DECLARE identifier (ASENSITIVE | INSENSITIVE)? CURSOR FOR query (FOR READ ONLY)?  # declareCursor
  | OPEN dottedName using?                                                            # openCursor
  | FETCH (NEXT? FROM)? dottedName INTO dottedNames                                   # fetchCursor
  | CLOSE dottedName                                                                  # closeCursor
  ;

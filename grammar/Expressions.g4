// Expressions are flat lists of operands and operators. The tree builder applies precedence.
parser grammar Expressions;

// Long lists are mostly of lone constants, so such an expression keeps no nodes below its own.
expression
@after {p.Prune(node, STRING_LITERAL, INTEGER_LITERAL, DECIMAL_LITERAL, OTHER_NUMBER)}
  : lambda | condition ((AND | OR) condition)*
  ;
expressions: expression (',' expression)*;
condition: (NEGATION | '!')* value predicate?;
value: operand (operator operand)*;
operator: '+' | '-' | '*' | '/' | '%' | DIV | '||' | SHIFT | '&' | '^' | '|' | '=' | '<' | '>' | '<>' | COMPARISON;

lambda
@init {p.Nest()} @after {p.Unnest()}
  : (identifier | '(' identifier (',' identifier)+ ')') '->' expression
  ;

predicate
  : not? BETWEEN value AND value                                 # between
  | not? IN (subquery | '(' expressions? ')')                    # in
  | not? (LIKE | ILIKE) (ALL | ANY | SOME) '(' expressions? ')'  # likeMany
  | not? (LIKE | ILIKE) value (ESCAPE string)?                   # like
  | not? (RLIKE | REGEXP) value                                  # rlike
  | IS not? (NULL | TRUE | FALSE | UNKNOWN)                      # is
  | IS not? DISTINCT FROM value                                  # isDistinct
  ;

// A dot after a name belongs to the name, so no field comes directly after one.
operand
  : ('+' | '-' | '~')*
    ( reference ('.' star | (call | subscript) (subscript | field)*)?
    | primary (subscript | field)*
    )
  ;
reference: firstIdentifier ('.' identifier)*;
field: '.' identifier;
star: '*' (EXCEPT '(' dottedNames ')')?;

subscript
  : '[' value ']'                                         # index
  | ('::' | databricks '?::') (complexType | simpleType)  # postfixCast
  | ':' (identifier | '[' value ']')                      # jsonPath
  | COLLATE collationName                                 # collate
  ;

primary
  : number                                                                               # numeric
  | text                                                                                 # textual
  | interval                                                                             # duration
  | typedLiteral                                                                         # typed
  | star                                                                                 # everything
  // Empty only as a grouping set.
  | '(' items? ')'                                                                       # parenthesized
  | subquery                                                                             # scalarSubquery
  | EXISTS SYNTAX_PAREN query ')'                                                        # exists
  | caseExpression                                                                       # conditional
  | IDENTIFIER '(' expression ')' call                                                   # computedCall
  | (CAST | TRY_CAST) SYNTAX_PAREN expression AS dataType ')'                            # cast
  | STRUCT SYNTAX_PAREN items? ')'                                                       # struct
  | (FIRST | LAST | ANY_VALUE) SYNTAX_PAREN expression IGNORE NULLS ')'                  # firstOrLast
  | POSITION SYNTAX_PAREN value IN value ')'                                             # position
  | EXTRACT SYNTAX_PAREN plainIdentifier FROM value ')'                                  # extract
  | (SUBSTR | SUBSTRING) SYNTAX_PAREN value (',' | FROM) value ((',' | FOR) value)? ')'  # substring
  | TRIM SYNTAX_PAREN (BOTH | LEADING | TRAILING)? (FROM | value FROM) value ')'         # trim
  | OVERLAY SYNTAX_PAREN value PLACING value FROM value (FOR value)? ')'                 # overlay
  ;

caseExpression
@init {p.Nest()} @after {p.Unnest()}
  : (SEARCHED_CASE | SIMPLE_CASE expression) when+ (ELSE expression)? END
  ;
when: WHEN expression THEN expression;

call
  : '(' (QUANTIFIER? argument (',' argument)*)? ')'
    withinGroup? aggregateFilter? ((IGNORE | RESPECT) NULLS)? (OVER window)?
  ;
argument: (identifier '=>')? expression;
withinGroup: WITHIN GROUP '(' ORDER BY sortKeys ')';
aggregateFilter: FILTER '(' WHERE expression ')';

window
  : identifier
  | '(' identifier ')'
  | '(' (CLUSTER BY expressions | ((PARTITION | DISTRIBUTE) BY expressions)? ((ORDER | SORT) BY sortKeys)?) frame? ')'
  ;
frame: (ROWS | RANGE) (BETWEEN frameBound AND frameBound | frameBound);
frameBound: CURRENT ROW | (UNBOUNDED | expression) (PRECEDING | FOLLOWING);
sortKeys: sortKey (',' sortKey)*;
sortKey: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;

// The action takes a list of aliases with no AS before it. Prediction does not see actions; if it
// knew that a parenthesis can follow an expression, every f(x) would be ambiguous.
item: expression (AS? identifier | AS identifierList | {if p.Next() == LEFT_PAREN { p.parseIdentifierList() }});
items: item (',' item)*;

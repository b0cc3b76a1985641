// Names, constants and types.
parser grammar Words;

// Every keyword can be a name. The words of joins and set operations cannot be a table's alias.
identifier: WORD | QUOTED_WORD | HOLE | keyword | joinWord | NEGATION | QUANTIFIER | literalIdentifier;
plainIdentifier: WORD | QUOTED_WORD | HOLE | keyword | joinWord | NEGATION;
aliasIdentifier: WORD | QUOTED_WORD | HOLE | keyword | NEGATION | literalIdentifier;
// What can start an operand.
firstIdentifier: WORD | QUOTED_WORD | HOLE | keyword | joinWord | VALUES_OF_ROWS | literalIdentifier;
literalIdentifier: LITERAL_IDENTIFIER '(' text ')';

joinWord
  : ANTI | CROSS | EXCEPT | FULL | INNER | INTERSECT | JOIN | LATERAL | LEFT | MINUS | NATURAL | ON | RIGHT | SEMI
  | UNION | USING
  ;

keyword
  : ~( ';' | '(' | ')' | '[' | ']' | ',' | '.' | ':' | '::' | '?::' | '?' | '=' | '<' | '>' | '<>' | COMPARISON | SHIFT
     | '+' | '-' | '*' | '/' | '%' | '~' | '!' | '&' | '^' | '|' | '||' | '|>' | '->' | '=>' | '@' | '@V' | '/*+' | '*/'
     | STRING_LITERAL | DOLLAR_STRING | INTEGER_LITERAL | DECIMAL_LITERAL | OTHER_NUMBER | STRAY_CHARACTER
     | QUERY_PAREN | SYNTAX_PAREN | LITERAL_IDENTIFIER | SEARCHED_CASE | SIMPLE_CASE | COUNTED_INTERVAL | NEGATION
     | SET_OPERATOR | LOOP_DO | QUANTIFIER | VALUES_OF_ROWS | QUOTED_WORD | HOLE | WORD
     | ANTI | CROSS | EXCEPT | FULL | INNER | INTERSECT | JOIN | LATERAL | LEFT | MINUS | NATURAL | ON | RIGHT | SEMI
     | UNION | USING
     )
  ;

dottedName: identifier ('.' identifier)*;
dottedNames: dottedName (',' dottedName)*;
objectName: IDENTIFIER '(' expression ')' | dottedName;
identifiers: identifier (',' identifier)*;
identifierList: ('(' | SYNTAX_PAREN) identifiers ')';

// Where it does not matter what the scanner took a parenthesis for.
open: '(' | QUERY_PAREN | SYNTAX_PAREN;
not: NOT | NEGATION;
ifExists: IF EXISTS;
ifNotExists: IF not EXISTS;
anything: (~';')*;

marker: '?' | ':' plainIdentifier;
text: (STRING_LITERAL | marker)+;
string: text | HOLE;
integer: INTEGER_LITERAL | marker | HOLE;
number: INTEGER_LITERAL | DECIMAL_LITERAL | OTHER_NUMBER;
typedLiteral: firstIdentifier STRING_LITERAL;
constant: NULL | TRUE | FALSE | HOLE | '-'? number | text | interval | typedLiteral;

interval: COUNTED_INTERVAL intervalPart+;
intervalPart: ('+' | '-')? (INTEGER_LITERAL | DECIMAL_LITERAL | string) intervalUnit (TO intervalUnit)?;
intervalUnit
  : YEAR | YEARS | MONTH | MONTHS | WEEK | WEEKS | DAY | DAYS | HOUR | HOURS | MINUTE | MINUTES | SECOND | SECONDS
  | MILLISECOND | MILLISECONDS | MICROSECOND | MICROSECONDS | NANOSECOND | NANOSECONDS
  ;

// The two halves are apart so that x::type, where < can follow, does not make every other type ambiguous.
dataType: complexType | simpleType;
complexType
@init {p.Nest()} @after {p.Unnest()}
  : ARRAY '<' dataType '>'                                     # arrayType
  | MAP '<' dataType ',' dataType '>'                          # mapType
  | STRUCT ('<' (structField (',' structField)*)? '>' | '<>')  # structType
  ;
simpleType
  : INTERVAL intervalField (TO intervalField)?                     # intervalType
  | (TIMESTAMP | TIME) typeSize? (WITH LOCAL | WITHOUT) TIME ZONE  # zonedType
  | identifier typeSize? (COLLATE collationName)?                  # plainType
  ;
// Not a dottedName, for a like reason: a field can follow it.
collationName: identifier ('.' identifier)*;
intervalField: YEAR | MONTH | DAY | HOUR | MINUTE | SECOND;
typeSize: '(' (integer (',' integer)* | ANY) ')';
structField: identifier ':'? dataType notNull? comment?;
typedColumns: typedColumn (',' typedColumn)*;
typedColumn: identifier dataType notNull? comment?;
notNull: not NULL;
comment: COMMENT string;

properties: open property (',' property)* ')';
property: (dottedName | text) '=' propertyValue | (dottedName | STRING_LITERAL | marker) propertyValue?;
propertyValue: INTEGER_LITERAL | DECIMAL_LITERAL | TRUE | FALSE | string;
computedProperties: open computedProperty (',' computedProperty)* ')';
computedProperty
  : (dottedName | text) '=' expression
  | (dottedName | STRING_LITERAL | marker) expression?
  ;

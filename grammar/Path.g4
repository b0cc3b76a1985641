// SET PATH, whose list is also the value of spark.sql.defaultPath. Package path expands the list.
parser grammar Path;

setPath: SET PATH '=' pathList;
pathList: pathElement (',' pathElement)*;

// A keyword is a shortcut only when it stands alone: path.sales names a schema.
pathElement
  : DEFAULT_PATH                       // what spark.sql.defaultPath says, or else the factory path
  | SYSTEM_PATH                        // the dialect's builtins
  | PATH                               // the path so far
  | CURRENT_SCHEMA | CURRENT_DATABASE  // whichever schema is current when a name is sought
  | dottedName                         // a catalog and a schema
  ;

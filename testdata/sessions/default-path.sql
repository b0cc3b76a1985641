-- A tour of the default path. Apache Spark 4.3.0 ran the same statements: see recorded/path/default-path.jsonl.
-- The ids in brackets are the rules of docs/resolution.md.
SET spark.sql.path.enabled = true;
--> row spark.sql.path.enabled | true
CREATE SCHEMA sales;
CREATE SCHEMA utils;
CREATE TABLE sales.orders (id INT, total INT) USING parquet;
CREATE FUNCTION sales.tax() RETURNS INT RETURN 20;
CREATE FUNCTION utils.tax() RETURNS INT RETURN 120;
USE sales;
--> schema sales is spark_catalog.sales

-- 1. Fallback. With nothing configured, a session has the factory path (P8).
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row system.builtin,system.session,spark_catalog.sales
SELECT tax();
--> function tax is spark_catalog.sales.tax
--> row 20

-- A session that has set no path falls back on spark.sql.defaultPath, and follows each change of it at once.
SET spark.sql.defaultPath = spark_catalog.utils, SYSTEM_PATH, CURRENT_SCHEMA;
--> row spark.sql.defaultPath | spark_catalog.utils, SYSTEM_PATH, CURRENT_SCHEMA
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row spark_catalog.utils,system.builtin,spark_catalog.sales
SELECT tax();
--> function tax is spark_catalog.utils.tax
--> row 120

-- With the feature off, the default is kept but not used, and SET PATH is refused (C1, C2).
SET spark.sql.path.enabled = false;
--> row spark.sql.path.enabled | false
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row system.builtin,system.session,spark_catalog.sales
SET PATH = DEFAULT_PATH;
--> error 1:1: [UNSUPPORTED_FEATURE.SET_PATH_WHEN_DISABLED] SET PATH needs spark.sql.path.enabled to be true
SET spark.sql.path.enabled = true;
--> row spark.sql.path.enabled | true

-- 2. Override. SET PATH beats the default.
SET PATH = SYSTEM_PATH, CURRENT_SCHEMA;
SELECT tax();
--> function tax is spark_catalog.sales.tax
--> row 20

-- No statement clears a path that was set (P9). RESET PATH is accepted, and does nothing (C9).
RESET PATH;
--> warning reset-path: RESET PATH does nothing in Spark, since the path is not a setting
--> hint: SET PATH = DEFAULT_PATH goes back to the default path
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row system.builtin,spark_catalog.sales

-- 3. DEFAULT_PATH is the way back. It stands for the configured default (P3)...
SET PATH = DEFAULT_PATH;
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row spark_catalog.utils,system.builtin,spark_catalog.sales

-- ...as it is at that moment. The session now holds a copy, which a later change does not reach.
RESET spark.sql.defaultPath;
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row spark_catalog.utils,system.builtin,spark_catalog.sales

-- 4. The cycle break. Within the default itself, DEFAULT_PATH is the factory path (C2).
SET spark.sql.defaultPath = spark_catalog.utils, DEFAULT_PATH;
--> row spark.sql.defaultPath | spark_catalog.utils, DEFAULT_PATH
SET PATH = DEFAULT_PATH;
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row spark_catalog.utils,system.builtin,system.session,spark_catalog.sales

-- PATH would be a cycle with no such way out, so a default may not hold it.
SET spark.sql.defaultPath = PATH, spark_catalog.utils;
--> error 1:1: [INVALID_CONF_VALUE.REQUIREMENT] 'PATH, spark_catalog.utils' is not a valid spark.sql.defaultPath: the keyword PATH has no meaning in a default path; use DEFAULT_PATH

-- 5. Duplicates. SET PATH refuses an entry that repeats once the keywords are expanded (P7).
SET PATH = DEFAULT_PATH, spark_catalog.utils;
--> error 1:26: [DUPLICATE_SQL_PATH_ENTRY] the path has spark_catalog.utils twice

-- A default may repeat an entry, but DEFAULT_PATH then cannot be stored.
SET spark.sql.defaultPath = spark_catalog.utils, SYSTEM_PATH, spark_catalog.utils;
--> row spark.sql.defaultPath | spark_catalog.utils, SYSTEM_PATH, spark_catalog.utils
SET PATH = DEFAULT_PATH;
--> error 1:12: [DUPLICATE_SQL_PATH_ENTRY] the path has spark_catalog.utils twice
RESET spark.sql.defaultPath;

-- CURRENT_SCHEMA moves with USE, so it is never a duplicate of a schema that is named.
SET PATH = spark_catalog.sales, CURRENT_SCHEMA, SYSTEM_PATH;
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row spark_catalog.sales,spark_catalog.sales,system.builtin

-- 6. The guard. While system.session is ahead of system.builtin, a temporary function may not take a builtin's name (F8).
SET PATH = system.session, SYSTEM_PATH, CURRENT_SCHEMA;
CREATE TEMPORARY FUNCTION abs(x INT) RETURNS INT RETURN x;
--> parameter x
--> error 1:27: [ROUTINE_ALREADY_EXISTS] a function `abs` already exists
--> hint: system.session leads the path, so this function would hide the builtin

-- Behind the builtins it hides nothing, so it is allowed, and only a qualified name reaches it.
SET PATH = DEFAULT_PATH;
CREATE TEMPORARY FUNCTION abs(x INT) RETURNS INT RETURN x;
--> parameter x
CREATE TEMPORARY FUNCTION count(x INT) RETURNS INT RETURN x + 100;
--> parameter x
SELECT abs(-1), session.abs(-1);
--> function abs is system.builtin.abs
--> function session.abs is system.session.abs

-- The guard looks only at creation. Change the order afterwards, and the temporary function wins.
SET PATH = system.session, SYSTEM_PATH, CURRENT_SCHEMA;
SELECT abs(-1);
--> function abs is system.session.abs

-- 7. count(*). Surprise: Spark rewrites it to count(1) even when a temporary count wins (F11).
-- That function is called with 1 for each row, and nothing is counted.
SELECT count(*) FROM orders;
--> function count is system.session.count
--> table orders is spark_catalog.sales.orders

-- Under the qualifier session there is no rewrite: the star is both columns, which is one too many.
SELECT session.count(*) FROM orders;
--> function session.count is system.session.count
--> table orders is spark_catalog.sales.orders
--> error 1:8: [WRONG_NUM_ARGS.WITHOUT_SUGGESTION] `count` cannot take 2 argument(s)
--> hint: its parameters are (`x`); Spark does not try another function of that name

-- This one counts rows on any path.
SELECT builtin.count(*) FROM orders;
--> function builtin.count is system.builtin.count
--> table orders is spark_catalog.sales.orders

-- 8. DROP TEMPORARY FUNCTION ignores the path, and takes the temporary function if there is one (F10).
DROP TEMPORARY FUNCTION session.abs;
--> function session.abs is system.session.abs
SELECT abs(-1);
--> function abs is system.builtin.abs

-- Surprise: now that there is none, dropping session.abs is forbidden, as if it named the builtin.
DROP TEMPORARY FUNCTION session.abs;
--> error 1:25: [FORBIDDEN_OPERATION] DROP FUNCTION cannot act on `abs`, which stands for a builtin
DROP TEMPORARY FUNCTION IF EXISTS session.abs;

-- A name that no builtin has is simply not found. The stored tax is never touched.
DROP TEMPORARY FUNCTION tax;
--> error 1:25: [ROUTINE_NOT_FOUND] there is no function `tax`

CREATE SCHEMA sales;
CREATE SCHEMA utils;
CREATE SCHEMA shapes;

-- Each object of sales and utils answers with its own name, so that a query's result shows what Spark bound.
CREATE TABLE sales.t USING parquet AS SELECT 'spark_catalog.sales.t' AS who;
CREATE TABLE utils.t USING parquet AS SELECT 'spark_catalog.utils.t' AS who;
CREATE FUNCTION sales.f() RETURN 'spark_catalog.sales.f';
CREATE FUNCTION utils.f() RETURN 'spark_catalog.utils.f';
CREATE FUNCTION utils.upper(x STRING) RETURN 'spark_catalog.utils.upper';

SET PATH = spark_catalog.utils, system.builtin;
CREATE VIEW sales.frozen AS SELECT concat_ws(' ', 'spark_catalog.sales.frozen', who, f(), upper('')) AS who FROM t;
CREATE FUNCTION sales.scalar(x INT COMMENT 'a, b', `y z` STRING DEFAULT 'q,') RETURNS STRING
  RETURN concat_ws(' ', 'spark_catalog.sales.scalar', utils.f(), (SELECT max(who) FROM t));
USE utils;
SET PATH = system.builtin, spark_catalog.sales, spark_catalog.utils;
CREATE FUNCTION utils.lines(n INT) RETURNS TABLE (Who STRING)
  RETURN SELECT concat_ws(' ', 'spark_catalog.utils.lines', who, upper('')) FROM frozen;
SET PATH = DEFAULT_PATH;
SET spark.sql.path.enabled = false;
USE sales;
CREATE VIEW utils.unfrozen (Who) AS SELECT concat_ws(' ', 'spark_catalog.utils.unfrozen', who, f()) AS inner_name FROM t;
USE default;
SET spark.sql.path.enabled = true;

CREATE TABLE shapes.source (
  Id INT NOT NULL, Day STRING, n STRING DEFAULT 'x', s STRUCT<Aa: BIGINT, `b c`: ARRAY<MAP<STRING, DECIMAL(5, 2)>>>,
  v VARCHAR(5), at TIMESTAMP_NTZ, span INTERVAL DAY TO SECOND, doc VARIANT, name STRING COLLATE UTF8_LCASE
) USING parquet PARTITIONED BY (Day) COMMENT 'c' TBLPROPERTIES ('team' = 'sales', 'password' = 'hunter2');
CREATE TABLE shapes.serde (Id INT, s STRUCT<Aa: SMALLINT>, c CHAR(2)) PARTITIONED BY (Day STRING) STORED AS orc;
CREATE VIEW shapes.evolving WITH SCHEMA EVOLUTION AS SELECT * FROM shapes.serde;
CREATE FUNCTION shapes.udtf AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDTFExplode';
CREATE TABLE shapes.wide USING csv AS SELECT * FROM (SELECT 1 AS k) PIVOT (count(*) FOR k IN (
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
  32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60,
  61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80));

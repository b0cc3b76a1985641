-- Binding goes on past a bad name, and each error says what was probably meant.
CREATE SCHEMA utils;
CREATE TABLE orders (id INT, total DOUBLE, buyer STRUCT<name: STRING>);
CREATE FUNCTION utils.tax(amount DOUBLE) RETURN amount * 0.1;
SELECT tax(total), uper('x'), totl FROM orders;
SELECT * FROM ordres;
SELECT o.id FROM orders;
SELECT buyer.nmae FROM orders;
SELECT id FROM orders GROUP BY id HAVING total > 0;

DECLARE rate = 0.1;
SET PATH = SYSTEM_PATH, CURRENT_SCHEMA;
SELECT rate;

-- Spark checks a new function's calls without the path.
SET PATH = DEFAULT_PATH, spark_catalog.utils;
CREATE FUNCTION gross(amount DOUBLE) RETURN amount + tax(amount);

-- A catalog with no functions at the head of the path breaks every call.
SET spark.sql.catalog.lake=memory;
SET PATH = lake.raw, system.builtin;
SELECT abs(1);

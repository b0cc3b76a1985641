-- The first entry of the path that has a name wins.
CREATE SCHEMA sales;
CREATE SCHEMA utils;
CREATE TABLE sales.orders (id INT, total DOUBLE);
CREATE FUNCTION sales.tax(amount DOUBLE) RETURN amount * 0.2;
CREATE FUNCTION utils.tax(amount DOUBLE) RETURN amount * 0.1;
CREATE FUNCTION utils.round(amount DOUBLE) RETURN amount;

SELECT tax(total) FROM orders;
SET PATH = DEFAULT_PATH, spark_catalog.sales, spark_catalog.utils;
SELECT current_path();
SELECT round(tax(total)) FROM orders;

-- A schema ahead of system.builtin captures calls of builtins too.
SET PATH = spark_catalog.utils, SYSTEM_PATH, spark_catalog.sales;
SELECT round(tax(total)) FROM orders;

-- There is no overloading: wrong arguments are the winner's error.
SELECT round(total, 2) FROM orders;

-- A failed SET PATH changes nothing.
SET PATH = PATH, spark_catalog.sales;
SELECT CURRENT_PATH;

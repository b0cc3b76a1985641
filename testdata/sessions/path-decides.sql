-- The first entry of the path that has a name wins.
CREATE SCHEMA sales;
CREATE SCHEMA utils;
CREATE TABLE sales.orders (id INT, total DOUBLE);
CREATE FUNCTION sales.tax(amount DOUBLE) RETURN amount * 0.2;
--> parameter amount
CREATE FUNCTION utils.tax(amount DOUBLE) RETURN amount * 0.1;
--> parameter amount
CREATE FUNCTION utils.round(amount DOUBLE) RETURN amount;
--> parameter amount

SELECT tax(total) FROM orders;
--> column total is unchecked (unknown-columns)
--> error 1:8: [UNRESOLVED_ROUTINE] no routine `tax` was found on the path system.builtin, system.session, spark_catalog.default
--> hint: it exists in spark_catalog.sales, which is not on the path
--> error 1:24: [TABLE_OR_VIEW_NOT_FOUND] no table or view `orders` was found on the path system.builtin, system.session, spark_catalog.default
--> hint: it exists in spark_catalog.sales, which is not on the path
SET PATH = DEFAULT_PATH, spark_catalog.sales, spark_catalog.utils;
SELECT current_path();
--> function current_path is system.builtin.current_path
--> row system.builtin,system.session,spark_catalog.default,spark_catalog.sales,spark_catalog.utils
SELECT round(tax(total)) FROM orders;
--> function round is system.builtin.round
--> function tax is spark_catalog.sales.tax
--> table orders is spark_catalog.sales.orders

-- A schema ahead of system.builtin captures calls of builtins too.
SET PATH = spark_catalog.utils, SYSTEM_PATH, spark_catalog.sales;
SELECT round(tax(total)) FROM orders;
--> function round is spark_catalog.utils.round
--> function tax is spark_catalog.utils.tax
--> table orders is spark_catalog.sales.orders

-- There is no overloading: wrong arguments are the winner's error.
SELECT round(total, 2) FROM orders;
--> function round is spark_catalog.utils.round
--> table orders is spark_catalog.sales.orders
--> error 1:8: [WRONG_NUM_ARGS.WITHOUT_SUGGESTION] `spark_catalog`.`utils`.`round` cannot take 2 argument(s)
--> hint: its parameters are (`amount`); Spark does not try another function of that name

-- A failed SET PATH changes nothing.
SET PATH = PATH, spark_catalog.sales;
--> error 1:18: [DUPLICATE_SQL_PATH_ENTRY] the path has spark_catalog.sales twice
SELECT CURRENT_PATH;
--> row spark_catalog.utils,system.builtin,spark_catalog.sales

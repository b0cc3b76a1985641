-- sqlpath: mode review
-- A review knows only the schemas that something describes.
SELECT id, upper(name) FROM crm.people;
--> column id is unchecked (unknown-columns)
--> function upper is system.builtin.upper
--> column name is unchecked (unknown-columns)
--> table crm.people is unchecked (unknown-schema)
SELECT * FROM warehouse.raw.events;
--> table warehouse.raw.events is unchecked (unknown-catalog)

-- A schema that reviewed SQL creates may hold more than that SQL shows.
CREATE SCHEMA mart;
CREATE TABLE mart.sales (amount INT);
SELECT amount FROM mart.sales;
--> table mart.sales is spark_catalog.mart.sales
SELECT * FROM mart.returns;
--> table mart.returns is unchecked (not-created)

-- What is known is still checked, and CREATE supersedes.
CREATE TABLE mart.sales (amount INT, day DATE);
SELECT s.day, s.nope, p.anything FROM mart.sales s, crm.people p;
--> column p.anything is unchecked (unknown-columns)
--> table mart.sales is spark_catalog.mart.sales
--> table crm.people is unchecked (unknown-schema)
--> error 1:15: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column, variable or parameter `s`.`nope` is visible here

-- An unknown schema ahead of the builtins could capture any call.
SET PATH = spark_catalog.utils, DEFAULT_PATH;
SELECT day FROM mart.sales GROUP BY day HAVING sum(amount) > 0;
--> table mart.sales is spark_catalog.mart.sales
--> function sum is unchecked (unknown-schema)

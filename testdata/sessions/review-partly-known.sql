-- A review knows only the schemas that something describes.
SELECT id, upper(name) FROM crm.people;
SELECT * FROM warehouse.raw.events;

-- A schema that reviewed SQL creates may hold more than that SQL shows.
CREATE SCHEMA mart;
CREATE TABLE mart.sales (amount INT);
SELECT amount FROM mart.sales;
SELECT * FROM mart.returns;

-- What is known is still checked, and CREATE supersedes.
CREATE TABLE mart.sales (amount INT, day DATE);
SELECT s.day, s.nope, p.anything FROM mart.sales s, crm.people p;

-- An unknown schema ahead of the builtins could capture any call.
SET PATH = spark_catalog.utils, DEFAULT_PATH;
SELECT day FROM mart.sales GROUP BY day HAVING sum(amount) > 0;

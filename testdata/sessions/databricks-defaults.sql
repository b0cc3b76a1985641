-- Temporary functions come before builtins, and there are more builtins.
SELECT current_path();
CREATE TEMPORARY FUNCTION upper(s STRING) RETURN s;
SELECT upper('a'), iff(true, 1, 2), ai_summarize('text');

USE CATALOG main;
USE SCHEMA shop;
CREATE TABLE orders (id INT);
SELECT id FROM main.shop.orders;
SELECT * FROM system.billing.usage;

-- A view keeps the path that it was created under.
CREATE SCHEMA eu;
CREATE SCHEMA us;
CREATE TABLE eu.rates (rate DOUBLE);
CREATE TABLE us.rates (rate DOUBLE);
SET PATH = spark_catalog.eu, system.builtin;
CREATE VIEW default.top_rate AS SELECT max(rate) AS rate FROM rates;
SHOW TBLPROPERTIES default.top_rate ('view.resolutionPath');

SET PATH = spark_catalog.us, system.builtin;
SELECT * FROM default.top_rate, rates;

-- Only the path is frozen, not what it found.
DROP TABLE eu.rates;
SELECT * FROM default.top_rate;

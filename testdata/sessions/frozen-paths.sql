-- A view keeps the path that it was created under.
CREATE SCHEMA eu;
CREATE SCHEMA us;
CREATE TABLE eu.rates (rate DOUBLE);
CREATE TABLE us.rates (rate DOUBLE);
SET PATH = spark_catalog.eu, system.builtin;
CREATE VIEW default.top_rate AS SELECT max(rate) AS rate FROM rates;
--> function max is system.builtin.max
--> table rates is spark_catalog.eu.rates
SHOW TBLPROPERTIES default.top_rate ('view.resolutionPath');
--> view default.top_rate is spark_catalog.default.top_rate
--> row view.resolutionPath | [["spark_catalog","eu"],["system","builtin"]]

SET PATH = spark_catalog.us, system.builtin;
SELECT * FROM default.top_rate, rates;
--> view default.top_rate is spark_catalog.default.top_rate
--> table rates is spark_catalog.eu.rates, via spark_catalog.default.top_rate
--> function max is system.builtin.max, via spark_catalog.default.top_rate
--> table rates is spark_catalog.us.rates

-- Only the path is frozen, not what it found.
DROP TABLE eu.rates;
--> table eu.rates is spark_catalog.eu.rates
SELECT * FROM default.top_rate;
--> view default.top_rate is spark_catalog.default.top_rate
--> function max is system.builtin.max, via spark_catalog.default.top_rate
--> error 1:15: [TABLE_OR_VIEW_NOT_FOUND] no table or view `rates` was found on the path spark_catalog.eu, system.builtin (in the body of spark_catalog.default.top_rate)
--> hint: it exists in spark_catalog.us, which is not on the path

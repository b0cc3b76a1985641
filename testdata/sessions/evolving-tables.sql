-- A write can add columns and fields: when it says so, or when its table's format was told to allow it.
CREATE TABLE events (id INT, device STRUCT<os: STRING>) USING delta;
INSERT INTO events BY NAME SELECT 1 AS id, 'web' AS channel;
INSERT WITH SCHEMA EVOLUTION INTO events BY NAME SELECT named_struct('os', 'ios', 'model', 'x') AS device;
SET spark.databricks.delta.schema.autoMerge.enabled = true;
MERGE INTO events USING (SELECT 1 AS id, 'web' AS channel) AS new ON events.id = new.id WHEN NOT MATCHED THEN INSERT *;
SELECT *, device.* FROM events;

CREATE TABLE visits (id INT) USING iceberg TBLPROPERTIES ('write.spark.accept-any-schema' = 'true');
INSERT INTO visits BY NAME SELECT 1 AS id, 'home' AS page;
SELECT * FROM visits;

-- An earlier version may have had other columns.
RESTORE TABLE events TO VERSION AS OF 1;
SELECT dropped_since FROM events;

-- A write can add columns and fields: when it says so, or when its table's format was told to allow it.
CREATE TABLE events (id INT, device STRUCT<os: STRING>) USING delta;
INSERT INTO events BY NAME SELECT 1 AS id, 'web' AS channel;
--> table events is spark_catalog.default.events
--> error 1:13: [INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS] `spark_catalog`.`default`.`events` has no column `channel`
INSERT WITH SCHEMA EVOLUTION INTO events BY NAME SELECT named_struct('os', 'ios', 'model', 'x') AS device;
--> table events is spark_catalog.default.events
--> function named_struct is system.builtin.named_struct
SET spark.databricks.delta.schema.autoMerge.enabled = true;
--> row spark.databricks.delta.schema.autoMerge.enabled | true
MERGE INTO events USING (SELECT 1 AS id, 'web' AS channel) AS new ON events.id = new.id WHEN NOT MATCHED THEN INSERT *;
--> table events is spark_catalog.default.events
SELECT channel, device.model FROM events;
--> table events is spark_catalog.default.events

CREATE TABLE visits (id INT) USING iceberg TBLPROPERTIES ('write.spark.accept-any-schema' = 'true');
INSERT INTO visits BY NAME SELECT 1 AS id, 'home' AS page;
--> table visits is spark_catalog.default.visits
SELECT page FROM visits;
--> table visits is spark_catalog.default.visits

-- An earlier version may have had other columns.
RESTORE TABLE events TO VERSION AS OF 1;
--> table events is spark_catalog.default.events
SELECT dropped_since FROM events;
--> column dropped_since is unchecked (unknown-columns)
--> table events is spark_catalog.default.events

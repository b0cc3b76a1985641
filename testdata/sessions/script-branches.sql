-- What follows a branch has to hold whether or not the branch ran.
CREATE TABLE staging (id INT);
BEGIN IF rand() > 0.5 THEN DROP TABLE staging; END IF; CREATE TABLE staging (id INT, day DATE); END;
--> function rand is system.builtin.rand
--> table staging is spark_catalog.default.staging
SELECT day FROM staging;
--> table staging is spark_catalog.default.staging

BEGIN
  IF rand() > 0.5 THEN CREATE TEMP VIEW picked AS SELECT 1 AS a; ELSE CREATE TEMP VIEW picked AS SELECT 1 AS b; END IF;
END;
--> function rand is system.builtin.rand
SELECT a, b FROM picked;
--> column a is unchecked (unknown-columns)
--> column b is unchecked (unknown-columns)
--> view picked is system.session.picked

CREATE SCHEMA archive;
BEGIN IF rand() > 0.5 THEN USE archive; END IF; SELECT id FROM staging; END;
--> function rand is system.builtin.rand
--> schema archive is spark_catalog.archive
--> column id is unchecked (unknown-columns)
--> table staging is unchecked (dynamic-name)

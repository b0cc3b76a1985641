-- What follows a branch has to hold whether or not the branch ran.
CREATE TABLE staging (id INT);
BEGIN IF rand() > 0.5 THEN DROP TABLE staging; END IF; CREATE TABLE staging (id INT, day DATE); END;
SELECT * FROM staging;

BEGIN
  IF rand() > 0.5 THEN CREATE TEMP VIEW picked AS SELECT 1 AS a; ELSE CREATE TEMP VIEW picked AS SELECT 1 AS b; END IF;
END;
SELECT a, b FROM picked;

CREATE SCHEMA archive;
BEGIN IF rand() > 0.5 THEN USE archive; END IF; SELECT id FROM staging; END;

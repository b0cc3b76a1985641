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
--> table (a body that is not known) is unchecked (unknown-body), via system.session.picked

CREATE SCHEMA archive;
BEGIN IF rand() > 0.5 THEN USE archive; END IF; SELECT id FROM staging; END;
--> function rand is system.builtin.rand
--> schema archive is spark_catalog.archive
--> table staging is unchecked (undecided)

-- A branch does not see what another makes, and a name is bound again once every route agrees on it.
USE default;
--> schema default is spark_catalog.default
CREATE TABLE archive.staging (id INT);
BEGIN IF rand() > 0.5 THEN CREATE TEMP VIEW staging AS SELECT 1 AS id; ELSE SELECT id FROM staging; END IF; END;
--> function rand is system.builtin.rand
--> table staging is spark_catalog.default.staging
SELECT id FROM staging;
--> column id is unchecked (unknown-columns)
--> table staging is unchecked (undecided)
CREATE TEMP VIEW staging AS SELECT 2 AS id;
SELECT id FROM staging;
--> view staging is system.session.staging
BEGIN CASE WHEN rand() > 0.5 THEN DROP VIEW staging; ELSE DROP VIEW staging; END CASE; SELECT id FROM staging; END;
--> function rand is system.builtin.rand
--> view staging is system.session.staging
--> view staging is system.session.staging
--> table staging is spark_catalog.default.staging

-- The only object that a name can mean still has its columns checked.
BEGIN IF rand() > 0.5 THEN CREATE TABLE spare (id INT); END IF; END;
--> function rand is system.builtin.rand
SELECT di FROM spare;
--> table spare is unchecked (undecided)
--> error 1:8: [UNRESOLVED_COLUMN.WITH_SUGGESTION] no column, variable or parameter `di` is visible here
--> hint: did you mean id?
BEGIN IF rand() > 0.5 THEN CREATE TABLE other (id INT); ELSE SELECT id FROM other; END IF; END;
--> function rand is system.builtin.rand
--> column id is unchecked (unknown-columns)
--> error 1:77: [TABLE_OR_VIEW_NOT_FOUND] no table or view `other` was found on the path system.builtin, system.session, spark_catalog.default

-- A later round of a loop sees what an earlier one left.
BEGIN WHILE rand() > 0.5 DO SELECT id FROM staging; CREATE OR REPLACE TEMP VIEW staging AS SELECT 1 AS id; END WHILE; END;
--> function rand is system.builtin.rand
--> column id is unchecked (unknown-columns)
--> table staging is unchecked (undecided)
CREATE OR REPLACE TEMP VIEW staging AS SELECT 1 AS id;
DROP VIEW staging;
--> view staging is system.session.staging

-- LEAVE passes over the rest of its own block alone.
BEGIN a: BEGIN b: LOOP LEAVE b; END LOOP; CREATE TEMP VIEW sure AS SELECT 1; IF rand() > 0.5 THEN LEAVE a; END IF; CREATE TEMP VIEW unsure AS SELECT 1; END; END;
--> function rand is system.builtin.rand
SELECT 1 FROM sure, unsure;
--> view sure is system.session.sure
--> view unsure is unchecked (undecided)

-- A handler can run at any statement, and that statement has then failed.
BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1 FROM early; CREATE TEMP VIEW early AS SELECT 1; SELECT 2 FROM early; END;
--> view early is unchecked (undecided)
--> view early is system.session.early
SELECT 1 FROM early;
--> view early is unchecked (undecided)
BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SELECT 1; CREATE TEMP VIEW tried AS SELECT 1; SELECT 2 FROM tried; END;
--> view tried is unchecked (undecided)
BEGIN DECLARE CONTINUE HANDLER FOR NOT FOUND SELECT 1; CREATE TEMP VIEW made AS SELECT 1; SELECT 2 FROM made; END;
--> view made is system.session.made

-- Functions, variables and schemas follow the same rule.
CREATE FUNCTION tax(a INT) RETURNS INT RETURN a;
--> parameter a
BEGIN IF rand() > 0.5 THEN CREATE TEMPORARY FUNCTION tax(a INT) RETURNS INT RETURN 0; EXECUTE IMMEDIATE 'DECLARE rate INT'; END IF; END;
--> function rand is system.builtin.rand
SELECT tax(rate);
--> function tax is unchecked (undecided)
--> variable rate is unchecked (undecided)
BEGIN IF rand() > 0.5 THEN DROP SCHEMA archive CASCADE; END IF; SELECT id FROM archive.staging; END;
--> function rand is system.builtin.rand
--> schema archive is spark_catalog.archive
--> table archive.staging is unchecked (undecided)

-- What all the paths agree on stays bound.
BEGIN IF rand() > 0.5 THEN EXECUTE IMMEDIATE 'SET PATH = spark_catalog.archive, DEFAULT_PATH'; END IF; END;
--> function rand is system.builtin.rand
SELECT abs(id) FROM staging;
--> function abs is system.builtin.abs
--> column id is unchecked (unknown-columns)
--> table staging is unchecked (undecided)

-- What Spark recognises only to refuse, one statement a line.
START TRANSACTION
ALTER TABLE t TOUCH

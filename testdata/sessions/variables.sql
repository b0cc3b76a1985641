-- A variable that is not set leaves only the names that it touches unchecked.
CREATE TABLE orders (id INT, total DOUBLE);
SELECT o.id, x.anything FROM orders o JOIN ${area}.extras x ON o.nope = x.id;
SELECT id FROM (SELECT ${columns} FROM orders);
SELECT id FROM orders WHERE id > 0 ${and_more};
SELECT id FROM orders ${join} WHERE other > 0;
${verb} orders ${rest} (;

-- Once it is set, the name is checked.
SET area=default;
SELECT id FROM ${area}.orders;
SELECT id FROM ${hivevar:area}.extras;

-- A computed name is followed as far as it is constant.
DECLARE name = 'ORDERS';
SELECT id FROM IDENTIFIER(current_schema() || '.' || lower(name));
SET VAR name = (SELECT max(string(id)) FROM orders);
SELECT id FROM IDENTIFIER(name);

-- A variable may also stand for a query, a list of columns or assignments.
CREATE TEMP VIEW picked AS ${query};
CREATE TABLE staged (${schema}) USING ${format};
UPDATE staged SET ${changes} WHERE id IN (SELECT id FROM picked);

USE sales;

CREATE OR REPLACE VIEW invoices AS
SELECT id, total, tax(total) AS tax FROM orders;

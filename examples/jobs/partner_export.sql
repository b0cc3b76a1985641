USE sales;

-- Partners must not see addresses.
SELECT c.id, mask(c.email) AS email, count(*) AS orders
FROM customers c JOIN orders o ON o.customer_id = c.id
GROUP BY c.id, c.email;

USE sales;

SELECT utils.fiscal_year(day) AS year, sum(tax(total)) AS tax_due
FROM orders
GROUP BY year;

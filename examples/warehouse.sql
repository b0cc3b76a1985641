-- What is deployed today.

CREATE SCHEMA sales;
CREATE TABLE sales.customers (id BIGINT, name STRING, email STRING) USING parquet;
CREATE TABLE sales.orders (id BIGINT, customer_id BIGINT, day DATE, total DECIMAL(10, 2)) USING parquet;

CREATE FUNCTION sales.tax(amount DECIMAL(10, 2)) RETURNS DECIMAL(10, 2)
COMMENT 'The tax that is due on an amount'
RETURN amount * 0.2;

-- Shared helpers, which everyone would like to call by their bare names.
CREATE SCHEMA utils;

CREATE FUNCTION utils.fiscal_year(day DATE) RETURNS INT
RETURN year(add_months(day, 6));

CREATE FUNCTION utils.tax(amount DECIMAL(10, 2)) RETURNS DECIMAL(10, 2)
COMMENT 'An amount with its tax added'
RETURN amount * 1.2;

CREATE FUNCTION utils.mask(text STRING) RETURNS STRING
COMMENT 'Hides all but the first five characters'
RETURN left(text, 5) || '...';

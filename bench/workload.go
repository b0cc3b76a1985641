//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// workload is a schema and the queries over it.
type workload struct {
	creates, queries []string
}

// readWorkload takes the statements that Spark accepts, as the peers do.
func readWorkload(name string) (workload, error) {
	file, err := os.Open(name)
	if err != nil {
		return workload{}, err
	}
	defer file.Close()
	var w workload
	for decoder := json.NewDecoder(file); decoder.More(); {
		var recorded struct {
			SQL   string
			Error json.RawMessage
		}
		switch err := decoder.Decode(&recorded); {
		case err != nil:
			return workload{}, fmt.Errorf("%s: %w", name, err)
		case recorded.Error != nil:
		case strings.HasPrefix(recorded.SQL, "CREATE"):
			w.creates = append(w.creates, recorded.SQL)
		default:
			w.queries = append(w.queries, recorded.SQL)
		}
	}
	return w, nil
}

// query goes round the queries, and never returns the same text twice.
func (w workload) query(i int) string {
	return fmt.Sprintf("%s\n-- %d", w.queries[i%len(w.queries)], i)
}

func script(statements ...string) func(io.Writer) {
	return func(w io.Writer) {
		for _, sql := range statements {
			fmt.Fprintf(w, "%s\n;\n", sql)
		}
	}
}

// spread fills a template n times with numbers below size, which it visits in a scattered order.
func spread(template string, n, size int) []string {
	const prime = 7919
	statements := make([]string, n)
	for i := range statements {
		statements[i] = fmt.Sprintf(template, i*prime%size)
	}
	return statements
}

// queryLog writes n lines. Errors in writing are left for the buffer's flush to report.
func queryLog(n int, statement func(i int) string) func(io.Writer) {
	type line struct {
		ID   int    `json:"id"`
		User string `json:"user"`
		SQL  string `json:"sql"`
	}
	return func(w io.Writer) {
		encoder := json.NewEncoder(w)
		for i := range n {
			_ = encoder.Encode(line{i, fmt.Sprint("user", i%500), statement(i)})
		}
	}
}

// shortQuery is typical of a dashboard's log: one in five has a join. No two are the
// same text, and one in a hundred reads the table that diff's new path rebinds.
func shortQuery(i int) string {
	templates := []string{
		"SELECT i_item_id, upper(i_brand) FROM item WHERE i_item_sk = %d",
		"SELECT d_year, sum(ss_net_paid) AS paid FROM store_sales JOIN date_dim ON ss_sold_date_sk = d_date_sk " +
			"WHERE ss_customer_sk = %d GROUP BY d_year ORDER BY paid DESC",
		"WITH best AS (SELECT c_customer_sk, c_last_name FROM customer WHERE c_birth_year > %d) " +
			"SELECT c_last_name, count(*) FROM best b JOIN web_sales w ON w.ws_bill_customer_sk = b.c_customer_sk GROUP BY 1",
	}
	if i%100 == 0 {
		return fmt.Sprintf("SELECT r_reason_desc FROM reason WHERE r_reason_sk = %d", i)
	}
	return fmt.Sprintf(templates[max(i%10-7, 0)], i)
}

// audits returns check and diff, but for their input.
func (b *bench) audits() []command {
	schema := b.write("audits.sql", script(append([]string{
		"CREATE SCHEMA utils",
		"CREATE TABLE utils.reason (r_reason_sk INT, r_reason_id STRING, r_reason_desc STRING) USING parquet",
	}, b.tpcds.creates...)...))
	diff := b.sqlpath("diff", "-i", schema, "--to-path", "spark_catalog.utils, DEFAULT_PATH")
	diff.status = 1
	return []command{b.sqlpath("check", "-i", schema), diff}
}

// firstQuery returns a log of the schema and one query.
func (b *bench) firstQuery() string {
	statements := append(slices.Clone(b.tpcds.creates), b.tpcds.queries[0])
	return b.write("first.jsonl", queryLog(len(statements), func(i int) string { return statements[i] }))
}

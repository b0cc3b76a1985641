package shell

import (
	"context"
	"fmt"

	"sqlpath.example/sqlpath.git/examples"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

// demo loads the example warehouse as one step, or not at all.
func (c *call) demo(ctx context.Context) error {
	script := examples.Warehouse + "\nUSE sales;"
	loaded := c.Session.Clone()
	for _, span := range parser.Split(script) {
		if _, err := loaded.Exec(ctx, script[span.Start:span.End]); err != nil {
			c.say("The example warehouse does not fit this session, which is unchanged.")
			return fmt.Errorf("the example warehouse: %w", err)
		}
	}
	c.past.push(step{shown: c.given.Text, before: c.Session.Clone(), effects: resolve.Effects{ChangesSession: true}})
	c.Session.Restore(loaded)
	c.say("Loaded the schemas sales and utils, in this session only; sales is now current.",
		`Try \dt, \d orders, \why tax, or SELECT tax(total) FROM orders; and then`,
		`\try SET PATH = spark_catalog.utils, DEFAULT_PATH`)
	return nil
}

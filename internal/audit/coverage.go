package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/resolve"
)

// Coverage says how much an audit read, and how much of that it could not judge.
type Coverage struct {
	Files int `json:"files"`
	Logs  int `json:"logs,omitempty"`
	// Skipped counts files that hold no SQL yet, such as templates. They are not among Files.
	Skipped    int `json:"skipped"`
	Unreadable int `json:"unreadable,omitempty"`
	Statements int `json:"statements"`
	// Unanswered counts the statements for which a catalog could not be asked.
	Unanswered int `json:"unanswered,omitempty"`
	// Names counts references to tables, views, functions, procedures and variables.
	Names            int `json:"names"`
	Unchecked        int `json:"unchecked"`
	Columns          int `json:"columns"`
	UncheckedColumns int `json:"unchecked_columns"`
	// Gaps is filled by Close.
	Gaps []Gap `json:"gaps,omitempty"`

	gaps map[gapKey]int
}

// Gap is one cause of unchecked names, and what would close it.
type Gap struct {
	Reason resolve.Reason `json:"reason"`
	// Schema is the one that nothing describes, if there is one.
	Schema string `json:"schema,omitempty"`
	Names  int    `json:"names"`
	Remedy string `json:"remedy"`
}

type gapKey struct {
	reason resolve.Reason
	schema string
}

// maxGaps keeps a log that names ever more schemas from growing the tally.
const maxGaps = 1000

// Count adds a statement.
func (c *Coverage) Count(result *resolve.Result) {
	c.Statements++
	if Unanswered(result) != nil {
		c.Unanswered++
	}
	for i := range result.Bindings {
		b := &result.Bindings[i]
		total, unchecked := &c.Names, &c.Unchecked
		switch b.Kind {
		case resolve.CTE, resolve.Parameter, resolve.File:
			continue
		case resolve.Column:
			total, unchecked = &c.Columns, &c.UncheckedColumns
		}
		if *total++; b.Status != resolve.Unchecked {
			continue
		}
		if *unchecked++; b.Kind != resolve.Column {
			c.addGap(gapKey{b.Unchecked, UnknownPlace(b)}, 1)
		}
	}
}

func (c *Coverage) addGap(key gapKey, n int) {
	if c.gaps == nil {
		c.gaps = map[gapKey]int{}
	}
	inSchema := key.reason == resolve.UnknownSchema || key.reason == resolve.UnknownCatalog
	if _, listed := c.gaps[key]; !inSchema || !listed && len(c.gaps) >= maxGaps {
		key.schema = ""
	}
	c.gaps[key] += n
}

// CountFile adds a file, and reports whether it could be read.
func (c *Coverage) CountFile(file *File) bool {
	switch {
	case file.Err != nil:
		c.Unreadable++
	case file.Source.Skipped:
		c.Skipped++
	default:
		c.Files++
	}
	return file.Err == nil
}

// Add adds another tally.
func (c *Coverage) Add(other *Coverage) {
	c.Files += other.Files
	c.Skipped += other.Skipped
	c.Unreadable += other.Unreadable
	c.Statements += other.Statements
	c.Unanswered += other.Unanswered
	c.Names += other.Names
	c.Unchecked += other.Unchecked
	c.Columns += other.Columns
	c.UncheckedColumns += other.UncheckedColumns
	for _, key := range slices.SortedFunc(maps.Keys(other.gaps), gapKey.compare) {
		c.addGap(key, other.gaps[key])
	}
}

func (k gapKey) compare(other gapKey) int {
	return cmp.Or(cmp.Compare(k.reason, other.reason), cmp.Compare(k.schema, other.schema))
}

// Close counts the logs and lists the gaps, the widest first.
func (c *Coverage) Close(units []*Unit) {
	for _, unit := range units {
		if unit.Log != "" {
			c.Logs++
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(c.gaps), gapKey.compare) {
		c.Gaps = append(c.Gaps, Gap{key.reason, key.schema, c.gaps[key], Remedy(key.reason)})
	}
	slices.SortStableFunc(c.Gaps, func(a, b Gap) int { return b.Names - a.Names })
}

// Failure says why the audit is incomplete through no fault of the SQL, or is nil.
func (c *Coverage) Failure() error {
	switch {
	case c.Unanswered > 0:
		return fmt.Errorf("no answer for %s, because a catalog could not be asked", report.Count(c.Unanswered, "statement"))
	case c.Unreadable > 0:
		return fmt.Errorf("%s could not be read", report.Count(c.Unreadable, "file"))
	}
	return nil
}

// Remedy says what would let a name be checked.
func Remedy(reason resolve.Reason) string {
	switch reason {
	case resolve.UnknownSchema:
		return "describe the schema with -i DDL.sql or --snapshot, or connect its catalog with --properties-file"
	case resolve.UnknownCatalog:
		return "connect the catalog with --properties-file or --conf spark.sql.catalog.NAME=..., or give a --snapshot of it"
	case resolve.NotCreated:
		return "check the file that creates it too, or describe what is deployed with -i DDL.sql or --snapshot"
	case resolve.DynamicName:
		return "give each ${variable} a value with -d key=value; parameters and computed names cannot be checked"
	case resolve.OutsideSQL:
		return "give the code that makes it a literal name, or create it in SQL"
	default:
		return "describe the relation's columns with -i DDL.sql or --snapshot"
	}
}

// Extent returns what was read, such as "12 statements in 3 files".
func (c *Coverage) Extent() string {
	inputs := report.Count(c.Files, "file")
	if c.Logs > 0 && c.Files == 0 {
		inputs = report.Count(c.Logs, "log")
	} else if c.Logs > 0 {
		inputs += " and " + report.Count(c.Logs, "log")
	}
	return report.Count(c.Statements, "statement") + " in " + inputs
}

// schemasShown is how many schemas the text names for one reason.
const schemasShown = 5

// Print writes what was left unchecked, and what would close that.
func (c *Coverage) Print(p *report.Printer) {
	if c.Skipped > 0 {
		p.Line(p.Paint(report.Yellow, "Skipped:"), " ", report.Count(c.Skipped, "file"), " of templates; audit the SQL that they render to.")
	}
	if c.Unchecked+c.UncheckedColumns == 0 {
		return
	}
	p.Line(p.Paint(report.Yellow, "Unchecked:"), " ", share(c.Unchecked, c.Names, "name"), " and ", share(c.UncheckedColumns, c.Columns, "column"), ".")
	if c.Unchecked == 0 {
		p.Line("  to close: ", Remedy(resolve.UnknownColumns))
	}
	for gaps := slices.Clone(c.Gaps); len(gaps) > 0; {
		reason, names := gaps[0].Reason, 0
		var schemas []string
		gaps = slices.DeleteFunc(gaps, func(g Gap) bool {
			if g.Reason == reason {
				names += g.Names
				if g.Schema != "" {
					schemas = append(schemas, g.Schema)
				}
			}
			return g.Reason == reason
		})
		where := ""
		if len(schemas) > 0 {
			where = " (" + Some(schemas, schemasShown) + ")"
		}
		p.Line("  ", report.Count(names, "name"), ": ", p.Paint(report.Plain, report.Why(reason)+where))
		p.Line("    to close: ", Remedy(reason))
	}
}

func share(part, whole int, noun string) string {
	if part == 0 {
		return "0 of " + report.Count(whole, noun)
	}
	return fmt.Sprintf("%d of %s (%.0f%%)", part, report.Count(whole, noun), max(1, 100*float64(part)/float64(whole)))
}

// Commonest returns the keys of a count, the most frequent first.
func Commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// Some lists the first few items, and counts the rest.
func Some(items []string, few int) string {
	if len(items) <= few {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:few], ", "), len(items)-few)
}

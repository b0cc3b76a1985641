package report

import (
	"cmp"
	"slices"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

// lineageRecord is the JSON form of a column's lineage.
type lineageRecord struct {
	Name    string         `json:"name"`
	Target  string         `json:"target,omitempty"`
	Sources []sourceRecord `json:"sources"`
	Origins []sourceRecord `json:"origins"`
	Partial bool           `json:"partial,omitempty"`
}

type sourceRecord struct {
	Column string `json:"column"`
}

func lineageRecords(columns []resolve.ColumnLineage) (records []lineageRecord) {
	for _, c := range columns {
		records = append(records, lineageRecord{c.Name, c.Target.String(), sourceRecords(c.Sources), sourceRecords(c.Origins), c.Partial})
	}
	return records
}

func sourceRecords(sources []resolve.Source) []sourceRecord {
	records := make([]sourceRecord, len(sources))
	for i, source := range sources {
		records[i].Column = source.Column.String()
	}
	return records
}

// lineage writes what each column is made of, with its origins where they are not its sources.
func (p *Printer) lineage(columns []resolve.ColumnLineage) {
	const shown = 10
	rows := make([][]Cell, len(columns))
	for i, c := range columns {
		name, sources, origins := c.Name, phrase.Sources(c.Sources), phrase.Sources(c.Origins)
		if c.Target != nil {
			name = c.Target.String()
		}
		made := cmp.Or(phrase.Some(sources, shown), "no known column")
		if len(origins) > 0 && !slices.Equal(sources, origins) {
			made += " <- " + phrase.Some(origins, shown)
		}
		if c.Partial {
			made += " (partial)"
		}
		rows[i] = []Cell{{Plain, phrase.Clip(name, maxName)}, {Dim, "<-"}, {Plain, made}}
	}
	p.Line("  ", p.Paint(Dim, "columns:"))
	p.Grid("    ", rows)
}

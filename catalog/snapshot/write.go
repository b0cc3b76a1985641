package snapshot

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/internal/remote/wire"
)

// Options tune [Write]. A zero field keeps its default.
type Options struct {
	_ struct{}
	// Parallel is how many calls are made at once. Default 8.
	Parallel int
	// Progress is called after each object, from any goroutine.
	Progress func()
	// Keep is an earlier snapshot. Those of its catalogs that are not fetched are carried over.
	Keep *Snapshot
}

// Write fetches all that the catalogs hold, and only if that succeeds writes it
// to w, without secrets. The same contents always give the same bytes.
func Write(ctx context.Context, w io.Writer, catalogs []Catalog, options Options) error {
	records, err := recordsOf(options.Keep)
	if err != nil {
		return err
	}
	for _, c := range catalogs {
		if records[c.Name], err = fetch(ctx, c, options); err != nil {
			return fmt.Errorf("catalog %s: %w", c.Name, err)
		}
	}
	lines := [][]byte{encode(header{formatName, formatVersion})}
	for _, name := range slices.Sorted(maps.Keys(records)) {
		lines = append(lines, records[name]...)
	}
	text := append(bytes.Join(lines, []byte("\n")), "\n{\"end\":true}\n"...)
	// A source that contradicts its traits can give what no reader would take.
	if _, err := Parse("what was fetched", text); err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

// recordsOf returns the records of a snapshot, which may be nil, by catalog.
// Each object is decoded and written anew, which finds damage and drops secrets.
func recordsOf(s *Snapshot) (map[string][][]byte, error) {
	byCatalog := map[string][][]byte{}
	if s == nil {
		return byCatalog, nil
	}
	for _, c := range s.catalogs {
		records := [][]byte{encode(c.about)}
		for _, n := range c.notes {
			records = append(records, encode(n))
		}
		for _, r := range c.objects {
			object, err := r.decode(c.file)
			if err != nil {
				return nil, err
			}
			records = append(records, layOut(wire.FromObject(object)))
		}
		byCatalog[c.about.Catalog] = records
	}
	return byCatalog, nil
}

// layOut writes an object with its kind and name on the first line, and a line for each column and each other field.
func layOut(o *wire.Object) []byte {
	text := fmt.Appendf(nil, `{"kind":%s,"name":%s`, encode(o.Kind), encode(o.Name))
	field := func(name string, present bool, value []byte) {
		if present {
			text = fmt.Appendf(text, ",\n %q:%s", name, value)
		}
	}
	columns := make([][]byte, len(o.Columns))
	for i, column := range o.Columns {
		columns[i] = append([]byte("\n  "), encode(column)...)
	}
	field("provider", o.Provider != "", encode(o.Provider))
	field("columns", o.Columns != nil, fmt.Appendf(nil, "[%s\n ]", bytes.Join(columns, []byte(","))))
	field("partition_columns", len(o.PartitionColumns) > 0, encode(o.PartitionColumns))
	field("signature", o.Signature != nil, encode(o.Signature))
	field("body", o.Body != nil, encode(o.Body))
	field("properties", o.Properties != nil, encode(o.Properties))
	return append(text, '}')
}

// encode leaves the "<" and ">" of SQL readable.
func encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode
	return bytes.TrimSpace(text.Bytes())
}

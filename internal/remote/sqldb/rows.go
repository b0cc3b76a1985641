package sqldb

import (
	"fmt"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
)

const maxPrecision = 38

// Rows are the result of a statement, as text.
type Rows [][]string

// Add appends a row, if the budget pays for it.
func (r *Rows) Add(b *budget.Budget, row []string) error {
	*r = append(*r, row)
	return b.SpendRow(len(row))
}

// Checked returns the rows if each has at least width cells.
func Checked(rows Rows, width int) (Rows, error) {
	if slices.ContainsFunc(rows, func(row []string) bool { return len(row) < width }) {
		return nil, fmt.Errorf("the server answered with fewer than the %d columns that were asked for", width)
	}
	return rows, nil
}

// Names returns the first cell of each row.
func (r Rows) Names() []string {
	names := make([]string, len(r))
	for i, row := range r {
		names[i] = row[0]
	}
	return names
}

// Entries reads rows of a name and a [catalog.Kind].
func (r Rows) Entries() []catalog.Entry {
	entries := make([]catalog.Entry, len(r))
	for i, row := range r {
		entries[i] = catalog.Entry{Name: row[0], Kind: catalog.Kind(row[1])}
	}
	return entries
}

// Decimal narrows a server's decimal type as Spark does: the fraction yields first.
func Decimal(precision, scale int) *catalog.Type {
	if scale < 0 {
		precision, scale = precision-scale, 0
	}
	precision = max(precision, scale)
	if excess := precision - maxPrecision; excess > 0 {
		precision, scale = maxPrecision, max(scale-excess, 0)
	}
	return catalog.DecimalType(precision, scale)
}

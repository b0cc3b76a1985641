package report

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/phrase"
)

const (
	// maxPadding keeps one very wide cell from widening every other row.
	maxPadding = 100
	maxCell    = 64 << 10
)

// Cell is a piece of text in a style.
type Cell struct {
	Style Style
	Text  string
}

// Grid writes rows in aligned columns, each line after indent.
func (p *Printer) Grid(indent string, rows [][]Cell) {
	widths := measure(rows)
	for _, row := range rows {
		p.gridLine(indent, row, widths)
	}
}

func measure(rows [][]Cell) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := Width(cell.Text); width <= maxPadding {
				widths[i] = max(widths[i], width)
			}
		}
	}
	return widths
}

func (p *Printer) gridLine(indent string, row []Cell, widths []int) {
	var line strings.Builder
	owed := 0 // padding is written only before more text, so that no line ends in spaces
	for i, cell := range row {
		if cell.Text != "" {
			line.WriteString(spaces(owed))
			line.WriteString(p.Paint(cell.Style, cell.Text))
			owed = 0
		}
		owed += max(widths[i]-Width(cell.Text), 0) + 2
	}
	if line.Len() == 0 {
		indent = ""
	}
	p.Line(indent, line.String())
}

// Table writes rows under a ruled heading. A nil cell is NULL.
func (p *Printer) Table(indent string, columns []string, rows [][]*string) {
	heading, rule := make([]Cell, len(columns)), make([]Cell, len(columns))
	for i, name := range columns {
		heading[i] = Cell{Bold, phrase.Clip(name, maxName)}
	}
	grid := [][]Cell{heading, rule}
	for _, row := range rows {
		grid = append(grid, tableLines(row)...)
	}
	widths := measure(grid)
	for i := range rule {
		rule[i] = Cell{Dim, strings.Repeat("-", widths[i])}
	}
	for _, row := range grid {
		if len(row) > 0 {
			p.gridLine(indent, row, widths)
		}
	}
}

// tableLines spreads a row over as many lines as its tallest cell has.
func tableLines(row []*string) [][]Cell {
	lines := [][]Cell{make([]Cell, len(row))}
	for column, value := range row {
		if value == nil {
			lines[0][column] = Cell{Dim, "NULL"}
			continue
		}
		for i, text := range strings.Split(strings.TrimSuffix(phrase.Clip(*value, maxCell), "\n"), "\n") {
			if i == len(lines) {
				lines = append(lines, make([]Cell, len(row)))
			}
			lines[i][column] = Cell{Plain, untab(strings.TrimRight(text, " \r"))}
		}
	}
	return lines
}

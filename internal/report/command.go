package report

import (
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// Command is one of the shell's backslash commands, and where it was given. Its Text holds no secret.
type Command struct {
	diag.Place
	Text string
}

// Answer is what a command has to say. Its parts are written in this order.
type Answer struct {
	Title string
	// Bindings are explained in full.
	Bindings []*resolve.Binding
	Columns  []string
	Rows     [][]string
	Layout   Layout
	// PathOrigin is set for rows that are the entries of the path.
	PathOrigin resolve.PathOrigin
	Notes      []string
}

// Layout is how rows are written in text.
type Layout int

// The layouts.
const (
	Headed   Layout = iota // under the names of their columns
	Numbered               // in order, with a remark after each
	Defining               // each a term and what it means
)

type commandRecord struct {
	Type string `json:"type"`
	diag.Place
	Command    string          `json:"command"`
	Title      string          `json:"title,omitempty"`
	Bindings   []bindingRecord `json:"bindings,omitempty"`
	Columns    []string        `json:"columns,omitempty"`
	Rows       [][]string      `json:"rows,omitempty"`
	PathOrigin originRecord    `json:"path_origin,omitzero"`
	Notes      []string        `json:"notes,omitempty"`
}

// Begin says that a command is about to run.
func (o *Run) Begin(c Command) {
	if o.format != JSON && !o.Echoed {
		o.stdout.Heading(c.Place, c.Text)
		o.keepInStep()
	}
}

// Answer writes one of a command's answers.
func (o *Run) Answer(c Command, a Answer) {
	if o.format == JSON {
		o.record(commandRecordOf(c, a))
	} else {
		o.stdout.answer(a)
	}
	o.keepInStep()
}

func commandRecordOf(c Command, a Answer) commandRecord {
	record := commandRecord{
		Type: "command", Place: c.Place, Command: c.Text,
		Title: a.Title, Columns: a.Columns, Rows: a.Rows, PathOrigin: originRecordOf(a.PathOrigin), Notes: a.Notes,
	}
	nowhere := &workspace.Statement{Locate: func(int) diag.Position { return diag.Position{} }}
	for _, b := range a.Bindings {
		binding := bindingRecordOf(nowhere, b, true)
		binding.Parts = nil
		record.Bindings = append(record.Bindings, binding)
	}
	return record
}

func (p *Printer) answer(a Answer) {
	if a.Title != "" {
		p.Line("  ", p.Paint(Bold, phrase.Clip(a.Title, maxMessage)))
	}
	p.Bindings(a.Bindings, true)
	switch {
	case len(a.Rows) == 0:
	case a.Layout == Headed:
		p.Table("  ", a.Columns, pointersTo(a.Rows))
	default:
		p.Grid("  ", a.cells())
	}
	if a.PathOrigin.Source != "" {
		p.labelled("  ", "path", originText(a.PathOrigin))
	}
	for _, note := range a.Notes {
		for line := range strings.Lines(phrase.Clip(note, maxCell)) {
			p.Line("  ", p.Paint(Plain, untab(strings.TrimRight(line, "\r\n"))))
		}
	}
}

func pointersTo(rows [][]string) [][]*string {
	pointers := make([][]*string, len(rows))
	for i, row := range rows {
		for j := range row {
			pointers[i] = append(pointers[i], &row[j])
		}
	}
	return pointers
}

// cells lays out rows of two columns.
func (a Answer) cells() [][]Cell {
	cells := make([][]Cell, len(a.Rows))
	for i, row := range a.Rows {
		cells[i] = []Cell{{Bold, row[0]}, {Plain, row[1]}}
		if a.Layout == Numbered {
			cells[i] = []Cell{{Dim, strconv.Itoa(i+1) + "."}, {Plain, row[0]}, {Yellow, parenthesized(row[1])}}
		}
	}
	return cells
}

func parenthesized(remark string) string {
	if remark == "" {
		return ""
	}
	return "(" + remark + ")"
}

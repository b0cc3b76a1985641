package report

import (
	"cmp"
	"fmt"
	"strings"

	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/inventory"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/registry"
)

// Warning prints a doubt about the catalogs or the registry.
func (p *Printer) Warning(err error) {
	p.Line(p.Paint(Yellow, "warning:"), " ", p.Paint(Plain, err.Error()))
}

type catalogRecord struct {
	Type      string         `json:"type"`
	Name      string         `json:"name"`
	Connector string         `json:"connector"`
	Origin    connect.Origin `json:"origin"`
	Address   string         `json:"address,omitempty"`
	Comment   string         `json:"comment,omitempty"`
	Problem   string         `json:"problem,omitempty"`
}

// Catalogs writes what "catalog list" found.
func (o *Output) Catalogs(entries []connect.Entry) error {
	rows := [][]Cell{styled(Bold, "NAME", "TYPE", "ORIGIN", "ADDRESS", "NOTE")}
	for _, entry := range entries {
		r := catalogRecord{"catalog", entry.Name, entry.Type, entry.Origin, entry.Address, entry.Comment, ""}
		if entry.Problem != nil {
			r.Problem = entry.Problem.Error()
		}
		rows = append(rows, styled(Plain, r.Name, r.Connector, string(r.Origin), r.Address, cmp.Or(r.Problem, r.Comment)))
		if o.format == JSON {
			o.record(r)
		}
	}
	if o.format == Text {
		o.stdout.Grid("", rows)
	}
	return o.flush()
}

func styled(style Style, texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i] = Cell{Style: style, Text: text}
	}
	return row
}

// oneRecord writes a command's whole output: a record, or lines of text.
func (o *Output) oneRecord(record any, lines ...string) error {
	if o.format == JSON {
		o.record(record)
		return o.flush()
	}
	for _, line := range lines {
		o.stdout.Line(phrase.Escape(line))
	}
	return o.flush()
}

// Snapshot writes what "catalog snapshot" saved.
func (o *Output) Snapshot(s inventory.Saved) error {
	lines := []string{"saved " + phrase.Count(s.Objects, "object") + " of " + phrase.Count(s.Catalogs, "catalog") + " in " + s.File}
	if s.Kept != nil {
		lines = append(lines, "kept, and not refreshed: "+strings.Join(s.Kept, ", "))
	}
	return o.oneRecord(struct {
		Type string `json:"type"`
		inventory.Saved
	}{"snapshot", s}, lines...)
}

// EntryChange is what a command did to a registry's entry, or would do.
type EntryChange struct {
	// Action is the command's name, and Done that in the past tense.
	Action, Done string
	// Name is the one that the command was given. Entry is empty if it was dropped.
	Name  string
	Entry registry.Entry
	// Excused is the refusal that --if-exists or --if-not-exists made a success, if any.
	Excused *registry.Refusal
	DryRun  bool
}

type entryRecord struct {
	Type       string            `json:"type"`
	Action     string            `json:"action"`
	Name       string            `json:"name"`
	From       string            `json:"from,omitempty"`
	Connector  string            `json:"connector,omitempty"`
	Comment    string            `json:"comment,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	Version    string            `json:"version,omitempty"`
	Unchanged  bool              `json:"unchanged,omitempty"`
	DryRun     bool              `json:"dry_run,omitempty"`
}

// EntryChange writes a change, and warns of an entry that Trino cannot be sent.
func (o *Output) EntryChange(c EntryChange) error {
	r := entryRecord{Type: "entry", Action: c.Action, Name: c.Name, Unchanged: c.Excused != nil, DryRun: c.DryRun}
	if c.Excused != nil {
		return o.oneRecord(r, "nothing to do: "+c.Excused.Message)
	}
	text := c.Done + " " + c.Name
	if c.DryRun {
		text = "would " + c.Action + " " + c.Name
	}
	e := c.Entry
	if e.Name == "" {
		return o.oneRecord(r, text)
	}
	if e.Name != c.Name {
		r.From, text = c.Name, text+" to "+e.Name
	}
	if err := e.CheckSendable(); err != nil {
		o.stderr.Warning(fmt.Errorf("sqlpath can use %s, but apply will not send it to Trino: %w", e.Name, err))
		_ = o.flush() // so that it comes first; an error stays for the last flush
	}
	r.Name, r.Connector, r.Comment, r.Properties, r.Version = e.Name, e.Connector, e.Comment, e.Masked(), e.Version()
	return o.oneRecord(r, fmt.Sprintf("%s (%s, version %s)", text, r.Connector, shortVersion(r.Version)))
}

func shortVersion(version string) string { return version[:min(len(version), 12)] }

// Refusal writes the record of a change that the registry refused. In text it is only an error.
func (o *Output) Refusal(r *registry.Refusal) error {
	return o.oneRecord(struct {
		Type string `json:"type"`
		*registry.Refusal
	}{"error", r})
}

package check

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/report"
)

// Formats lists what check can write.
var Formats = []string{"text", "json", "sarif", "github"}

// writer renders into a batch, on the core that checked it.
type writer func(checked)

func (c *Check) newWriter(text *bytes.Buffer) writer {
	switch c.Format {
	case "json":
		return jsonWriter(report.NewEncoder(text))
	case "sarif":
		return c.sarifWriter(text)
	case "github":
		return githubWriter(text)
	default:
		return textWriter(report.NewPrinter(text, c.Color))
	}
}

// output joins the batches, between whatever the format starts and ends with.
type output struct {
	*Check
	w       *bufio.Writer
	started bool
}

func (c *Check) newOutput() *output {
	o := &output{Check: c, w: bufio.NewWriter(c.Out)}
	if c.Format == "sarif" {
		_, _ = o.w.WriteString(sarifStart)
	}
	return o
}

func (o *output) write(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if !o.started && o.Format == "sarif" {
		text = bytes.TrimPrefix(text, []byte(","))
	}
	o.started = true
	_, _ = o.w.Write(text)
	return o.w.Flush()
}

func (o *output) close(summary *Summary) error {
	switch o.Format {
	case "json":
		_ = report.NewEncoder(o.w).Encode(summary)
	case "sarif":
		o.sarifEnd(summary)
		defer summary.print(report.NewPrinter(o.Err, false))
	default:
		p := report.NewPrinter(o.w, o.Color)
		if o.started {
			p.Line()
		}
		summary.print(p)
	}
	return o.w.Flush()
}

// findingsShown is how many of one statement's findings a person is shown.
const findingsShown = 20

func textWriter(p *report.Printer) writer {
	return func(c checked) {
		for i := range c.findings {
			if i == findingsShown {
				p.Line(p.Paint(report.Dim, fmt.Sprintf("... and %d more in this statement; --format json lists them all", len(c.findings)-i)))
				break
			}
			p.Diagnostic(c.findings[i].Diagnostic)
		}
		if len(c.findings) > 0 && c.origin != (audit.Origin{}) {
			p.Line("  ", p.Paint(report.Dim, c.origin.String()))
		}
	}
}

type statementRecord struct {
	report.StatementRecord
	audit.Origin
}

func jsonWriter(encoder *json.Encoder) writer {
	return func(c checked) {
		if c.statement == nil {
			for i := range c.findings {
				_ = encoder.Encode(audit.DiagnosticRecord{DiagnosticRecord: c.findings[i].Record(), Origin: c.origin})
			}
			return
		}
		record := c.statement.Record(false)
		record.Errors, record.Warnings = nil, nil
		for i := range c.findings {
			if f := &c.findings[i]; f.fault == nil {
				record.Warnings = append(record.Warnings, f.Record().WarningRecord)
			} else {
				record.Errors = append(record.Errors, report.ErrorRecord{
					Condition: f.Code, SQLState: f.fault.SQLState, Params: f.fault.Params, Message: f.Message, Hint: f.Hint, Position: f.Position,
				})
			}
		}
		_ = encoder.Encode(statementRecord{record, c.origin})
	}
}

// githubWriter writes the workflow commands that GitHub Actions shows as annotations.
func githubWriter(text *bytes.Buffer) writer {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	return func(c checked) {
		for i := range c.findings {
			f := &c.findings[i]
			fmt.Fprintf(text, "::%s ", f.Severity)
			if f.File != "" {
				fmt.Fprintf(text, "file=%s,", report.Escape(property.Replace(filepath.ToSlash(f.File))))
			}
			if f.Line > 0 && f.Cell == 0 {
				fmt.Fprintf(text, "line=%d,col=%d,", f.Line, max(f.Column, 1))
			}
			fmt.Fprintf(text, "title=%s::%s\n", property.Replace(f.Code), report.Escape(data.Replace(f.fullMessage())))
		}
	}
}

// fullMessage is for formats that know lines of files, but neither cells nor hints.
func (f *finding) fullMessage() string {
	message := report.Clip(f.Message, 2000)
	if f.Cell > 0 {
		message = f.In("") + ": " + message
	}
	if f.Hint != "" {
		message += "\nhint: " + report.Clip(f.Hint, 2000)
	}
	return message
}

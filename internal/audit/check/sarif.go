package check

import (
	"bytes"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/report"
)

// The results come before the tool and its rules, so that they can be streamed.
const sarifStart = `{"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",` +
	`"version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","results":[` + "\n"

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID     string          `json:"ruleId"`
	Level      string          `json:"level"`
	Message    sarifText       `json:"message"`
	Locations  []sarifLocation `json:"locations"`
	Properties audit.Origin    `json:"properties,omitzero"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
}

type sarifEnd struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations [1]struct {
		Successful bool `json:"executionSuccessful"`
	} `json:"invocations"`
	Properties *Summary `json:"properties"`
}

func (c *Check) sarifWriter(text *bytes.Buffer) writer {
	encoder := report.NewEncoder(text)
	return func(item checked) {
		for i := range item.findings {
			f := &item.findings[i]
			level := string(f.Severity)
			if f.Severity == report.Notice {
				level = "note"
			}
			text.WriteByte(',')
			_ = encoder.Encode(sarifResult{f.Code, level, sarifText{f.fullMessage()}, []sarifLocation{c.sarifLocation(f)}, item.origin})
		}
	}
}

// sarifLocation always names a file and a line, since code scanning refuses a result without.
func (c *Check) sarifLocation(f *finding) sarifLocation {
	file := f.File
	if first := c.Units[0]; file == "" && first.Log != "" {
		file = first.Log
	} else if file == "" {
		file = first.Files[0].Name
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	var l sarifLocation
	l.Physical.Artifact.URI, l.Physical.Region.StartLine = uri.String(), 1
	if f.Line > 0 && f.Cell == 0 {
		l.Physical.Region.StartLine, l.Physical.Region.StartColumn = f.Line, f.Column
	}
	return l
}

func (o *output) sarifEnd(summary *Summary) {
	end := sarifEnd{Properties: summary}
	end.Invocations[0].Successful = summary.Failure() == nil
	driver := &end.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "sqlpath", o.Version, []sarifRule{}
	for _, name := range slices.Sorted(maps.Keys(summary.Codes)) {
		code, _ := codeNamed(name)
		driver.Rules = append(driver.Rules, sarifRule{name, sarifText{code.Summary}})
	}
	var members bytes.Buffer
	_ = report.NewEncoder(&members).Encode(end)
	_, _ = o.w.WriteString("]," + strings.TrimSpace(members.String())[1:] + "]}\n")
}

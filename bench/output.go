//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"slices"
	"strings"
)

// addRow adds a line to the table of goals.
func (b *bench) addRow(work, goal, measured, ratio string) {
	b.rows = append(b.rows, fmt.Sprintf("| %s | %s | %s | %s |\n", work, measured, ratio, goal))
}

func (b *bench) addCPURow(work, goal string, seconds, against float64) {
	b.addRow(work, goal, fmt.Sprintf("%.3g s; %.3g s", seconds, against), times(seconds/against))
}

func times(ratio float64) string {
	return fmt.Sprintf("%.2f×", ratio)
}

// figure leaves blank what was not measured.
func figure(value float64) string {
	switch {
	case value == 0:
		return ""
	case value < 20:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

func (t *tool) label() string {
	return strings.TrimSpace(t.Name + " " + t.Version)
}

func (b *bench) printTables(w io.Writer) {
	if len(b.rows) > 0 {
		fmt.Fprint(w, "| Work | Measured | Ratio | Goal |\n|---|---|---|---|\n", strings.Join(b.rows, ""))
	}
	if len(b.tools) == 0 || b.tools[0].Resolved == 0 && b.tools[0].Cold == 0 {
		return
	}
	fmt.Fprint(w, "\n| Tool | Queries resolved | Best µs a query | Median µs | Start to first answer, ms |\n|---|--:|--:|--:|--:|\n")
	ours := b.tools[0]
	for _, t := range b.tools {
		fmt.Fprintf(w, "| %s | %d | %s | %s | %s |\n", t.label(), t.Resolved,
			beside(t.Warm.Best, ours.Warm.Best), beside(t.Warm.Median, ours.Warm.Median), beside(t.Cold, ours.Cold))
	}
}

// beside gives a figure, and how many times sqlpath's it is.
func beside(value, ours float64) string {
	if value == ours || ours == 0 {
		return figure(value)
	}
	return fmt.Sprintf("%s (%s×)", figure(value), figure(value/ours))
}

// The chart's measures, in pixels.
const (
	chartWidth = 720
	lineHeight = 24
	barsStart  = 150
	longestBar = 500
)

func (b *bench) writeChart(name string) error {
	var c chart
	c.addPanel("Parse and resolve one TPC-DS query, µs (shorter is faster)", b.tools, func(t *tool) float64 { return t.Warm.Best })
	c.addPanel("Process start to first answer, ms", b.tools, func(t *tool) float64 { return t.Cold })
	if c.height == 0 {
		return errors.New("the chart needs the warm or the start part")
	}
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#222">
<title>sqlpath beside other tools</title>
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, chartWidth, c.height, &c.body)
	return os.WriteFile(name, []byte(svg), 0o644)
}

type chart struct {
	body   strings.Builder
	height int
}

// addPanel draws a bar for each tool. A bar that would dwarf the others is cut short, and shows a gap.
func (c *chart) addPanel(title string, tools []*tool, value func(*tool) float64) {
	ours := tools[0]
	if value(ours) == 0 {
		return
	}
	tools = slices.SortedFunc(slices.Values(tools), func(a, b *tool) int { return cmp.Compare(value(a), value(b)) })
	full := value(tools[len(tools)-1])
	if len(tools) > 2 {
		full = min(full, 1.5*value(tools[len(tools)-2]))
	}
	c.height += lineHeight
	fmt.Fprintf(&c.body, `<text x="10" y="%d" font-weight="bold">%s</text>`+"\n", c.height, title)
	for _, t := range tools {
		c.height += lineHeight
		length, colour := longestBar*min(value(t)/full, 1), "#9aa5b1"
		if t == ours {
			colour = "#1565c0"
		}
		fmt.Fprintf(&c.body, `<text x="%d" y="%d" text-anchor="end">%s</text>`, barsStart-8, c.height, html.EscapeString(t.label()))
		fmt.Fprintf(&c.body, `<rect x="%d" y="%d" width="%.1f" height="16" fill="%s"/>`, barsStart, c.height-13, length, colour)
		if value(t) > full {
			fmt.Fprintf(&c.body, `<path d="M%d %dl-8 20" stroke="#fff" stroke-width="6"/>`, barsStart+longestBar-30, c.height-15)
		}
		fmt.Fprintf(&c.body, `<text x="%.1f" y="%d">%s</text>`+"\n", barsStart+length+6, c.height, figure(value(t)))
	}
	c.height += lineHeight / 2
}

package source

import (
	"slices"
	"strings"
	"unicode"
)

// addExport adds a notebook that Databricks or Fabric saved as source, and
// reports whether the file is one. There, comments part the cells, and a cell in
// another language is commented out behind the word MAGIC. The heading may have
// been lost, or pushed down by a licence.
func (f *File) addExport(marker string, usual language) bool {
	s := f.root.s
	cellStart := 0
	for at := 0; at < len(s); {
		end, next := lineEnd(s, at)
		if remark, ok := uncomment(s[at:end], marker); ok && partsCells(remark) {
			f.isDatabricks = f.isDatabricks || strings.HasPrefix(remark, "Databricks")
			f.addExportedCell(cellStart, at, marker, usual)
			cellStart = next
		}
		at = next
	}
	if cellStart > 0 {
		f.addExportedCell(cellStart, len(s), marker, usual)
	}
	return cellStart > 0
}

// uncomment returns the end of a line that is a comment, from its first word on.
// Any space counts, since text copied from a page has no-break ones.
func uncomment(line, marker string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), marker)
	return strings.TrimLeftFunc(rest, unicode.IsSpace), ok
}

var cellPartings = []string{
	"Databricks notebook source", "COMMAND ----------",
	"Fabric notebook source", "CELL ********************", "PARAMETERS CELL ********************",
	"METADATA ********************", "MARKDOWN ********************",
}

func partsCells(remark string) bool {
	return slices.Contains(cellPartings, strings.Join(strings.Fields(remark), " "))
}

func (f *File) addExportedCell(start, end int, marker string, usual language) {
	s := f.root.s[:end]
	magic := builder{parent: f.root, origin: start}
	hasPlainCode := false
	for at := start; at < end; {
		stop, next := lineEnd(s, at)
		remark, isComment := uncomment(s[at:stop], marker)
		if body, isMagic := strings.CutPrefix(remark, "MAGIC"); isComment && isMagic {
			body = strings.TrimPrefix(strings.TrimPrefix(body, "\u00a0"), " ")
			magic.copy(stop-len(body), next)
		}
		hasPlainCode = hasPlainCode || !isComment && remark != ""
		at = next
	}
	uncommented := magic.text(refusing("\r\n", "a MAGIC line"))
	if hasPlainCode || !strings.HasPrefix(strings.TrimSpace(uncommented.s), "%") {
		f.addCell(f.root.slice(start, end), usual)
		return
	}
	f.addCell(uncommented, usual)
}

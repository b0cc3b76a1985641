package source

import "strings"

// addExport adds a notebook that Databricks or Fabric saved as source, and
// reports whether the file is one. There, comments part the cells, and a cell in
// another language is commented out behind the word MAGIC.
func (f *File) addExport(marker string, usual language) bool {
	s := f.root.s
	if !isExport(s, marker) {
		return false
	}
	f.isDatabricks = strings.Contains(s, " Databricks notebook source")
	cellStart := 0
	for at := 0; at < len(s); {
		end, next := lineEnd(s, at)
		if partsCells(s[at:end], marker) {
			f.addExportedCell(cellStart, at, marker, usual)
			cellStart = next
		}
		at = next
	}
	f.addExportedCell(cellStart, len(s), marker, usual)
	return true
}

// isExport also accepts a file whose heading has been lost or pushed down by a licence.
func isExport(s, marker string) bool {
	return strings.Contains(s, marker+" Databricks notebook source") ||
		strings.Contains(s, marker+" Fabric notebook source") ||
		strings.Contains(s, marker+" COMMAND ----------")
}

func partsCells(line, marker string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), marker)
	if !ok {
		return false
	}
	switch rest {
	case " Databricks notebook source", " COMMAND ----------":
		return true
	}
	return strings.HasSuffix(rest, " ********************") &&
		(strings.HasPrefix(rest, " CELL ") || strings.HasPrefix(rest, " METADATA ") || strings.HasPrefix(rest, " MARKDOWN "))
}

func (f *File) addExportedCell(start, end int, marker string, usual language) {
	s, prefix := f.root.s[:end], marker+" MAGIC"
	magic := builder{parent: f.root, origin: start}
	hasPlainCode := false
	for at := start; at < end; {
		_, next := lineEnd(s, at)
		first := min(skip(s[:next], at, whitespace), next)
		switch line := s[first:next]; {
		case strings.HasPrefix(line, prefix):
			body := first + len(prefix)
			if strings.HasPrefix(s[body:next], " ") {
				body++
			}
			magic.copy(body, next)
		case line != "" && !strings.HasPrefix(line, marker):
			hasPlainCode = true
		}
		at = next
	}
	uncommented := magic.text(refusing("\r\n", "a MAGIC line"))
	if hasPlainCode || !strings.HasPrefix(strings.TrimSpace(uncommented.s), "%") {
		f.addCell(f.root.slice(start, end), usual)
		return
	}
	f.addCell(uncommented, usual)
}

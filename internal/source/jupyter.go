package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
)

// notebook is what an .ipynb file says apart from its cells' sources, which are
// read separately because their offsets matter.
type notebook struct {
	Cells []struct {
		Type     string `json:"cell_type"`
		Metadata struct {
			VSCode struct {
				Language string `json:"languageId"`
			} `json:"vscode"`
			Microsoft languageField `json:"microsoft"`
		} `json:"metadata"`
	} `json:"cells"`
	Metadata struct {
		Databricks   languageField `json:"application/vnd.databricks.v1+notebook"`
		Kernel       languageField `json:"kernelspec"`
		LanguageInfo struct {
			Name string `json:"name"`
		} `json:"language_info"`
	} `json:"metadata"`
}

type languageField struct {
	Language string `json:"language"`
}

func (f *File) addJupyter() error {
	if strings.TrimSpace(f.root.s) == "" {
		return nil
	}
	var book notebook
	if err := json.Unmarshal([]byte(f.root.s), &book); err != nil {
		return f.jupyterError(err)
	}
	cells := jsonValue{raw: f.root.s}.member("cells")
	if !strings.HasPrefix(cells.raw, "[") {
		return fmt.Errorf(`%s: not a Jupyter notebook of format 4: it has no "cells"`, f.Name)
	}
	meta := book.Metadata
	f.isDatabricks = meta.Databricks.Language != ""
	usual := cmp.Or(meta.Databricks.Language, meta.LanguageInfo.Name, meta.Kernel.Language, "python")
	number := 0
	for _, cell := range cells.children() {
		if number++; number > len(book.Cells) {
			break
		}
		if kind := book.Cells[number-1].Type; kind == "markdown" || kind == "raw" {
			continue
		} else if kind != "code" {
			return errorAt(f.Name, f.root.s, cell.at, "the type of cell %d is %.40q, not code, markdown or raw", number, kind)
		}
		t, err := f.cellText(cell.member("source"), number)
		if err != nil {
			return err
		}
		own := book.Cells[number-1].Metadata
		f.addCell(t, languageNamed(cmp.Or(own.VSCode.Language, own.Microsoft.Language, usual)))
	}
	return nil
}

func (f *File) jupyterError(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errorAt(f.Name, f.root.s, max(int(wrong.Offset)-1, 0),
			"not a Jupyter notebook: %s cannot be a JSON %s", cmp.Or(wrong.Field, "the file"), wrong.Value)
	}
	at := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at = max(int(syntax.Offset)-1, 0)
	}
	return errorAt(f.Name, f.root.s, at, "the notebook is not valid JSON: %w", err)
}

// cellText decodes a cell's source, which is a string or a list of them.
func (f *File) cellText(source jsonValue, number int) (*text, error) {
	parts := []jsonValue{source}
	if source.raw == "" || source.raw == "null" || source.raw[0] == '[' {
		parts = nil
		for _, part := range source.children() {
			parts = append(parts, part)
		}
	}
	b := builder{parent: f.root, origin: source.at}
	for _, part := range parts {
		if part.raw[0] != '"' {
			return nil, errorAt(f.Name, f.root.s, part.at, "the source of cell %d is not text", number)
		}
		b.addJSONString(part.at+1, part.at+len(part.raw)-1)
	}
	t := b.text(escapeJSON)
	t.page = &page{s: t.s, cell: number}
	return t, nil
}

// addJSONString appends what stands between the quotes of a valid JSON string.
func (b *builder) addJSONString(at, end int) {
	s := b.parent.s[:end]
	for {
		plain := strings.IndexByte(s[at:], '\\')
		if plain < 0 {
			b.copy(at, end)
			return
		}
		b.copy(at, at+plain)
		at += plain
		size := jsonEscapeSize(s[at:])
		var decoded string
		_ = json.Unmarshal([]byte(`"`+s[at:at+size]+`"`), &decoded) // the whole file was found valid
		b.add(escaped, decoded, at, at+size)
		at += size
	}
}

func jsonEscapeSize(s string) int {
	const unit = len(`\u0000`)
	switch {
	case s[1] != 'u':
		return len(`\n`)
	case s[2]|0x20 == 'd' && strings.Contains("89abAB", s[3:4]) && strings.HasPrefix(s[unit:], `\u`):
		return 2 * unit // a surrogate pair
	}
	return unit
}

func escapeJSON(s string) (string, error) {
	quoted, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	return string(quoted[1 : len(quoted)-1]), nil
}

// jsonValue is a value within valid JSON, and its offset in the file.
type jsonValue struct {
	raw string
	at  int
}

// children yields an object's keys and values, or an array's elements with empty keys.
func (v jsonValue) children() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		decoder := json.NewDecoder(strings.NewReader(v.raw))
		opener, _ := decoder.Token()
		if _, nests := opener.(json.Delim); !nests {
			return
		}
		for decoder.More() {
			var key string
			if opener == json.Delim('{') {
				token, _ := decoder.Token()
				key, _ = token.(string)
			}
			var raw json.RawMessage
			if decoder.Decode(&raw) != nil {
				return
			}
			end := int(decoder.InputOffset())
			if !yield(key, jsonValue{v.raw[end-len(raw) : end], v.at + end - len(raw)}) {
				return
			}
		}
	}
}

func (v jsonValue) member(name string) jsonValue {
	for key, child := range v.children() {
		if key == name {
			return child
		}
	}
	return jsonValue{at: v.at}
}

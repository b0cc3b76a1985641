package notebook

import (
	"encoding/json"
	"iter"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
)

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

// appendTo appends what a string stands for.
func (v jsonValue) appendTo(b *source.Builder) {
	s := strings.TrimSuffix(v.raw, `"`)
	for at := len(`"`); ; {
		plain := strings.IndexByte(s[at:], '\\')
		if plain < 0 {
			b.Copy(v.at+at, v.at+len(s))
			return
		}
		b.Copy(v.at+at, v.at+at+plain)
		at += plain
		size := jsonEscapeSize(s[at:])
		var decoded string
		_ = json.Unmarshal([]byte(`"`+s[at:at+size]+`"`), &decoded) // the whole file was found valid
		b.Unescaped(decoded, v.at+at, v.at+at+size)
		at += size
	}
}

func jsonEscapeSize(s string) int {
	const unit = len(`\u0000`)
	if s[1] != 'u' {
		return len(`\n`)
	}
	isHighSurrogate := s[2]|0x20 == 'd' && strings.Contains("89abAB", s[3:4])
	if isHighSurrogate && strings.HasPrefix(s[unit:], `\u`) {
		return 2 * unit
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

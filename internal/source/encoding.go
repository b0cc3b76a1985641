package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode turns a file's bytes into text, and returns the encoding that turns it
// back into the same bytes. Only a byte order mark says that it is not UTF-8.
func decode(name string, data []byte) (string, encoding.Encoding, error) {
	saved, label := markedEncoding(data)
	decoded, err := saved.NewDecoder().Bytes(data)
	if err != nil {
		return "", nil, errorAt(name, "", 0, "%w", err)
	}
	content := string(decoded)
	// Further on, a NUL may be in a string, and is the parser's to judge.
	if at := strings.IndexByte(content, 0); at == 0 || at == 1 {
		return "", nil, errorAt(name, content, at,
			"a NUL byte: this is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8")
	}
	if at := firstLoss(content, data, saved); at >= 0 {
		return "", nil, errorAt(name, content, at, "the bytes here are not valid %s; save the file as UTF-8", label)
	}
	return content, saved, nil
}

func markedEncoding(data []byte) (encoding.Encoding, string) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM), "UTF-16"
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM), "UTF-16"
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM, "UTF-8"
	}
	return unicode.UTF8, "UTF-8"
}

// firstLoss returns the offset of the first character that the decoder put in
// place of bad bytes, or -1.
func firstLoss(content string, data []byte, saved encoding.Encoding) int {
	if !strings.Contains(content, string(utf8.RuneError)) {
		return -1
	}
	again, _, _ := transform.Bytes(saved.NewEncoder(), []byte(content))
	if bytes.Equal(again, data) {
		return -1
	}
	same := 0
	for same < min(len(again), len(data)) && again[same] == data[same] {
		same++
	}
	sound, _, _ := transform.Bytes(saved.NewDecoder(), data[:same])
	return min(len(bytes.TrimRight(sound, string(utf8.RuneError))), len(content))
}

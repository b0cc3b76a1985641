// Package querylog reads query logs, which hold one JSON object on each line.
package querylog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the length in bytes past which a log's line counts as damaged.
const MaxLine = 64 << 20

// A batch is large enough to make handing it over cheap, and small enough to share out evenly.
const (
	batchLines = 128
	batchBytes = 64 << 10
)

// Log streams the lines of a query log, in memory that does not grow with it.
type Log struct {
	name   string
	file   io.Closer
	reader *bufio.Reader
	lines  int
	// afterCR says that an LF now would finish the last line's end.
	afterCR bool
	err     error
}

// Open opens a file, or stdin if the name is "-". Either may be gzipped.
func Open(name string, stdin io.Reader) (*Log, error) {
	file := io.NopCloser(stdin)
	if name != "-" {
		var err error
		file, err = os.Open(name)
		if err != nil {
			return nil, err
		}
	}
	content, err := unzipped(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	decoded := transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	return &Log{name: name, file: file, reader: bufio.NewReaderSize(decoded, batchBytes)}, nil
}

func unzipped(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, batchBytes)
	magic, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(magic) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

// Close closes the file. It leaves standard input open.
func (l *Log) Close() error {
	return l.file.Close()
}

// Next returns the next few lines that are not blank; the caller owns them.
// It returns lines or an error, never both, and [io.EOF] at the end.
func (l *Log) Next() ([]Line, error) {
	var batch []Line
	for size := 0; l.err == nil && len(batch) < batchLines && size < batchBytes; {
		line, err := l.readLine()
		l.err = err
		if err != nil && !errors.Is(err, io.EOF) {
			l.err = fmt.Errorf("%s:%d: the log cannot be read from here on: %w", l.name, line.Number, err)
		} else if line.tooLong || len(bytes.TrimSpace(line.raw)) > 0 {
			batch = append(batch, line)
			size += len(line.raw)
		}
	}
	if len(batch) == 0 {
		return nil, l.err
	}
	return batch, nil
}

// readLine reads up to LF, CRLF or a lone CR, and drops the bytes of a line that is too long.
func (l *Log) readLine() (Line, error) {
	l.lines++
	line := Line{Number: l.lines}
	for {
		if _, err := l.reader.Peek(1); err != nil {
			return line, err
		}
		chunk, _ := l.reader.Peek(l.reader.Buffered())
		if l.afterCR && chunk[0] == '\n' {
			l.afterCR = false
			_, _ = l.reader.Discard(1)
			continue
		}
		content, _, _ := bytes.Cut(chunk, []byte{'\n'})
		content, _, l.afterCR = bytes.Cut(content, []byte{'\r'})
		if line.tooLong || len(line.raw)+len(content) > MaxLine {
			line.raw, line.tooLong = nil, true
		} else {
			line.raw = append(line.raw, content...)
		}
		_, _ = l.reader.Discard(min(len(content)+1, len(chunk)))
		if len(content) < len(chunk) {
			return line, nil
		}
	}
}

package scan

// Standing says how a byte stands in a script.
type Standing int

// The standings.
const (
	StartsStatement Standing = iota
	WithinStatement
	Quoted // within a string, a quoted name or a comment
)

// StandingOfLast returns how the last byte of a script stands, which must not be blank.
// No text before the offset that it also returns bears on the standing of later bytes.
func StandingOfLast(script string) (standing Standing, settled int) {
	splitter := NewSplitter(script)
	for span, ok := splitter.Next(); ok; span, ok = splitter.Next() {
		settled = span.Start
		switch {
		case splitter.leftOpen:
			return Quoted, settled
		case span.Start == len(script)-1:
			return StartsStatement, settled
		case span.End == len(script):
			return WithinStatement, settled
		}
	}
	return Quoted, settled
}

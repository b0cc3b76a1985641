package connectortest

import (
	"bufio"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	// FloodBytes is the size of a flood, which is under the default cap on a reply.
	FloodBytes = 60_000_000
	// maxAllocated bounds all that a refusal allocates, and so its peak too.
	maxAllocated = 500_000_000
)

// Flood writes a pattern whose part between « and » repeats for [FloodBytes].
// A # in that part counts up. It stops once the reader has gone.
func Flood(w io.Writer, pattern string) {
	head, rest, _ := strings.Cut(pattern, "«")
	item, tail, _ := strings.Cut(rest, "»")
	before, after, counts := strings.Cut(item, "#")
	buffered := bufio.NewWriterSize(w, 64<<10)
	_, err := buffered.WriteString(head)
	if counts {
		var next []byte
		for i, written := int64(0), 0; written < FloodBytes && err == nil; i++ {
			next = append(strconv.AppendInt(append(next[:0], before...), firstCount+i, 36), after...)
			_, err = buffered.Write(next)
			written += len(next)
		}
	} else {
		const itemsAtOnce = 4096 // one at a time, writing takes as long as reading
		batch := strings.Repeat(item, itemsAtOnce)
		for left := (FloodBytes + len(item) - 1) / len(item); left > 0 && err == nil; left -= itemsAtOnce {
			_, err = buffered.WriteString(batch[:min(left, itemsAtOnce)*len(item)])
		}
	}
	_, _ = buffered.WriteString(tail)
	_ = buffered.Flush()
}

// firstCount gives every count five digits.
const firstCount = 36 * 36 * 36 * 36

// RefusesCheaply checks that a call fails for the cause, in under 500 MB. No other test may run meanwhile.
func RefusesCheaply(t *testing.T, cause string, call func() error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := call()
	runtime.ReadMemStats(&after)
	allocated := int(after.TotalAlloc - before.TotalAlloc)
	t.Logf("allocated %d MB", allocated/1_000_000)
	assert.ErrorContains(t, err, cause)
	assert.Less(t, allocated, maxAllocated)
}

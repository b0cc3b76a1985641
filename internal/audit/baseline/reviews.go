package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Review is a place whose uncertainty a person has accepted: the code of its cause, and the [Digest] of its text.
type Review struct {
	Code   string `json:"code"`
	Digest string `json:"digest"`
}

// Digest stands for a text, whatever its indentation, blank lines and line ends.
func Digest(text string) string {
	hash := sha256.New()
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if words := strings.TrimSpace(line); words != "" {
			hash.Write([]byte(words + "\n"))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Holds reports whether a file's nth place with such a review, counted from 1, is accepted.
func (b *Baseline) Holds(file string, review Review, nth int) bool {
	held := b.reviews[b.fileKey(file)][review]
	return held >= nth || held > 0 && file == InLogs
}

// AddReview accepts a place in a file.
func (u *Update) AddReview(file string, review Review) {
	u.found.reviews.add(u.found.fileKey(file), review, 1)
}

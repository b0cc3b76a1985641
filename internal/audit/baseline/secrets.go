package baseline

import (
	"regexp"
	"strings"

	"sqlpath.example/sqlpath.git/internal/secret"
)

// clipMark ends a subject that was too long to keep whole.
const clipMark = "..."

var (
	// subjectMask is in lower case, as subjects are.
	subjectMask = strings.ToLower(secret.Mask)
	// starRun is a secret as version 1 may hold it, with a star for each byte.
	// Fewer stars may be a glob, so their place has to tell.
	starRun = regexp.MustCompile(`\*{3,}`)
)

// maskSubject returns a subject that tells neither a secret nor its length. It
// gives the same for an entry and for its finding, however each was masked.
func maskSubject(subject string) string {
	masked := secret.MaskSQL(starRun.ReplaceAllLiteralString(subject, subjectMask))
	masked = strings.ReplaceAll(masked, secret.Mask, subjectMask)
	if masked != subject && strings.HasSuffix(subject, clipMark) {
		return clipAtSecret(masked) // the place of the old cut tells the length
	}
	return masked
}

func clipAtSecret(subject string) string {
	if before, _, found := strings.Cut(subject, subjectMask); found {
		return before + subjectMask + clipMark
	}
	return subject
}

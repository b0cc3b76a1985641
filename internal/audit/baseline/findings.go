package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"strings"
)

// Finding is one of check's: its code, what it is about, and the line that it is on.
type Finding struct{ Code, Subject, Line string }

type fingerprint struct {
	Code    string `json:"code"`
	Subject string `json:"subject,omitempty"`
	// Context is a hash of the line. It only tells which of several like findings is the new one.
	Context string `json:"context,omitempty"`
}

func (f Finding) fingerprint() fingerprint {
	hash := sha256.Sum256([]byte(strings.Join(strings.Fields(f.Line), " ")))
	return fingerprint{f.Code, maskSubject(f.Subject), hex.EncodeToString(hash[:4])}
}

func (f fingerprint) anywhere() fingerprint { return fingerprint{Code: f.Code, Subject: f.Subject} }

// entryIn returns the fingerprint under which entries without a context may hold
// a finding: its own, or else that of a subject which was clipped in a long secret.
func (f Finding) entryIn(held map[fingerprint]int) fingerprint {
	id := f.fingerprint()
	if held[id.anywhere()] <= 0 {
		id.Subject = clipAtSecret(id.Subject)
	}
	return id
}

// Excuse reports which of a file's findings the baseline holds, and counts
// its entries that are left over. Unchanged lines are matched first.
func (b *Baseline) Excuse(file string, findings []Finding) (excused []bool, fixed int) {
	excused = make([]bool, len(findings))
	if file == InLogs {
		held := b.findings[InLogs]
		for i, f := range findings {
			excused[i] = held[f.entryIn(held).anywhere()] > 0
		}
		return excused, 0
	}
	exact, loose := maps.Clone(b.findings[b.fileKey(file)]), map[fingerprint]int{}
	for id, n := range exact {
		loose[id.anywhere()] += n
		fixed += n
	}
	for _, sameLine := range []bool{true, false} {
		for i, f := range findings {
			id := f.entryIn(loose)
			held := loose[id.anywhere()] > 0 && (!sameLine || exact[id] > 0)
			if excused[i] || !held {
				continue
			}
			exact[id]--
			loose[id.anywhere()]--
			excused[i] = true
			fixed--
		}
	}
	return excused, fixed
}

// AddFindings accepts the findings of a file.
func (u *Update) AddFindings(file string, findings []Finding) {
	key := u.found.fileKey(file)
	for _, f := range findings {
		id := f.fingerprint()
		if key == InLogs {
			id = id.anywhere()
		}
		u.found.findings.add(key, id, 1)
	}
}

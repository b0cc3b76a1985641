package check

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sqlpath.example/sqlpath.git/internal/boundary"
)

const baselineVersion = 1

// The files under which a baseline keeps findings that are in none of the repository's.
const (
	inSettings = "(settings)"
	inLogs     = "(query logs)"
)

// Baseline is the findings that a repository has accepted for now. It holds no
// line numbers, so it outlives edits elsewhere in a file.
type Baseline struct {
	// folder is the baseline's own, and workingFolder the process's. Both are canonical.
	folder, workingFolder string
	files                 map[string]accepted
}

// accepted counts a file's findings.
type accepted map[fingerprint]int

type fingerprint struct {
	Code    string `json:"code"`
	Subject string `json:"subject,omitempty"`
	// Context is a hash of the line. It only tells which of several like findings is the new one.
	Context string `json:"context,omitempty"`
}

type baselineFile struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
}

type baselineEntry struct {
	File string `json:"file"`
	fingerprint
	Count int `json:"count"`
}

func fingerprintOf(f *Finding) fingerprint {
	line := strings.Join(strings.Fields(f.Excerpt.Before+f.Excerpt.Marked+f.Excerpt.After), " ")
	hash := sha256.Sum256([]byte(line))
	return fingerprint{f.Code, maskSubject(f.subject), hex.EncodeToString(hash[:4])}
}

func (f fingerprint) anywhere() fingerprint { return fingerprint{Code: f.Code, Subject: f.Subject} }

// entryFor returns the fingerprint under which entries without a context may hold
// a finding: its own, or else that of a subject which was clipped in a long secret.
func (a accepted) entryFor(f *Finding) fingerprint {
	id := fingerprintOf(f)
	if a[id.anywhere()] <= 0 {
		id.Subject = clipAtSecret(id.Subject)
	}
	return id
}

// ReadBaseline reads a baseline, and refuses one of a later version.
func ReadBaseline(name string) (*Baseline, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parseBaseline(name, data)
}

func parseBaseline(name string, data []byte) (*Baseline, error) {
	var stored baselineFile
	err := json.Unmarshal(asUTF8(data), &stored)
	switch {
	case stored.Version > baselineVersion:
		return nil, fmt.Errorf("%s is a baseline of version %d, and this sqlpath reads version %d: upgrade it", name, stored.Version, baselineVersion)
	case err != nil:
		return nil, fmt.Errorf("%s is not a baseline: %w", name, err)
	case stored.Version < 1 || stored.Findings == nil:
		return nil, fmt.Errorf(`%s is not a baseline: it lacks "version" or "findings"`, name)
	}
	b := emptyBaseline(name)
	for i, entry := range stored.Findings {
		if entry.File == "" || entry.Code == "" || entry.Count < 0 {
			return nil, fmt.Errorf(`%s is not a baseline: finding %d needs a "file", a "code" and a "count"`, name, i+1)
		}
		if masked := maskSubject(entry.Subject); masked != entry.Subject {
			entry.Subject, entry.Context = masked, "" // the line that was hashed had the secret's length too
		}
		b.add(entry.File, accepted{entry.fingerprint: entry.Count})
	}
	return b, nil
}

// asUTF8 obeys the byte order mark that an editor on Windows may have added.
func asUTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // a bad byte is replaced, never refused
	return text
}

func emptyBaseline(name string) *Baseline {
	return &Baseline{folder: boundary.Canonical(filepath.Dir(name)), workingFolder: boundary.Canonical("."), files: map[string]accepted{}}
}

// fileKey spells a file the same way from any working directory.
func (b *Baseline) fileKey(name string) string {
	if name == inSettings || name == inLogs {
		return name
	}
	if relative, err := filepath.Rel(b.folder, b.place(name)); err == nil {
		name = relative
	}
	return filepath.ToSlash(name)
}

// place follows the links on the way to the checkout, and none inside it, where a link is a name like any other.
func (b *Baseline) place(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(b.workingFolder, name)
	}
	if strings.HasPrefix(name, b.folder+string(filepath.Separator)) {
		return name
	}
	return filepath.Join(boundary.Canonical(filepath.Dir(name)), filepath.Base(name))
}

func (b *Baseline) add(key string, findings accepted) {
	if b.files[key] == nil {
		b.files[key] = accepted{}
	}
	for id, n := range findings {
		b.files[key][id] += n
		if key == inLogs {
			b.files[key][id] = 1
		}
	}
}

// excuse silences the findings that the baseline holds for a file, and counts
// both them and the entries that are left over. Unchanged lines are matched first.
func (b *Baseline) excuse(file string, findings []*Finding) (excused, fixed int) {
	if file == inLogs {
		// The lines of a log are not counted: the same query comes any number of times.
		held := b.files[inLogs]
		for _, f := range findings {
			f.silenced = held[held.entryFor(f).anywhere()] > 0
			if f.silenced {
				excused++
			}
		}
		return excused, 0
	}
	exact, loose := maps.Clone(b.files[b.fileKey(file)]), accepted{}
	for id, n := range exact {
		loose[id.anywhere()] += n
		fixed += n
	}
	for _, sameLine := range []bool{true, false} {
		for _, f := range findings {
			id := loose.entryFor(f)
			held := loose[id.anywhere()] > 0 && (!sameLine || exact[id] > 0)
			if f.silenced || !held {
				continue
			}
			exact[id]--
			loose[id.anywhere()]--
			f.silenced = true
			excused++
		}
	}
	return excused, fixed - excused
}

// encode sorts the baseline, so that its changes read well in a review.
func (b *Baseline) encode() ([]byte, error) {
	stored := baselineFile{Version: baselineVersion, Findings: []baselineEntry{}}
	for file, findings := range b.files {
		for id, n := range findings {
			stored.Findings = append(stored.Findings, baselineEntry{file, id, n})
		}
	}
	slices.SortFunc(stored.Findings, func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Context, b.Context))
	})
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(stored)
	return data.Bytes(), err
}

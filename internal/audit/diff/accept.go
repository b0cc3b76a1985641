package diff

import (
	"fmt"
	"sync"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/baseline"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// reviews is what people have accepted, by comments and in a baseline. All batches share it.
type reviews struct {
	held   *baseline.Baseline
	update *baseline.Update
	// ignores has each file's comments. A log has none: anyone who can reach the cluster can write to it.
	ignores map[string]audit.Ignores
	logs    map[string]bool
	// change is a digest of the workspace's change, or empty if it has none.
	change func() string
}

func reviewsOf(w *workspace.Workspace, options Options) *reviews {
	r := &reviews{held: options.Baseline, update: options.Accept, ignores: map[string]audit.Ignores{}, logs: map[string]bool{}}
	r.change = sync.OnceValue(func() string { return digestOf(w.ChangeText()) })
	for _, unit := range w.Units {
		if unit.Log != "" {
			r.logs[unit.Log] = true
		}
		for _, file := range unit.Files {
			if file.Err == nil {
				r.ignores[file.Name] = audit.IgnoresOf(file.Source)
			}
		}
	}
	return r
}

func digestOf(text string) string {
	if text == "" {
		return ""
	}
	return baseline.Digest(text)
}

// reviewer holds one batch's doubts against the reviews.
type reviewer struct {
	*reviews
	// seen counts like places, since a copy of one that was reviewed is new.
	seen map[reviewedPlace]int
	// The places of a file often rest on all of it, which is then hashed once.
	lastText, lastDigest string
}

type reviewedPlace struct {
	file string
	baseline.Review
}

// isReviewable is false of what says that the audit itself could not be done.
func isReviewable(d diag.Diagnostic) bool { return d.Basis != nil && !workspace.IsFailure(d.Code) }

// accepts reports whether a doubt was reviewed, and counts it if so. c is set if it is an uncertain change.
func (b *batch) accepts(d diag.Diagnostic, c *Change) bool {
	if !isReviewable(d) {
		return false
	}
	accepted := b.reviewer.ignores[d.File].Name(d) || b.inBaseline(d, c)
	b.InTurn(func() {
		if accepted {
			b.summary.Accepted++
		} else {
			b.summary.Reviewable = true
		}
	})
	return accepted
}

func (b *batch) inBaseline(d diag.Diagnostic, c *Change) bool {
	r := &b.reviewer
	if r.held == nil && r.update == nil {
		return false
	}
	place := reviewedPlace{r.fileOf(d), baseline.Review{Code: d.Code, Digest: r.digest(d.Basis.Text(), c)}}
	switch {
	case place.Digest == "":
		return false
	case r.update != nil:
		b.InTurn(func() {
			r.update.AddReview(place.file, place.Review)
			b.summary.Saved++
		})
		return true
	}
	r.seen[place]++
	return r.held.Holds(place.file, place.Review, r.seen[place])
}

func (r *reviewer) fileOf(d diag.Diagnostic) string {
	switch {
	case d.File == "":
		return baseline.InSettings
	case r.logs[d.File]:
		return baseline.InLogs
	}
	return d.File
}

// digest returns what a review is of, or "" if that cannot be told. Code that was not read and a computed
// name are in doubt under any change. Any other uncertain change comes of this one, and is reviewed for it alone.
func (r *reviewer) digest(text string, c *Change) string {
	if text != r.lastText {
		r.lastText, r.lastDigest = text, digestOf(text)
	}
	switch {
	case c == nil || c.Doubt == ComputedName || r.lastDigest == "":
		return r.lastDigest
	case r.change() == "":
		return ""
	}
	return baseline.Digest(fmt.Sprintln(r.lastDigest, r.change(), c.Via, c.Before, c.After))
}

// storedBody is the [diag.Basis] of what is found in a stored view or function.
type storedBody struct {
	sql    string
	create diag.Position
}

func (s storedBody) Text() string           { return secret.MaskSQL(s.sql) }
func (s storedBody) Opening() diag.Position { return s.create }

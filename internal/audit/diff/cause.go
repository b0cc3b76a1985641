package diff

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

// doubtDiffers reports whether a name that is unchecked on both sides might mean something else after.
func (c *comparison) doubtDiffers(was, now *resolve.Binding) bool {
	if now.Status != resolve.Unchecked || now.Kind == resolve.Column {
		return false
	}
	if now.Unchecked == resolve.DynamicName {
		return c.pathDiffers && MayUsePath(now)
	}
	return !slices.EqualFunc(possible(was), possible(now), strings.EqualFold)
}

// MayUsePath reports whether a reference is a computed name that could have one part.
func MayUsePath(b *resolve.Binding) bool {
	return b.Unchecked == resolve.DynamicName && b.Kind != resolve.Column && len(b.Via) == 0 &&
		b.Role != resolve.Create && b.Role != resolve.Drop && !hasDot(b.Ref)
}

// hasDot looks outside of ${...}, whose keys may have dots of their own.
func hasDot(ref string) bool {
	for piece := range strings.SplitSeq(ref, "}") {
		if written, _, _ := strings.Cut(piece, "${"); strings.Contains(written, ".") {
			return true
		}
	}
	return false
}

// possible returns what a name could mean, in order: what cannot be known, up to the first that exists.
func possible(b *resolve.Binding) []string {
	if b.Search == nil {
		return nil
	}
	var names []string
	seen := map[string]bool{}
	for _, c := range b.Search.Candidates {
		if c.Outcome == resolve.Missing || c.Outcome == resolve.Skipped || seen[c.Name.String()] {
			continue
		}
		seen[c.Name.String()] = true
		names = append(names, c.Name.String())
		if c.Outcome != resolve.Unknown {
			break
		}
	}
	return names
}

// doubt says what would have to be known to tell whether a name changes.
func doubt(was, now *resolve.Binding) string {
	if now.Unchecked == resolve.DynamicName || was.Unchecked == resolve.DynamicName {
		return "the name is known only when the SQL runs, and the path decides it if it has one part"
	}
	before, after := possible(was), possible(now)
	same := 0
	for same < min(len(before), len(after)) && strings.EqualFold(before[same], after[same]) {
		same++
	}
	for _, b := range []*resolve.Binding{now, was} {
		if rest := possible(b); same < len(rest) && isUnknown(b, rest[same]) {
			schema, _ := audit.Split(rest[same])
			return "nothing tells what " + schema + " holds"
		}
	}
	for _, b := range []*resolve.Binding{now, was} {
		if schema := audit.UnknownPlace(b); schema != "" {
			return "nothing tells what " + schema + " holds"
		}
	}
	if was.Status == resolve.Unchecked {
		return "before the change, " + phrase.Why(was.Unchecked)
	}
	return "after the change, " + phrase.Why(now.Unchecked)
}

func isUnknown(b *resolve.Binding, name string) bool {
	return slices.ContainsFunc(b.Search.Candidates, func(c resolve.Candidate) bool { return c.Name.String() == name && c.Outcome == resolve.Unknown })
}

// commonCause names a fault of the path itself, which breaks every name that meets it.
func commonCause(was, now *resolve.Binding, fault *resolve.Error) string {
	if fault == nil || was.Search == nil || !was.Search.ByPath {
		return ""
	}
	switch {
	case fault.Condition == "MISSING_CATALOG_ABILITY.FUNCTIONS", fault.Condition == "MISSING_CATALOG_ABILITY.TABLE_VALUED_FUNCTIONS":
		return "the catalog " + fault.Params["plugin"] + " holds no functions, and Spark fails every call that reaches it on the path"
	case fault.Condition == "REQUIRES_SINGLE_PART_NAMESPACE":
		schema, _ := audit.Split(fault.Params["identifier"])
		return "the path entry " + strings.ReplaceAll(schema, "`", "") + " is not a schema of a catalog, and Spark fails every name that reaches it"
	case audit.IsBuiltin(was.Target.String()) && now.Target == nil:
		return "system.builtin is not on the new path, so no builtin is found by its bare name"
	case audit.IsTemporary(was.Target.String()) && now.Target == nil && !searched(now, audit.IsTemporary):
		return "system.session is not on the new path, so no temporary object is found by its bare name"
	}
	return ""
}

func searched(b *resolve.Binding, matches func(string) bool) bool {
	return b.Search != nil && slices.ContainsFunc(b.Search.Candidates, func(c resolve.Candidate) bool { return matches(c.Name.String()) })
}

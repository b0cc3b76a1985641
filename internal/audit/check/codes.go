package check

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/replay"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source"
)

// The codes that check adds to those of the engine and the file readers.
// Users' comments and baselines hold them, so they are never renamed.
const (
	hiddenByBuiltin     = "hidden-by-builtin"
	hidesBuiltin        = "hides-builtin"
	tempHidesStored     = "temp-hides-stored"
	nameOnPathTwice     = "name-on-path-twice"
	missingPathEntry    = "missing-path-entry"
	unknownPathEntry    = "unknown-path-entry"
	repeatedPathEntry   = "repeated-path-entry"
	schemaBeforeBuiltin = "schema-before-builtin"
	catalogHidesSchema  = "catalog-hides-schema"
	pathDisabled        = "path-disabled"
	frozenPathDiffers   = "frozen-path-differs"
	notCreated          = "not-created"
	uncheckedName       = "unchecked-name"
	possibleMisspelling = "possible-misspelling"

	unsetVariable = "unset-variable"
)

// Code is a kind of finding other than an error condition of Spark's.
type Code struct {
	Name     string
	Severity report.Severity
	Summary  string
}

// Codes lists every code. docs/warnings.md has an entry and an example for each.
var Codes = []Code{
	{hiddenByBuiltin, report.Warning, "A builtin hides a user's function"},
	{hidesBuiltin, report.Warning, "A user's function hides a builtin"},
	{tempHidesStored, report.Warning, "A temporary object hides a stored one"},
	{nameOnPathTwice, report.Warning, "Two entries of the path hold the name"},
	{missingPathEntry, report.Warning, "An entry of the path does not exist"},
	{repeatedPathEntry, report.Warning, "An entry of the path repeats"},
	{schemaBeforeBuiltin, report.Warning, "A schema is ahead of system.builtin"},
	{catalogHidesSchema, report.Warning, "A catalog hides a schema of the same name"},
	{pathDisabled, report.Warning, "A path is set while the feature is off"},
	{frozenPathDiffers, report.Warning, "A frozen path gives another answer than the live one"},
	{notCreated, report.Warning, "No checked file creates the object"},
	{uncheckedName, report.Warning, "A name could not be checked"},
	{unknownPathEntry, report.Notice, "Nothing describes an entry of the path"},
	{possibleMisspelling, report.Notice, "An unchecked name is spelt much like a known one"},
	{"handled-error", report.Notice, "An error that Spark would not fail on"},
	{unsetVariable, report.Notice, "A ${variable} has no value"},
	{"unparsed-template", report.Notice, "A statement does not parse without its variables"},
	{source.CodeTemplate, report.Notice, "A file is an unrendered template"},
	{source.CodeRunNotFollowed, report.Notice, "A notebook's %run is not followed"},
	{source.CodeDynamicSQL, report.Notice, "Python computes the SQL"},
	{source.CodeUnreadCode, report.Notice, "Code in another language is not read"},
	{replay.DamagedLine, report.Error, "A line of a query log cannot be used"},
	{audit.UnreadableFile, report.Error, "A file cannot be read"},
}

func codeNamed(name string) (Code, bool) {
	i := slices.IndexFunc(Codes, func(c Code) bool { return c.Name == name })
	if i < 0 {
		return Code{Name: name, Severity: report.Warning, Summary: name}, false
	}
	return Codes[i], true
}

// IsCode reports whether a name is one of [Codes], or has the form of an error condition.
func IsCode(name string) bool {
	_, listed := codeNamed(name)
	return listed || name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.") == ""
}

// covers reports whether a list names a code, or the condition that it is a case of.
func covers(list []string, code string) bool {
	condition, _, _ := strings.Cut(code, ".")
	return slices.ContainsFunc(list, func(name string) bool {
		return strings.EqualFold(name, code) || strings.EqualFold(name, condition)
	})
}

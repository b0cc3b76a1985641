package props

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Options are settings whose names may be in any case, such as a JDBC driver's.
type Options struct{ byLowerName map[string]option }

type option struct{ name, value string }

// NewOptions returns an empty set.
func NewOptions() Options { return Options{map[string]option{}} }

// Options returns the properties for a connector that ignores the case of keys.
func (p Properties) Options() (Options, error) {
	options := NewOptions()
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if err := options.Add(key, p[key]); err != nil {
			return Options{}, err
		}
	}
	return options, nil
}

// Put sets an option, whatever it was.
func (o Options) Put(name, value string) { o.byLowerName[strings.ToLower(name)] = option{name, value} }

// Add refuses to choose between two spellings of an option, or two values of a
// security option. Of any other that a URL repeats, the last holds, as in the drivers.
func (o Options) Add(name, value string) error {
	name = strings.TrimSpace(name)
	if earlier, given := o.byLowerName[strings.ToLower(name)]; given && earlier.value != value {
		if ConcernsSecurity(name) || earlier.name != name && earlier.value != "" {
			return GivenTwice(name)
		}
	}
	if name != "" {
		o.Put(name, value)
	}
	return nil
}

// GivenTwice is the error for an option with two values.
func GivenTwice(name string) error {
	return fmt.Errorf("the option %s is given twice, with different values: keep one", name)
}

// Over lays these options over others. An empty value hides nothing.
func (o Options) Over(others Options) Options {
	merged := Options{maps.Clone(others.byLowerName)}
	for key, given := range o.byLowerName {
		if given.value != "" || !merged.Has(key) {
			merged.byLowerName[key] = given
		}
	}
	return merged
}

// Names returns the names as they were given, sorted.
func (o Options) Names() []string {
	var names []string
	for _, given := range o.byLowerName {
		names = append(names, given.name)
	}
	slices.Sort(names)
	return names
}

// Get returns the value of the first of the options that has one.
func (o Options) Get(names ...string) string {
	return o.byLowerName[strings.ToLower(o.Which(names...))].value
}

// Exact returns an option's value only if its name has this very case. An
// option that weakens another counts only where the driver would know it.
func (o Options) Exact(name string) string {
	if given := o.byLowerName[strings.ToLower(name)]; given.name == name {
		return given.value
	}
	return ""
}

// Which returns the first of the names that has a value, or "".
func (o Options) Which(names ...string) string {
	for _, name := range names {
		if o.byLowerName[strings.ToLower(name)].value != "" {
			return name
		}
	}
	return ""
}

// Has reports whether an option is given, even without a value.
func (o Options) Has(name string) bool {
	_, given := o.byLowerName[strings.ToLower(name)]
	return given
}

// Flag reads an option that is on or off. As for the drivers, one without a value is on.
func (o Options) Flag(name string) (bool, error) {
	if o.Has(name) && o.Get(name) == "" {
		return true, nil
	}
	return readSwitch(name, o.Get(name))
}

// FirstOn returns the first of the switches that is on, or "". One without a value is off.
func (o Options) FirstOn(names ...string) (string, error) {
	for _, name := range names {
		if isOn, err := readSwitch(name, o.Get(name)); isOn || err != nil {
			return name, err
		}
	}
	return "", nil
}

// RefuseUnhandled is [Properties.RefuseUnhandled] for names in any case.
func (o Options) RefuseUnhandled(handled ...string) error {
	lowered := make([]string, len(handled))
	for i, pattern := range handled {
		lowered[i] = strings.ToLower(pattern)
	}
	for _, name := range o.Names() {
		if demandsSecurity(name, o.Get(name)) && !matchesAny(lowered, strings.ToLower(name)) {
			return UnsupportedOption(name)
		}
	}
	return nil
}

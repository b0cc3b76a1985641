package project

import "slices"

// Pattern is one of the project's globs, and the key that it is under.
type Pattern struct{ Key, Glob string }

// Patterns lists those that take files, and those that leave them out.
func (p *Project) Patterns() (taking, excluding []Pattern) {
	taking = p.Include.under("include")
	for _, job := range p.Jobs {
		taking = append(taking, job.Files.under("job.files")...)
	}
	return taking, p.Exclude.under("exclude")
}

func (g Globs) under(key string) (patterns []Pattern) {
	for _, glob := range g {
		patterns = append(patterns, Pattern{key, glob})
	}
	return patterns
}

// Unmatched deletes the patterns that match a name.
func (p *Project) Unmatched(patterns []Pattern, name string) []Pattern {
	if len(patterns) == 0 {
		return nil
	}
	relative := p.relative(name)
	return slices.DeleteFunc(patterns, func(pattern Pattern) bool { return Globs{pattern.Glob}.match(relative) })
}

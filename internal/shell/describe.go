package shell

import (
	"context"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// describe follows the path as a query does, which DESCRIBE does not.
func (c *call) describe(ctx context.Context) error {
	if c.argument == "" {
		return c.list(ctx, relations)
	}
	p, err := parsePattern(c.argument)
	if err != nil {
		return err
	}
	if !p.hasWildcard() {
		var name path.Name
		for _, part := range p {
			name = append(name, part.literal)
		}
		return c.describeName(ctx, name, allKinds)
	}
	matches := relations.find(ctx, c, p)
	if matches == nil {
		c.say(relations.nothingFound(p))
	}
	for _, match := range matches {
		if err := c.describeName(ctx, match.name, kindsOf[catalog.Relations]); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) describeName(ctx context.Context, name path.Name, kinds []resolve.Kind) error {
	found, missed, err := c.meanings(ctx, name.String(), kinds)
	if err != nil {
		return err
	}
	if bound := slices.DeleteFunc(slices.Clone(found), func(r *resolve.Result) bool { return statusOf(r) != resolve.Bound }); len(bound) > 0 {
		found = bound
	} else if len(found) > 0 {
		found = found[:1] // Whatever it may be, the reason is the same.
	}
	for _, result := range found {
		c.answer(description(result))
	}
	if len(found) == 0 && len(missed[0].Errors) > 0 {
		return missed[0].Errors[0]
	}
	return nil
}

// description tells all that is known of an inspected name.
func description(result *resolve.Result) report.Answer {
	b := &result.Bindings[0]
	if b.Status == resolve.Unchecked {
		return report.Answer{Notes: []string{b.Ref + " cannot be described: " + phrase.Why(b.Unchecked)}}
	}
	a := report.Answer{Title: phrase.Noun(b.Kind) + " " + b.Target.String()}
	note := func(label, text string) {
		if text != "" {
			a.Notes = append(a.Notes, label+": "+strings.ReplaceAll(text, "\n", "\n  "))
		}
	}
	if object := b.Object; object != nil {
		if object.Kind.Class() == catalog.Relations {
			a.Columns, a.Rows = []string{"column", "type", "note", "comment"}, columnRows(object, object.Columns)
		} else if object.Signature != nil {
			a.Title += signatureText(object)
			a.Columns, a.Rows = []string{"parameter", "type", "note", "comment"}, columnRows(object, object.Signature.Params)
		}
		if object.Kind.Class() == catalog.Relations && object.Columns == nil {
			note("columns", "not known")
		}
		note("comment", object.Comment)
		note("format", object.Provider)
		if body := object.Body; body != nil {
			note("body", secret.MaskSQL(body.SQL))
			note("its body's frozen path", path.New(body.Path...).String())
		}
	}
	note("hides", strings.Join(report.Shadowed(b), ", "))
	if len(result.Errors) > 0 {
		note("it cannot be used", result.Errors[0].Message)
	}
	return a
}

func columnRows(object *catalog.Object, columns []catalog.Column) (rows [][]string) {
	for _, column := range columns {
		var notes []string
		if column.NotNull {
			notes = append(notes, "not null")
		}
		if column.HasDefault {
			notes = append(notes, "has a default")
		}
		if slices.ContainsFunc(object.PartitionColumns, func(name string) bool { return strings.EqualFold(name, column.Name) }) {
			notes = append(notes, "partition")
		}
		rows = append(rows, []string{column.Name, column.Type.String(), strings.Join(notes, ", "), column.Comment})
	}
	return rows
}

package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// why explains a name as each kind of thing that it could mean. If it means
// nothing, the searches for a table and a function are shown.
func (c *call) why(ctx context.Context) error {
	text, isCall := strings.CutSuffix(c.argument, "()")
	name, err := parseName(text)
	if err != nil {
		return err
	}
	kinds := routineKinds
	var column []*resolve.Binding
	if !isCall {
		kinds = allKinds
		column, err = c.column(ctx, name)
		if err != nil {
			return err
		}
	}
	if column != nil {
		c.explain(column)
	}
	found, missed, err := c.meanings(ctx, text, kinds)
	isMissed := len(found) == 0 && column == nil
	if isMissed {
		found = missed
	}
	for _, result := range found {
		c.answer(report.Answer{Bindings: report.Shown(result, report.Detail{Explain: true, All: c.Out.Detail.All})})
		for _, fault := range result.Errors {
			c.fail(fault)
		}
	}
	if err == nil && isMissed && !isCall && len(name) == 1 {
		c.say("For a column that the last statement does not name, write TABLE." + name.String() + ".")
	}
	return err
}

var (
	routineKinds = []resolve.Kind{resolve.Function, resolve.TableFunction, resolve.Procedure}
	allKinds     = slices.Concat([]resolve.Kind{resolve.Table}, routineKinds, []resolve.Kind{resolve.Variable})
)

func parseName(text string) (path.Name, error) {
	shown := secret.MaskSQL(text)
	name, err := parser.ParseName(shown)
	if fault, ok := errors.AsType[*resolve.Error](err); ok {
		err = fmt.Errorf("%s is not a name: %s", shown, fault.Message)
	}
	return name, err
}

// meanings returns what a name is or may be, as each of some kinds, and its vain searches as a table and a function.
func (c *call) meanings(ctx context.Context, name string, kinds []resolve.Kind) (found, missed []*resolve.Result, err error) {
	for _, kind := range kinds {
		result, err := c.inspect(ctx, kind, name)
		switch {
		case err != nil:
			return nil, nil, err
		case statusOf(result) != resolve.Failed:
			found = append(found, result)
		case kind == resolve.Table || kind == resolve.Function:
			missed = append(missed, result)
		}
	}
	return found, missed, nil
}

// inspect leaves the faults of the name in the result, and returns any other.
func (c *call) inspect(ctx context.Context, kind resolve.Kind, name string) (*resolve.Result, error) {
	return keepingFaults(c.Session.Inspect(ctx, kind, name, resolve.Trace()))
}

func keepingFaults(result *resolve.Result, err error) (*resolve.Result, error) {
	if _, ofSQL := errors.AsType[*resolve.Error](err); ofSQL {
		err = nil
	}
	return result, err
}

// statusOf returns that of an inspected name.
func statusOf(result *resolve.Result) resolve.Status {
	if len(result.Bindings) == 0 {
		return resolve.Failed
	}
	return result.Bindings[0].Status
}

func (c *call) explain(bindings []*resolve.Binding) {
	c.answer(report.Answer{Bindings: bindings})
	for _, b := range bindings {
		if b.Error != nil {
			c.fail(b.Error)
		}
	}
}

// column returns what a name means as a column, and the relations that decide it. A column has a meaning
// only in a statement: the last one, or else one that reads it from the table that qualifies it.
func (c *call) column(ctx context.Context, name path.Name) ([]*resolve.Binding, error) {
	if last, ok := c.past.lastStatement(); ok {
		result, err := keepingFaults(last.before.Resolve(ctx, last.statement.Text, resolve.Trace()))
		if bindings := columnBindings(result, name); bindings != nil || err != nil {
			return bindings, err
		}
	}
	for parts := len(name) - 1; parts > 0; parts-- {
		table, column := name[:parts], name[parts:]
		if b, _ := c.Session.Relation(ctx, table.Quoted()); b.Status == resolve.Bound {
			result, err := keepingFaults(c.Session.Resolve(ctx, "SELECT ("+column.String()+") FROM "+table.String(), resolve.Trace()))
			return columnBindings(result, column), err
		}
	}
	return nil, nil
}

// columnBindings picks a statement's own references to a column, and then the relations that they are, or may be, in.
func columnBindings(result *resolve.Result, name path.Name) []*resolve.Binding {
	columns := report.Distinct(result.Bindings, func(b *resolve.Binding) bool {
		if b.Kind != resolve.Column || len(b.Via) > 0 {
			return false
		}
		ref := b.Written()
		return len(ref) >= len(name) && ref[len(ref)-len(name):].EqualFold(name)
	})
	return append(columns, report.Distinct(result.Bindings, func(relation *resolve.Binding) bool {
		isRelation := len(relation.Via) == 0 && (relation.Kind == resolve.Table || relation.Kind == resolve.View)
		return isRelation && slices.ContainsFunc(columns, func(column *resolve.Binding) bool {
			return column.Status != resolve.Bound || slices.Equal(column.Owner, relation.Target)
		})
	})...)
}

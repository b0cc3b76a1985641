package sparkmeta

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/path"
)

// ViewBody returns a view's text with the context in its properties.
func ViewBody(sql string, p props.Properties) (*catalog.Body, error) {
	view := p.Under("view.")
	body, err := bodyOf(sql, view, view["resolutionPath"])
	if err != nil {
		return nil, err
	}
	if database := view["default.database"]; body.Catalog == "" && database != "" { // before Spark 3
		body.Namespace = path.Name{database}
	}
	body.Evolves = view["schemaMode"] == "EVOLUTION"
	body.QueryColumns, err = Numbered(p, "view.query.out.numCols", "view.query.out.col.")
	return body, err
}

// FunctionBody returns a SQL function's text with the context in its properties.
func FunctionBody(sql string, p props.Properties) (*catalog.Body, error) {
	return bodyOf(sql, p, p["function.resolutionPath"])
}

func bodyOf(sql string, p props.Properties, frozenPath string) (*catalog.Body, error) {
	body := &catalog.Body{SQL: sql}
	current, err := Numbered(p, "catalogAndNamespace.numParts", "catalogAndNamespace.part.")
	if err != nil {
		return nil, err
	}
	if len(current) > 0 {
		body.Catalog, body.Namespace = current[0], current[1:]
	}
	if conf := secret.Without(p.Under("sqlConfig.")); len(conf) > 0 {
		body.Conf = conf
	}
	if frozenPath == "" {
		return body, nil
	}
	if err := budget.CheckSource("a frozen path", frozenPath); err != nil {
		return nil, err
	}
	if json.Unmarshal([]byte(frozenPath), &body.Path) != nil || slices.ContainsFunc(body.Path, func(entry path.Name) bool { return len(entry) == 0 }) {
		return nil, fmt.Errorf("the frozen path %.100q is not a JSON array of names", frozenPath)
	}
	return body, nil
}

// Numbered reads a list that is stored as a count and the keys prefix0, prefix1 and so on.
func Numbered(p props.Properties, countKey, prefix string) (items []string, err error) {
	count, err := p.Int(countKey, 0, 0)
	for i := range count {
		item, ok := p[prefix+strconv.Itoa(i)]
		if !ok {
			return nil, fmt.Errorf("the property %s%d is missing", prefix, i)
		}
		items = append(items, item)
	}
	return items, err
}

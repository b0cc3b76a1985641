// Package layer holds the rules that are laid over every connector alike.
package layer

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/internal/remote/wire"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/path"
)

// Source is a catalog that can be closed.
type Source interface {
	catalog.Catalog
	io.Closer
}

// Guard keeps from a connector the names that its traits rule out, and keeps
// secrets out of what it returns.
func Guard(source catalog.Catalog, scrubber secret.Scrubber) Source {
	return guard{source, scrubber}
}

type guard struct {
	catalog.Catalog
	scrubber secret.Scrubber
}

func (g guard) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	traits, namespace := g.Traits(), name.Parent()
	if class == catalog.Namespaces {
		namespace = name
	}
	tooShallow := class != catalog.Namespaces && len(namespace) < traits.Depth
	if len(name) == 0 || name.Last() == "" || tooShallow || !mayExist(traits, namespace) || !holds(traits, class) {
		return nil, catalog.ErrNotFound
	}
	object, err := g.Catalog.Load(ctx, class, name)
	switch {
	case err != nil:
		return nil, Scrub(err, g.scrubber)
	case object == nil || object.Kind.Class() != class:
		return nil, errors.New("asked for " + name.String() + ", the connector gave no object of that class")
	}
	if object.Body != nil {
		if err := budget.CheckSource("the text of the "+string(object.Kind), object.Body.SQL); err != nil {
			return nil, err
		}
	}
	return wire.WithoutSecrets(object), nil
}

func (g guard) List(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	if !mayExist(g.Traits(), namespace) {
		return nil, catalog.ErrNotFound
	}
	entries, err := g.Catalog.List(ctx, class, namespace)
	if err != nil {
		return nil, Scrub(err, g.scrubber)
	}
	return entries, nil
}

func (g guard) Naming(ctx context.Context) (naming.Rules, error) {
	rules, err := naming.Of(ctx, g.Catalog)
	if err != nil {
		return naming.Rules{}, Scrub(err, g.scrubber)
	}
	return rules, nil
}

func (g guard) Close() error {
	if closer, ok := g.Catalog.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

func mayExist(traits catalog.Traits, namespace path.Name) bool {
	return (traits.Depth == 0 || len(namespace) <= traits.Depth) && !slices.Contains(namespace, "")
}

func holds(traits catalog.Traits, class catalog.Class) bool {
	switch class {
	case catalog.Functions:
		return traits.Functions || traits.TableFunctions
	case catalog.Procedures:
		return traits.Procedures
	}
	return true
}

// These bound a message, which may repeat all that a server sent.
const maxErrorWords, maxErrorBytes = 100, 64 << 10

// Scrub returns err on one short line, without secrets.
// [errors.Is] still sees the cause, but nothing can unwrap its text.
func Scrub(err error, scrubber secret.Scrubber) error {
	if err == nil || err == catalog.ErrNotFound || err == catalog.ErrUnknown { //nolint:errorlint // only the bare ones have no text to clean
		return err
	}
	message := scrubber.Replace(err.Error())
	words := strings.Fields(message[:min(len(message), maxErrorBytes)])
	if len(words) > maxErrorWords {
		words = append(words[:maxErrorWords], "...")
	}
	for i, word := range words {
		words[i] = fault.Clip(word)
	}
	if text := strings.Join(words, " "); text != err.Error() {
		return scrubbed{text, err}
	}
	return err
}

type scrubbed struct {
	text  string
	cause error
}

func (s scrubbed) Error() string        { return s.text }
func (s scrubbed) Is(target error) bool { return errors.Is(s.cause, target) }

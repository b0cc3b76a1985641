package registry

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/internal/secret"
)

const (
	referencePrefix    = "@baleia-secret["
	fromEnv, fromFile  = "env", "file"
	maxSecretFileBytes = 64 << 10
)

// reference is a value of the form @baleia-secret[origin:key]. An origin that
// is neither env nor file is a catalog.
type reference struct{ origin, key string }

func (r reference) toCatalog() bool { return r.origin != fromEnv && r.origin != fromFile }

// parseReference reports false for a plain value. Its errors do not quote the
// value, which may be a secret that was typed in the wrong place.
func parseReference(value string) (reference, bool, error) {
	rest, ok := strings.CutPrefix(value, referencePrefix)
	if !ok {
		return reference{}, false, nil
	}
	inside, after, closed := strings.Cut(rest, "]")
	origin, key, _ := strings.Cut(inside, ":")
	var problem string
	switch {
	case !closed || after != "" || origin == "" || key == "":
		problem = "a secret reference is the whole value, in the form @baleia-secret[ORIGIN:KEY]"
	case origin == fromEnv && !isVariableName(key):
		problem = "an env reference names a variable in upper-case letters, digits and underscores"
	case origin == fromFile && !isFileName(key):
		problem = "a file reference names a file directly in the secrets folder, in letters, digits, '.', '_' and '-'"
	default:
		return reference{origin, key}, true, nil
	}
	return reference{}, false, errors.New(problem)
}

func isVariableName(s string) bool {
	return consistsOf(s, upperLetters+digits+"_") && !consistsOf(s[:1], digits)
}

func isFileName(s string) bool {
	return consistsOf(s, lowerLetters+upperLetters+digits+"._-") && s != "." && s != ".."
}

// trinoReference matches Trino's own ${PROVIDER:key}, which may be part of a value.
var trinoReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{([a-zA-Z][a-zA-Z0-9_-]*):([^}]+)}`)
})

// Secrets is where references are resolved from.
type Secrets struct {
	// Dir is the base folder of file references, which are an error without one.
	Dir string
	// Entries are what references to catalogs read.
	Entries map[string]Entry
}

// Resolve returns what a value stands for. Files are read on every call.
func (s Secrets) Resolve(value string) (string, error) {
	r, ok, err := parseReference(value)
	if err != nil {
		return "", err
	}
	if !ok {
		return expandEnvironment(value)
	}
	found, err := s.follow(r)
	if err != nil || !r.toCatalog() {
		return found, err
	}
	return expandEnvironment(found)
}

func (s Secrets) follow(r reference) (value string, err error) {
	switch r.origin {
	case fromEnv:
		value, err = secret.Variable(r.key)
	case fromFile:
		value, err = s.file(r.key)
	default:
		stored, ok := s.Entries[r.origin].Properties[r.key]
		if !ok {
			return "", fmt.Errorf("the registry has no catalog %q with a property %q", r.origin, r.key)
		}
		value = stored
	}
	if strings.HasPrefix(value, referencePrefix) {
		return "", fmt.Errorf("%q in %q is itself a secret reference, and references do not chain", r.key, r.origin)
	}
	return value, err
}

// expandEnvironment refuses the references that only Trino can follow.
func expandEnvironment(value string) (string, error) {
	for _, parts := range trinoReference().FindAllStringSubmatch(value, -1) {
		if provider := parts[1]; !strings.EqualFold(provider, fromEnv) {
			return "", fmt.Errorf("only Trino can ask the secrets provider %q", provider)
		}
	}
	return secret.ExpandEnvironment(value)
}

func (s Secrets) file(name string) (string, error) {
	if s.Dir == "" {
		return "", fmt.Errorf("the secret file %q needs a base folder: pass --secrets-dir", name)
	}
	root, err := os.OpenRoot(s.Dir) // A Root follows no symlink out of itself.
	if err != nil {
		return "", fmt.Errorf("secrets folder: %w", err)
	}
	defer root.Close()
	data, err := readRegular(root.Stat, root.Open, name, maxSecretFileBytes)
	if err == nil && !utf8.Valid(data) {
		err = errors.New("it is not UTF-8 text")
	}
	if err != nil {
		return "", fmt.Errorf("secret file %q: %w", name, err)
	}
	if line, ok := strings.CutSuffix(string(data), "\r\n"); ok {
		return line, nil
	}
	return strings.TrimSuffix(string(data), "\n"), nil
}

// readRegular reads a file of bounded size. It looks before it opens, since
// opening a named pipe would block.
func readRegular(stat func(string) (os.FileInfo, error), open func(string) (*os.File, error), name string, limit int64) ([]byte, error) {
	info, err := stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	return data, err
}

// copyCatalogSecrets replaces each reference to a catalog with the value that
// it names, so that the entry is complete without the other one.
func (e *Entry) copyCatalogSecrets(entries map[string]Entry) error {
	for _, key := range e.Keys() {
		r, ok, _ := parseReference(e.Properties[key])
		if !ok || !r.toCatalog() {
			continue
		}
		value, err := Secrets{Entries: entries}.follow(r)
		if err != nil {
			return fmt.Errorf("property %q: %w", key, err)
		}
		e.Properties[key] = value
		if !slices.Contains(e.Sealed, key) {
			e.Sealed = append(e.Sealed, key)
		}
	}
	return nil
}

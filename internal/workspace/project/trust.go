package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sqlpath.example/sqlpath.git/internal/boundary"
)

// TrustVariable is the environment's list of the folders whose project files are trusted.
const TrustVariable = "SQLPATH_TRUST_PROJECT"

// Trust is the authority of a project file. Someone else may have written it, so
// until the user trusts it, it reaches nothing outside its repository.
// The zero value, for no file, permits everything.
type Trust struct {
	// untrusted names the file, and is empty if it is trusted.
	untrusted  string
	repository boundary.Boundary
}

func trustOf(file string, trusted bool) Trust {
	folder := boundary.Canonical(filepath.Dir(file))
	isFolder := func(listed string) bool {
		// A relative name such as "." would stand for every project in turn.
		return filepath.IsAbs(listed) && boundary.Canonical(listed) == folder
	}
	if trusted || slices.ContainsFunc(filepath.SplitList(os.Getenv(TrustVariable)), isFolder) {
		return Trust{}
	}
	return Trust{untrusted: file, repository: boundary.Around(folder)}
}

// Given reports whether the file may ask for anything.
func (t Trust) Given() bool { return t.untrusted == "" }

// Permit returns an error unless the file is trusted. The request completes "asks to".
func (t Trust) Permit(request string) error {
	if t.Given() {
		return nil
	}
	return fmt.Errorf("%s asks to %s, which %w: pass --trust-project, or add %s to the list %s",
		t.untrusted, request, errUntrusted, boundary.Canonical(filepath.Dir(t.untrusted)), TrustVariable)
}

var errUntrusted = errors.New("needs your trust")

// IsRefusal reports whether an error is one of [Trust.Permit].
func IsRefusal(err error) bool { return errors.Is(err, errUntrusted) }

// PermitFile is [Trust.Permit] for a file that may lie outside the repository.
// An empty name is no file.
func (t Trust) PermitFile(role, name string) error {
	if name == "" || t.Given() || t.repository.Holds(name) {
		return nil
	}
	return t.Permit(fmt.Sprintf("read the %s %s from outside its repository", role, name))
}

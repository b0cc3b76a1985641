package registry

import (
	"errors"
	"fmt"
)

// ErrMissing says that there is no registry at a location. The first write makes one.
var ErrMissing = errors.New("there is no registry")

// missingError is [ErrMissing], with what was found instead.
type missingError string

func (m missingError) Error() string { return string(m) }

func (missingError) Is(target error) bool { return target == ErrMissing }

// Code says why the registry refused a change. Codes appear in JSON output.
type Code string

// The codes.
const (
	CodeInvalid          Code = "invalid"
	CodeReserved         Code = "reserved_name"
	CodeExists           Code = "already_exists"
	CodeNotFound         Code = "not_found"
	CodeCorrupt          Code = "corrupt_entry"
	CodeConcurrentChange Code = "concurrent_change"
)

// Refusal is a change that a working registry would not make.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

func refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func newerFormat(found int) error {
	return fmt.Errorf("it has format %d, and this sqlpath knows formats up to %d: upgrade sqlpath", found, format)
}

func unreadableLedger(place string, err error) error {
	return fmt.Errorf("cannot tell which catalogs in Trino are managed: %w; restore %s, or delete it to leave them all adopted", err, place)
}

package subst

import (
	"context"

	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

// Masked masks the secrets that the engine has no use for, before it can make anything of them.
func (t Text) Masked(ctx context.Context) Text {
	t.secrets = secret.FindUntil(ctx, t.SQL)
	t.isWritten = t.Edits == nil
	t.masked = t.secrets.Bindable()
	t.SQL = t.masked.Text
	return t
}

// AsWritten reports whether SQL is known to be the very text that was written.
func (t Text) AsWritten() bool { return t.isWritten && t.secrets.None() }

// Shown returns the text as it was written, with every secret masked.
func (t Text) Shown(written string) secret.Masked {
	if t.isWritten {
		return t.secrets.Shown()
	}
	return secret.FindIn(written).Shown()
}

// Unset returns the places in SQL of the variables that are not set.
func (t Text) Unset() []ast.Span {
	var unset []ast.Span
	for _, edit := range t.Edits {
		if edit.Unset {
			unset = append(unset, t.masked.Span(edit.To))
		}
	}
	return unset
}

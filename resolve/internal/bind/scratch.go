package bind

import "sync"

// scratch is memory that one statement needs and the next can use again.
// Without it, two thirds of what a query allocates would be columns and bindings.
type scratch struct {
	columns  [4096]column
	bindings [256]Binding
	// used counts the columns that have been handed out.
	used int
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// newColumns returns n zero columns, which last until [Binder.Release].
func (b *Binder) newColumns(n int) []column {
	if s := b.scratch; s.used+n <= len(s.columns) {
		s.used += n
		return s.columns[s.used-n : s.used : s.used]
	}
	return make([]column, n)
}

// joinColumns returns the columns of left and right, and may use the spare capacity of left.
func (b *Binder) joinColumns(left, right []column) []column {
	if b.scratch.used+len(left)+len(right) > len(b.scratch.columns) {
		return append(left, right...)
	}
	both := b.newColumns(len(left) + len(right))
	copy(both[copy(both, left):], right)
	return both
}

// Release ends the life of the binder and of its Bindings.
func (b *Binder) Release() {
	s := b.scratch
	clear(s.columns[:s.used])
	clear(s.bindings[:min(len(b.Bindings), len(s.bindings))])
	s.used, b.scratch, b.Bindings = 0, nil, nil
	scratches.Put(s)
}

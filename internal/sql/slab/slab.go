// Package slab hands out memory from blocks, in place of many small allocations.
package slab

// Blocks double from minBlock to maxBlock; only Reset makes a larger one, of up to maxKept.
const minBlock, maxBlock, maxKept = 4, 32, 4096

// Slab is a source of values of one type. The zero Slab is ready.
type Slab[T any] struct {
	block []T
	// used counts what has been taken from the block, and total from all blocks.
	used, total int
}

// Take returns count zero values, with no room to spare.
func (s *Slab[T]) Take(count int) []T {
	if count > len(s.block)-s.used {
		s.block, s.used = make([]T, max(count, min(max(2*len(s.block), minBlock), maxBlock))), 0
	}
	s.used, s.total = s.used+count, s.total+count
	return s.block[s.used-count : s.used : s.used]
}

// Add returns a copy of value.
func (s *Slab[T]) Add(value T) *T {
	place := &s.Take(1)[0]
	*place = value
	return place
}

// Reset ends the life of all that was taken. As much again can then be taken without allocating.
func (s *Slab[T]) Reset() {
	if s.used == s.total && len(s.block) <= maxKept {
		clear(s.block[:s.used])
	} else {
		s.block = make([]T, min(2*s.total, maxKept))
	}
	s.used, s.total = 0, 0
}

package source

import "sqlpath.example/sqlpath.git/resolve"

// Block is a stretch of code that does not simply run once, where it stands. Nil is the top level.
type Block struct {
	Runs   resolve.Timing
	Parent *Block
}

// Encloses reports whether another block is this one, or inside it.
func (b *Block) Encloses(inner *Block) bool {
	for inner != b && inner != nil {
		inner = inner.Parent
	}
	return inner == b
}

// Function returns the innermost function that a block is part of, or nil.
func (b *Block) Function() *Block {
	for b != nil && b.Runs != resolve.Later {
		b = b.Parent
	}
	return b
}

// NoteCall says that a function of the file may run at this point.
func (f *File) NoteCall() { f.calls++ }

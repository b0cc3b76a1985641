package descent

import "iter"

// TokenType is one of the grammar's tokens. The zero value ends the input.
type TokenType uint16

// Token is a range of bytes in the scanned text.
type Token struct {
	Start, End int32
	Type       TokenType
}

// Kind is a rule of the grammar, or a labelled alternative of one.
type Kind uint16

// entry is a node as stored. Nodes are stored in preorder, so descendants follow their ancestor.
type entry struct {
	kind        Kind
	first, stop int32 // tokens; stop is exclusive
	next        int32 // the entry after the last descendant; 0 while the rule is running
}

// Tree is a parse tree. It is valid until its parser is used again.
type Tree struct {
	tokens  []Token
	entries []entry
}

// Node is a place in a Tree. The zero Node is an absent one, which has no kind, child or token.
type Node struct {
	tree  *Tree
	index int32
}

func (n Node) entry() *entry { return &n.tree.entries[n.index] }

// Present reports whether there is a node.
func (n Node) Present() bool { return n.tree != nil }

// Kind returns the rule or alternative that made the node, or 0 if it is absent.
func (n Node) Kind() Kind {
	if n.tree == nil {
		return 0
	}
	return n.entry().kind
}

// Tokens returns every token under a node that is present.
func (n Node) Tokens() []Token {
	e := n.entry()
	return n.tree.tokens[e.first:e.stop]
}

// Token returns the i-th token from the node's start. It may lie before or after the node.
func (n Node) Token(i int) Token { return n.tree.tokens[int(n.entry().first)+i] }

// First returns the node's first child.
func (n Node) First() Node { return n.childAt(n.index + 1) }

// After returns the child that follows the given one.
func (n Node) After(child Node) Node { return n.childAt(child.entry().next) }

func (n Node) childAt(index int32) Node {
	if n.tree == nil || index >= n.entry().next {
		return Node{}
	}
	return Node{n.tree, index}
}

// Child returns the first child of a kind.
func (n Node) Child(kind Kind) Node {
	child := n.First()
	for child.Present() && child.entry().kind != kind {
		child = n.After(child)
	}
	return child
}

// Last returns the node's last child.
func (n Node) Last() Node {
	var last Node
	for child := range n.Children() {
		last = child
	}
	return last
}

// Children yields the node's children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.Present() && yield(child); child = n.After(child) {
		}
	}
}

// All yields the children of a kind.
func (n Node) All(kind Kind) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.Present(); child = n.After(child) {
			if child.entry().kind == kind && !yield(child) {
				return
			}
		}
	}
}

// Count returns the number of children of a kind.
func (n Node) Count(kind Kind) int {
	count := 0
	for range n.All(kind) {
		count++
	}
	return count
}

// Find yields the outermost nodes of a kind, among the node itself and its descendants.
func (n Node) Find(kind Kind) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for found := n; found.Present(); {
			if found.entry().kind != kind {
				found = n.childAt(found.index + 1)
			} else if yield(found) {
				found = n.After(found)
			} else {
				return
			}
		}
	}
}

// Own yields the tokens that the node matched itself, and not through a child.
func (n Node) Own() iter.Seq[Token] {
	return func(yield func(Token) bool) {
		if n.tree == nil {
			return
		}
		child := n.First()
		for i, stop := n.entry().first, n.entry().stop; i < stop; {
			if child.Present() && child.entry().first == i {
				i, child = child.entry().stop, n.After(child)
			} else if yield(n.tree.tokens[i]) {
				i++
			} else {
				return
			}
		}
	}
}

// Has reports whether the node itself matched a token of the given type.
func (n Node) Has(want TokenType) bool {
	for token := range n.Own() {
		if token.Type == want {
			return true
		}
	}
	return false
}

// Len returns the number of children.
func (n Node) Len() int {
	count := 0
	for range n.Children() {
		count++
	}
	return count
}

// Offset returns how many tokens lie between the start of an ancestor and the node.
func (n Node) Offset(ancestor Node) int { return int(n.entry().first - ancestor.entry().first) }

// Extent returns the byte offsets of the start and end of a node that is present.
func (n Node) Extent() (start, end int) {
	e := n.entry()
	if e.first == e.stop {
		return int(n.tree.tokens[e.first].Start), int(n.tree.tokens[e.first].Start)
	}
	return int(n.tree.tokens[e.first].Start), int(n.tree.tokens[e.stop-1].End)
}

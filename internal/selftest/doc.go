// Package selftest holds tests about the project itself: its layers, its
// exported API and the examples in its manual. After a deliberate change,
//
//	go test ./internal/selftest -update
//
// rewrites api.txt and the examples' output, for review as a diff.
package selftest

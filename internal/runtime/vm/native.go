package vm

import "github.com/thicket/thicket/internal/runtime/program"

// Package is the generated code of one Go package.
type Package struct{}

// Native is a program's instructions as Go.
type Native struct {
	Tick func(Rules, *Walk) program.Address
}

type nativeTree struct{}

// Compiled reports whether the tree has generated code.
func (t *Tree) Compiled() bool { return t.own.native != nil }

package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func featuresOf(t *testing.T, source string) []string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p;"+source, 0)
	require.NoError(t, err)
	pkg, err := (&types.Config{IgnoreFuncBodies: true}).Check("p", files, []*ast.File{file}, nil)
	require.NoError(t, err)
	return features(pkg)
}

func TestWhatBreaksAUserFailsTheCheck(t *testing.T) {
	for _, change := range [][2]string{
		{"func F() {}", ""},
		{"func F(int) {}", "func F(int, ...int) {}"},
		{"func F(...int) {}", "func F([]int) {}"},
		{"func F(func(int)) {}", "func F(func(int) bool) {}"},
		{"func F[T any]() {}", "func F[T comparable]() {}"},
		{"const (A = iota; B)", "const (A = iota; C; B)"},
		{"const A = 1", "const A int = 1"},
		{"var V error", "var V any"},
		{"type T uint8", "type T int"},
		{"type T = int", "type T int"},
		{"type T struct{ X int }", "type T struct{ X int64 }"},
		{"type T struct{ X int }", "type T struct{ X int; y []int }"},
		{"type T struct{ u }; type u struct{ X int }", "type T struct{ u }; type u struct{}"},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}"},
		{"type T[X any] int; func (*T[X]) M(X) {}", "type T[X any] int; func (*T[X]) M(*X) {}"},
		{"type I interface{ M() }", "type I interface{ M(); N() }"},
		{"type I interface{ M() }", "type I interface{ M(); n() }"},
		{"type I interface{ M(); n() }", "type I interface{ n() }"},
		{"type I interface{ int | bool }", "type I interface{ int }"},
	} {
		err := compare(io.Discard, featuresOf(t, change[0]), featuresOf(t, change[1]))
		assert.ErrorContains(t, err, "removed or changed", "%q", change)
	}
	assert.ErrorContains(t, compare(io.Discard, nil, []string{"p: var V internal/runtime/host.System"}), "names an internal type")
}

func TestWhatBreaksNobodyPassesIt(t *testing.T) {
	for _, change := range [][2]string{
		{"func F(a int, f func(b int)) {}; func g() {}", "func F(x int, g func(y int)) {}; func H() {}"},
		{"type T struct{ X int; y int }", "type T struct{ Z, X int }; func (T) M() {}"},
		{"type I interface{ n() }", "type I interface{ M(); o() }"},
	} {
		assert.NoError(t, compare(io.Discard, featuresOf(t, change[0]), featuresOf(t, change[1])))
	}
}

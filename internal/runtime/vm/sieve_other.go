//go:build !amd64 || purego

package vm

import "github.com/thicket/thicket/internal/runtime/value"

func siftAVX2(*value.State, *value.Entity, int, int, *Gates, *[256][8]uint8, *Row, *uint32) (_, _, _ int, _ uint32) {
	panic("engine: built without AVX2")
}

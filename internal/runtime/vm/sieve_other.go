//go:build !amd64 || purego

package vm

func siftAVX2(*State, *Entity, int, int, *Gates, *[256][8]uint8, *Row, *uint32) (_, _, _ int, _ uint32) {
	panic("engine: built without AVX2")
}

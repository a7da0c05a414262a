//go:build !amd64 || purego

package kernel

import "unsafe"

// With hasAVX2 false, the compiler drops every call of the functions below.
const hasAVX2 = false

const unreachable = "kernel: built without AVX2"

func splitFlagsAVX2(*Row, int, *bool, *Row, *Row) int { panic(unreachable) }

func splitSpanAVX2(*Row, int, Row, Row, *Row, *Row) int { panic(unreachable) }

func findSpanAVX2(*Row, int, Row, Row, *uint32) int { panic(unreachable) }

func findUnsettledAVX2(*Row, int, *uint8, uint32, uint32, *uint32) int { panic(unreachable) }

func splitFloat32AVX2(*Row, int, unsafe.Pointer, uintptr, float32, float32, *Row, *Row) int {
	panic(unreachable)
}

func splitFloat64AVX2(*Row, int, unsafe.Pointer, uintptr, float64, float64, *Row, *Row) int {
	panic(unreachable)
}

func splitInt32AVX2(*Row, int, unsafe.Pointer, uintptr, int32, int32, *Row, *Row) int {
	panic(unreachable)
}

func siftAVX2(*State, int, int, *Gates, *Row, *uint32) (_, _, _ int) { panic(unreachable) }

// prefetch does nothing, since Go has no portable way to prefetch.
func prefetch(unsafe.Pointer, uintptr) {}

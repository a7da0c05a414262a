//go:build !amd64 || purego

package kernel

// HasAVX2 is false, so the compiler drops every call of the functions below.
const HasAVX2 = false

// Packing is used by the vector code alone.
var Packing [256][8]uint8

const unreachable = "kernel: built without AVX2"

func splitFlagsAVX2(*Row, int, *uint8, *Row, *Row, Row, Row, *uint32, Ahead) (passed, finds int) {
	panic(unreachable)
}

func splitSpanAVX2(*Row, int, Row, Row, *Row, *Row) int { panic(unreachable) }

func findSpanAVX2(*Row, int, Row, Row, *uint32) int { panic(unreachable) }

func findUnsettledAVX2(*Row, int, *uint8, uint32, uint32, *uint32, Ahead) int { panic(unreachable) }

func flagFloat32AVX2(*Row, int, *Pages, uintptr, uintptr, float32, float32, *uint8, Ahead) {
	panic(unreachable)
}

func flagFloat64AVX2(*Row, int, *Pages, uintptr, uintptr, float64, float64, *uint8, Ahead) {
	panic(unreachable)
}

func flagInt32AVX2(*Row, int, *Pages, uintptr, uintptr, int32, int32, *uint8, Ahead) {
	panic(unreachable)
}

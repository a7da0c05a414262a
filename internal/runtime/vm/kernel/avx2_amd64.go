//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// HasAVX2 says that the vector code is in use.
var HasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// Packing lists, for each mask of eight lanes, the lanes that are set: the
// permutation that moves them to the front.
var Packing = func() (table [256][8]uint8) {
	for mask := range table {
		n := 0
		for lane := range uint8(8) {
			if mask>>lane&1 != 0 {
				table[mask][n] = lane
				n++
			}
		}
	}
	return table
}()

//go:noescape
func splitFlagsAVX2(rows *Row, n int, flags *uint8, yes, no *Row, from, width Row, found *uint32, ahead Ahead) (passed, finds int)

//go:noescape
func splitSpanAVX2(rows *Row, n int, from, width Row, yes, no *Row) int

//go:noescape
func findSpanAVX2(rows *Row, n int, from, width Row, yes *uint32) int

//go:noescape
func findUnsettledAVX2(rows *Row, n int, results *uint8, cursor, running uint32, yes *uint32, ahead Ahead) int

//go:noescape
func flagFloat32AVX2(rows *Row, n int, pages *Pages, offset, stride uintptr, lo, hi float32, flags *uint8, ahead Ahead)

//go:noescape
func flagFloat64AVX2(rows *Row, n int, pages *Pages, offset, stride uintptr, lo, hi float64, flags *uint8, ahead Ahead)

//go:noescape
func flagInt32AVX2(rows *Row, n int, pages *Pages, offset, stride uintptr, lo, hi int32, flags *uint8, ahead Ahead)

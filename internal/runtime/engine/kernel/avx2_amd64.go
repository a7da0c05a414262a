//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// packing lists, for each mask of eight lanes, the lanes that are set: the
// permutation that moves them to the front.
//
//nolint:unused // the assembly reads it
var packing = func() (table [256][8]uint8) {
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
func splitFlagsAVX2(rows *Row, n int, flags *bool, yes, no *Row) int

//go:noescape
func splitSpanAVX2(rows *Row, n int, from, width Row, yes, no *Row) int

//go:noescape
func findSpanAVX2(rows *Row, n int, from, width Row, yes *uint32) int

//go:noescape
func findUnsettledAVX2(rows *Row, n int, results *uint8, cursor, running uint32, yes *uint32) int

//go:noescape
func splitFloat32AVX2(rows *Row, n int, base unsafe.Pointer, stride uintptr, lo, hi float32, yes, no *Row) int

//go:noescape
func splitFloat64AVX2(rows *Row, n int, base unsafe.Pointer, stride uintptr, lo, hi float64, yes, no *Row) int

//go:noescape
func splitInt32AVX2(rows *Row, n int, base unsafe.Pointer, stride uintptr, lo, hi int32, yes, no *Row) int

//go:noescape
func siftAVX2(states *State, from, to int, gates *Gates, rows *Row, trees *uint32) (next, due, slotless int)

//go:noescape
func prefetch(start unsafe.Pointer, size uintptr)

//go:build !purego

package vm

// siftAVX2 is Sieve.sift for a multiple of eight states. It stops before the
// first eight that hold one with a period, or one that it cannot judge.
//
//go:noescape
func siftAVX2(states *State, entities *Entity, first, n int, gates *Gates, packing *[256][8]uint8, rows *Row, trees *uint32) (taken, due, slotless int, highest uint32)

//go:build !purego

package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// siftAVX2 is Sieve.sift for a multiple of eight states. It stops before the
// first eight that hold one with a period, or one that it cannot judge.
//
//go:noescape
func siftAVX2(states *value.State, entities *value.Entity, first, n int, gates *Gates, packing *[256][8]uint8, rows *Row, trees *uint32) (taken, due, slotless int, highest uint32)

// The assembly finds the fields of a state by these offsets.
//
//nolint:unused // The linter does not read assembly.
const (
	stateOwner  = unsafe.Offsetof(value.State{}.Owner)
	stateSystem = unsafe.Offsetof(value.State{}.System)
)

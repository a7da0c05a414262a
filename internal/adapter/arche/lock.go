package arche

import (
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
)

var worldLocks = layout.Find[ecs.Mask](reflect.TypeFor[ecs.World](), "locks", "locks")

// Lock implements [world.World]. Only a query can lock an arche world, and only from
// one goroutine. So the adapter and its queries share one, which the outermost
// takes, and workers may open queries inside it. When the game has used up all
// locks, the world is locked without it.
func (w *World) Lock() {
	if w.lockers.Add(1) == 1 && (!w.Locked() || w.Locks() < ecs.MaskTotalBits) {
		w.lock, w.holdsLock = w.game.Query(nil), true
	}
}

// Unlock implements [world.World].
func (w *World) Unlock() {
	if w.lockers.Add(-1) == 0 && w.holdsLock {
		w.holdsLock = false
		w.lock.Close()
	}
}

// Locked implements [world.World].
func (w *World) Locked() bool { return w.game.IsLocked() }

// Locks implements [world.World].
func (w *World) Locks() int { return worldLocks.In(unsafe.Pointer(w.game)).TotalBitsSet() }

// Recovered implements [world.World]. arche's panic leaves nothing to mend.
func (w *World) Recovered(cause any) (outOfLocks bool) {
	return layout.OutOfLocks(cause) && w.Locks() == ecs.MaskTotalBits
}

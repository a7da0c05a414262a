package ark

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
)

// maxLocks is the number of queries that Ark lets be open at once.
const maxLocks = 64

var (
	worldLocks = layout.Find[uint64](worldType, "storage", "locks", "locks", "bits")
	lockMutex  = layout.Find[sync.Mutex](worldType, "storage", "locks", "mu")
)

// lock is an open query, since nothing else can lock an Ark world.
type lock struct {
	query ecs.Query0
	held  bool
}

// take opens a query, unless all locks are in use. The world is locked either way.
// It cannot ask first, since another goroutine may take the last.
func (l *lock) take(w *World, filter *ecs.Filter0) bool {
	l.held = false
	defer func() {
		if !l.held {
			if cause := recover(); !w.Recovered(cause) {
				panic(cause)
			}
		}
	}()
	l.query = filter.Query()
	l.held = true
	return true
}

func (l *lock) release() {
	if l.held {
		l.held = false
		l.query.Close()
	}
}

// Lock implements [world.World].
func (w *World) Lock() { w.lock.take(w, w.everything) }

// Unlock implements [world.World].
func (w *World) Unlock() { w.lock.release() }

// Locked implements [world.World].
func (w *World) Locked() bool { return w.game.IsLocked() }

// Locks implements [world.World].
func (w *World) Locks() int { return bits.OnesCount64(*worldLocks.In(unsafe.Pointer(w.game))) }

// Recovered implements [world.World]. Ark panics for want of a lock while it holds
// the mutex of its locks, which would stop every later query and Close for good.
func (w *World) Recovered(cause any) (outOfLocks bool) {
	if !layout.OutOfLocks(cause) || w.Locks() < maxLocks {
		return false
	}
	// The mutex is free if the panic came from another world.
	mutex := lockMutex.In(unsafe.Pointer(w.game))
	mutex.TryLock()
	mutex.Unlock()
	return true
}

package blob

import (
	"runtime"
	"sync"
	"weak"
)

// The tables are weak, so that a game which reloads all day keeps only the
// trees that it still uses.
var (
	bodies        sharedTable[body]
	machineBodies sharedTable[machineBody]
)

// sharedTable keeps one value for each hash, for as long as anyone refers to it.
type sharedTable[T any] struct {
	mu     sync.Mutex
	values map[Hash]weak.Pointer[T]
}

// share returns the living value with the given hash, which is fresh if there was none.
func (t *sharedTable[T]) share(hash Hash, fresh *T) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	if living := t.values[hash].Value(); living != nil {
		return living
	}
	if t.values == nil {
		t.values = map[Hash]weak.Pointer[T]{}
	}
	t.values[hash] = weak.Make(fresh)
	runtime.AddCleanup(fresh, t.forget, hash)
	return fresh
}

func (t *sharedTable[T]) forget(hash Hash) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// A successor may have taken the place already.
	if t.values[hash].Value() == nil {
		delete(t.values, hash)
	}
}

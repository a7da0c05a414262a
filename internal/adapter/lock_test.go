package adapter_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/world"
)

// leakOrFail is a leaf that leaves a query open, as the runtime calls it.
func leakOrFail(s *subject) (outOfLocks bool) {
	defer func() {
		if cause := recover(); cause != nil {
			outOfLocks = s.Recovered(cause)
		}
	}()
	s.leak()
	return false
}

func TestTheWorldWorksWhenTheGameHoldsAllLocks(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		squads(s, 3)
		s.spawn(s.name)
		frame := s.Query(s.health, s.thawed())
		want := included(frame)
		frame.Open(nil)
		for !leakOrFail(s) {
			require.Less(t, s.Locks(), 1000)
		}
		assert.Equal(t, want, included(s.Query(s.health, nil)))
		frame.Close()

		// The game takes the lock that has come free, too.
		assert.False(t, leakOrFail(s))
		locks := s.Locks()
		for range 100 {
			require.True(t, leakOrFail(s))
			s.Lock()
			require.Equal(t, want, included(frame))
			s.Unlock()
		}
		assert.Equal(t, locks, s.Locks())
		assert.False(t, s.Recovered("another panic"))
	})
}

func TestOneFreeLockIsEnough(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		squads(s, 3)
		closeOne := s.leak()
		for !leakOrFail(s) {
			require.Less(t, s.Locks(), 1000)
		}
		closeOne()
		locks := s.Locks()
		assert.Len(t, included(s.Query(s.health, nil)), 24)
		assert.Equal(t, locks, s.Locks())
	})
}

func TestWorkersOpenQueriesInsideAFrame(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		squads(s, 3)
		s.Lock()
		sideBySide(s, func(q world.Query) { assert.Len(t, included(q), 24) })
		s.Unlock()
		assert.False(t, s.Locked())
	})
}

// arche lets only one goroutine open the game's own queries.
func TestWorkersUseUpArksLocks(t *testing.T) {
	s := onArk()
	squads(s, 3)
	s.Lock()
	var refused atomic.Int32
	sideBySide(s, func(q world.Query) {
		if leakOrFail(s) {
			refused.Add(1)
		}
		assert.Len(t, included(q), 24)
	})
	s.Unlock()
	assert.Equal(t, 4*200, int(refused.Load())+s.Locks())
}

// sideBySide calls fn 200 times on each of four goroutines, which have a query each.
func sideBySide(s *subject, fn func(world.Query)) {
	var workers sync.WaitGroup
	for range 4 {
		q := s.Query(s.health, nil)
		workers.Go(func() {
			for range 200 {
				fn(q)
			}
		})
	}
	workers.Wait()
}

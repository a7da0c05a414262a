package treetest

import (
	"slices"
	"sync"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Action puts a script in the place of an action or an intent, and of its end hook.
// Each agent gets the next result at each call, and the last one from then on.
//
// The first script for a leaf restarts the agents whose trees call it. A later one
// only replaces the results. For a leaf that the game has not registered, give the
// script before the tree is added.
func (h *Harness) Action(name string, results ...bt.Status) {
	h.t.Helper()
	var statuses []engine.Status
	for _, result := range results {
		statuses = append(statuses, engine.Status(result))
	}
	h.script(scriptKey{name: name, role: bind.Action}, statuses)
}

// Condition is [Harness.Action] for a condition.
func (h *Harness) Condition(name string, results ...bool) {
	h.t.Helper()
	statuses := slices.Repeat([]engine.Status{engine.Failure}, len(results))
	for i, passes := range results {
		if passes {
			statuses[i] = engine.Success
		}
	}
	h.script(scriptKey{name: name, role: bind.Condition}, statuses)
}

type scriptKey struct {
	name string
	role bind.Role
}

type script struct {
	results []engine.Status
	// mutex guards calls, since workers share the script.
	mutex sync.Mutex
	calls map[engine.Entity]int
}

func (h *Harness) script(key scriptKey, results []engine.Status) {
	h.t.Helper()
	if len(results) == 0 {
		h.t.Fatalf("the script for %q has no results", key.name)
	}
	s, known := h.scripts[key]
	if !known {
		s = &script{}
		h.scripts[key] = s
	}
	s.results, s.calls = results, map[engine.Entity]int{}
	if known {
		return
	}
	code := engine.Leaf{Act: s.next}
	if key.role == bind.Condition {
		code = engine.Leaf{Test: func(a engine.Agent) bool { return s.next(a) == engine.Success }}
	}
	if err := h.system.Substitute(key.name, key.role, code); err != nil {
		h.t.Fatalf("the script for %q: %v", key.name, err)
	}
}

func (s *script) next(a engine.Agent) engine.Status {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	owner := a.State().Owner
	s.calls[owner]++
	return s.results[min(s.calls[owner], len(s.results))-1]
}

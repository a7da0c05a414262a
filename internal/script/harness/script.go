package harness

import (
	"fmt"
	"sync"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/persist"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

type scriptKey struct {
	name string
	role bind.Role
}

type script struct {
	results []value.Status
	// mutex guards calls, since workers share the script.
	mutex sync.Mutex
	calls map[value.Entity]int
}

// Script gives each agent the next result at each call of a leaf, and the last one from then on.
func (h *Harness) Script(name string, role bind.Role, results []value.Status) error {
	if len(results) == 0 {
		return fmt.Errorf("the script for %q has no results", name)
	}
	key := scriptKey{name: name, role: role}
	s, known := h.scripts[key]
	if !known {
		s = &script{}
		h.scripts[key] = s
	}
	s.results, s.calls = results, map[value.Entity]int{}
	if known {
		return nil
	}
	code := vm.Leaf{Act: s.next}
	if role == bind.Condition {
		code = vm.Leaf{Test: func(a vm.Agent) bool { return s.next(a) == value.Success }}
	}
	if err := persist.Substitute(h.system, name, role, code); err != nil {
		return fmt.Errorf("the script for %q: %w", name, err)
	}
	return nil
}

func (s *script) next(a vm.Agent) value.Status {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	owner := a.State().Owner
	s.calls[owner]++
	return s.results[min(s.calls[owner], len(s.results))-1]
}

package vm

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/value"
)

// World is what ticks ask of the ECS, beside their components.
type World interface {
	Alive(value.Entity) bool
	// Recovered is told of each panic in the game's code.
	Recovered(cause any) (outOfLocks bool)
}

// Library holds the trees of one system, so that a run node can call any of them.
type Library struct {
	World World
	// Workers is the number of blocks that may run a tree at once.
	Workers int
	// Attachments are those of all agents.
	Attachments value.Attachments

	// openings is indexed by State.Tree, and byID by Tree.ID.
	openings []*scope
	byID     []*Tree
	named    map[value.Symbol]*Tree
	// signals counts the nodes that take each.
	signals map[value.Symbol]int
	// callers, exclusive and interpreted count the trees that have a run node, that must
	// not be halted beside other agents, and that have no generated code to run.
	callers, exclusive, interpreted int
	// compiled counts those that have some.
	compiled int
	// overflowed says that some CallPool has to settle.
	overflowed atomic.Bool
	// rounds counts the calls of Settle.
	rounds uint64
}

// Install makes t the tree of the agents whose State.Tree is index. It may have had another.
func (lib *Library) Install(t *Tree, index uint16) {
	lib.openings = grown(lib.openings, int(index))
	lib.openings[index], t.own.index = &t.own, index
	if t.ID == 0 {
		t.ID = uint32(max(len(lib.byID), 1))
		lib.byID = grown(lib.byID, int(t.ID))
	}
	if lib.byID[t.ID] == t {
		return
	}
	lib.byID[t.ID] = t
	lib.count(t, 1)
	if lib.callers == 1 && t.Calls() {
		for _, s := range lib.openings {
			if s != nil {
				s.tree.admitCallers()
			}
		}
	} else if lib.callers > 0 {
		t.admitCallers()
	}
}

func (t *Tree) admitCallers() {
	if t.CallRecords == nil {
		t.CallRecords = newCallPool(t)
		t.called = t.link(t.Program.Code, true)
	}
}

func (lib *Library) count(t *Tree, change int) {
	lib.compiled += change * value.One(t.Compiled())
	lib.callers += change * value.One(t.Calls())
	lib.exclusive += change * value.One(t.Program.Code.Exclusive)
	lib.interpreted += change * value.One(t.own.native == nil || t.own.batches)
	for _, n := range t.Receivers {
		if lib.signals == nil {
			lib.signals = map[value.Symbol]int{}
		}
		if lib.signals[n.Symbol] += change; lib.signals[n.Symbol] == 0 {
			delete(lib.signals, n.Symbol)
		}
	}
}

// Publish makes t what run nodes find under its name.
func (lib *Library) Publish(t *Tree) {
	if lib.named == nil {
		lib.named = map[value.Symbol]*Tree{}
	}
	lib.named[value.Intern(t.Tree.Name())] = t
	t.params = t.params[:0]
	for _, v := range t.Variables {
		if declared, ok := t.Tree.Param(v.Name); ok {
			t.params = append(t.params, param{name: value.Intern(v.Name), variable: v, out: declared.Out})
		}
	}
}

// Remove forgets a tree that nobody runs.
func (lib *Library) Remove(t *Tree, index uint16) {
	lib.byID[t.ID], lib.openings[index] = nil, nil
	lib.count(t, -1)
	if name := value.Intern(t.Tree.Name()); lib.named[name] == t {
		delete(lib.named, name)
	}
}

// ByID returns an installed tree.
func (lib *Library) ByID(id uint32) *Tree { return lib.byID[id] }

// Hears reports whether an agent of t has a use for a signal: t takes it, or may call a tree that does.
func (lib *Library) Hears(t *Tree, signal value.Symbol) bool {
	return t.Receives(signal) || t.Calls() && lib.signals[signal] > 0
}

// Settle tidies the call records that were taken since its last call. No block may be running.
func (lib *Library) Settle() {
	lib.rounds++
	if !lib.overflowed.Load() {
		return
	}
	lib.overflowed.Store(false)
	for _, s := range lib.openings {
		if s != nil {
			s.tree.CallRecords.settle()
		}
	}
}

func (lib *Library) unknown(name value.Symbol) error {
	var names []string
	for known := range lib.named {
		names = append(names, known.String())
	}
	slices.Sort(names)
	return fmt.Errorf("the system has no tree %q%s", name, suggest.Hint(name.String(), names))
}

// grown returns s with an element at index.
func grown[T any](s []T, index int) []T { return append(s, make([]T, max(index+1-len(s), 0))...) }

// TimeScale returns that of the agent with those attachments.
func (lib *Library) TimeScale(attached uint32) float64 {
	if a := lib.Attachments.Find(attached, value.TimeScale, 0); a != nil {
		return math.Float64frombits(uint64(a.Word))
	}
	return 1
}

// OwnStep returns how much of a step passes for the agent with those attachments.
func (lib *Library) OwnStep(attached uint32, step int64) int64 {
	if scale := lib.TimeScale(attached); scale != 1 {
		return value.OwnStep(step, scale)
	}
	return step
}

// Size returns a number above the index of every installed tree.
func (lib *Library) Size() int { return len(lib.openings) }

// HasCompiled reports whether some tree has generated code.
func (lib *Library) HasCompiled() bool { return lib.compiled > 0 }

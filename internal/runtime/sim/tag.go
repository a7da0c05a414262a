package sim

import (
	"math"
	"runtime"
	"sync"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// A state names its system by a tag. A world that has been reset issues the same
// entities again, so a state from before could pass for its new entity's own. The
// system therefore takes another tag at each reset, and treats a state with a
// former one as a copy.

// maxTags is the number of tags after which a system uses its own again.
const maxTags = 1024

// tagging holds a system's tags.
type tagging struct {
	// tag marks the states that the system has adopted since the last reset.
	tag uint16
	// tags holds all that it has had, and turn is the position of the present one.
	tags []uint16
	turn int
	// former is the set of those, once there has been a reset.
	former map[uint16]bool
}

func (t *tagging) answersTo(tag uint16) bool { return tag == t.tag || t.former != nil && t.former[tag] }

// has reports whether a state is the system's. One from before a reset is made a plain copy.
func (t *tagging) has(state *value.State) bool {
	if state.System == t.tag {
		return true
	}
	if !t.answersTo(state.System) {
		return false
	}
	*state = value.Template(state.Tree, t.tag)
	return true
}

// chooseTag gives a new system a tag that nothing in its world has.
func (s *System) chooseTag() {
	for s.tag == 0 || s.hasMembers() {
		s.tag = s.takeTag(math.MaxUint16)
		if s.tag == 0 {
			panic(value.Misuse("thicket: the world has too many systems"))
		}
	}
	s.tags = []uint16{s.tag}
}

// changeTag follows a reset of the world.
func (s *System) changeTag() {
	if s.former == nil {
		s.former = map[uint16]bool{}
	}
	s.former[s.tag] = true
	s.turn++
	if s.turn == len(s.tags) && s.turn < maxTags {
		// Half of the world's tags are left to new systems.
		if tag := s.takeTag(math.MaxUint16 / 2); tag != 0 {
			s.tags = append(s.tags, tag)
		}
	}
	s.turn %= len(s.tags)
	s.tag = s.tags[s.turn]
}

// ledger holds the tags of each world's systems, by the world's address. All
// worlds count together, so that a state seldom means anything in another.
var ledger = struct {
	sync.Mutex
	last uint16
	held map[uintptr]map[uint16]bool
}{held: map[uintptr]map[uint16]bool{}}

// takeTag returns a tag that is the system's for as long as it exists, or 0 if
// its world has that many already.
func (s *System) takeTag(most int) uint16 {
	ledger.Lock()
	defer ledger.Unlock()
	world := s.world.Address()
	if ledger.held[world] == nil {
		ledger.held[world] = map[uint16]bool{}
	}
	held := ledger.held[world]
	if len(held) >= most {
		return 0
	}
	ledger.last++
	for ledger.last == 0 || held[ledger.last] {
		ledger.last++
	}
	held[ledger.last], s.registry.tags[ledger.last] = true, true
	runtime.AddCleanup(s, returnTag, heldTag{world: world, tag: ledger.last})
	return ledger.last
}

type heldTag struct {
	world uintptr
	tag   uint16
}

func returnTag(t heldTag) {
	ledger.Lock()
	defer ledger.Unlock()
	delete(ledger.held[t.world], t.tag)
	if len(ledger.held[t.world]) == 0 {
		delete(ledger.held, t.world)
	}
}

func holdsTag(w world.World, tag uint16) bool {
	ledger.Lock()
	defer ledger.Unlock()
	return ledger.held[w.Address()][tag]
}

// noticeReset must come before any look at a state, a body, a shared variable or a waiting command.
func (r *Registry) noticeReset() {
	era := r.World.Resets()
	if era == r.Era {
		return
	}
	r.Era = era
	r.World.Listen()
	r.Variables.ResetShared(true)
	for s := range r.eachSystem {
		s.changeTag()
		s.Commands.Drop()
		s.Bodies.started = false
		s.Machines.Debt.Forget()
		s.Census.Clear()
	}
}

// hasMembers reports whether a state or a body in the world has one of the system's tags.
func (s *System) hasMembers() bool {
	agents, bodies := s.OpenAgents(), s.Bodies.open()
	defer s.agents.Close()
	defer s.Bodies.query.Close()
	for i := range agents {
		for _, state := range StatesOf(&agents[i]) {
			if s.answersTo(state.System) {
				return true
			}
		}
	}
	for i := range bodies {
		for _, b := range world.Column[body.Body](&bodies[i], bind.BodyColumn) {
			if s.answersTo(b.System()) {
				return true
			}
		}
	}
	return false
}

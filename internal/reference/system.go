package reference

import (
	"reflect"
	"time"

	"github.com/thicket/thicket/blob"
)

// Status is a node's result.
type Status uint8

// The results. Halted is given only to [Leaf.End].
const (
	Success Status = iota + 1
	Failure
	Running
	Halted
)

// Entity is an ID in the low half and a generation in the high half. Zero is
// no entity.
type Entity uint64

// NewEntity joins an ID and a generation.
func NewEntity(id, generation uint32) Entity { return Entity(generation)<<32 | Entity(id) }

// ID returns the entity's ID.
func (e Entity) ID() uint32 { return uint32(e) }

// Value is a value of any type. A float is X; a vector is X, Y and Z; all
// others are Int.
type Value struct {
	Int     int64
	X, Y, Z float64
}

// Leaf is the game's code for one node. The node's kind says which function is
// called; a node of undeclared kind is a condition if Test is set.
type Leaf struct {
	Test   func(*Agent) bool
	Act    func(*Agent) Status
	Parent func(*Children) Status
	// End, if set, follows each start of an action or parent.
	End func(*Agent, Status)
	// Memory is the length of [Agent.Memory].
	Memory int
	// Timed lets an action or parent call [Agent.Elapsed].
	Timed bool
	// Params gives the Go types of the parameters that [Agent.Bound] reads.
	Params map[string]reflect.Type
}

// Host is the game's side of a tree. Leaf and Scorer are called only by
// [System.Add]. Each part may be missing if the tree has no use for it.
type Host struct {
	Leaf   func(p *Program, name string, args []blob.Arg) (Leaf, error)
	Scorer func(p *Program, name string, args []blob.Arg) (func(*Agent) float64, error)
	// Body returns the agent's body, or nil.
	Body  func(*Agent) *Body
	World World
}

// System holds what all agents share: the clock, permits and shared variables.
type System struct {
	// Faults counts the ticks of nodes that failed for lack of a component or a
	// body, or because a tree could not be run.
	Faults int
	// Workers makes writes to shared variables wait for [System.Commit], and lets [Program.Start] suspend a tick.
	Workers bool

	seed uint64
	// step is that of the last frame.
	now, step int64
	tempos    map[*tempo]bool
	suspended int
	symbols   map[string]int64
	permits   semaphores
	shared    []*sharedValue
	// trees has the tree that was added last under each name, by its symbol.
	trees map[int64]*Program
}

// sharedValue is a shared variable and the write that will take effect.
type sharedValue struct {
	name        string
	value, next Value
	writer      uint32
	// showsNext is set while a set updates the variable.
	showsNext bool
}

// NewSystem returns a system at time zero.
func NewSystem(seed uint64) *System {
	return &System{seed: seed, symbols: map[string]int64{"": 0}, tempos: map[*tempo]bool{}, trees: map[int64]*Program{}}
}

// Advance starts a frame.
func (s *System) Advance(dt time.Duration) {
	s.now, s.step = s.now+int64(dt), int64(dt)
	for t := range s.tempos {
		t.advance(s.step)
	}
}

// Commit ends a frame: the pending writes to shared variables take effect.
func (s *System) Commit() {
	for _, v := range s.shared {
		if v.writer != 0 {
			v.value, v.writer = v.next, 0
		}
	}
}

// Store changes a shared variable between frames.
func (s *System) Store(name string, value Value) { s.sharedValue(name, value).value = value }

// Permits returns how many shared permits are out, over all semaphores.
func (s *System) Permits() (out int) {
	for _, held := range s.permits {
		out += int(held)
	}
	return out
}

// Constant converts a baked constant.
func (s *System) Constant(v blob.Value) Value {
	if v.Type != blob.TypeSymbol {
		return Value{Int: v.Int, X: v.Float[0], Y: v.Float[1], Z: v.Float[2]}
	}
	symbol, known := s.symbols[v.Text]
	if !known {
		symbol = int64(len(s.symbols))
		s.symbols[v.Text] = symbol
	}
	return Value{Int: symbol}
}

func (s *System) sharedValue(name string, initial Value) *sharedValue {
	for _, v := range s.shared {
		if v.name == name {
			return v
		}
	}
	v := &sharedValue{name: name, value: initial}
	s.shared = append(s.shared, v)
	return v
}

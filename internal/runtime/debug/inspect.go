package host

import (
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Everything here is for debuggers, on the game's goroutine between frames.

type debugState struct {
	between   func() bool
	held      bool
	watch     watches
	profiling bool
}

// SetBetween has fn called at the start of each Update, which does nothing more
// if fn returns false. Then the bodies stand still too. nil removes fn.
func (s *System) SetBetween(fn func() (proceed bool)) { s.debug.between, s.debug.held = fn, false }

// Held reports whether the last Update was held back.
func (s *System) Held() bool { return s.debug.held }

// Frame returns the number of frames that are over.
func (s *System) Frame() uint64 { return s.clock.frame }

// Crowd counts a tree's agents.
type Crowd struct {
	Agents, Asleep int
	// Running holds, for each node, the agents for which it runs. Those that are
	// still on an earlier version of the tree are left out.
	Running []int
}

// Crowds counts the agents of every tree.
func (s *System) Crowds() map[*Tree]*Crowd {
	crowds := map[*Tree]*Crowd{}
	for _, t := range s.trees {
		crowds[t] = &Crowd{Running: make([]int, t.Baked().Len())}
	}
	s.eachAgent(func(a agent) {
		crowd := crowds[a.tree]
		crowd.Agents++
		crowd.Asleep += one(a.state.Flags&engine.Asleep != 0)
		if !a.retired() {
			a.EachRunning(a.state, a.record(), func(node int) { crowd.Running[node]++ })
		}
	})
	return crowds
}

// AgentsIn returns at most limit agents of t for which a node runs, or with a
// node of -1 any of its agents.
func (s *System) AgentsIn(t *Tree, node, limit int) (found []ecs.Entity) {
	s.eachAgent(func(a agent) {
		if a.tree != t || len(found) >= limit {
			return
		}
		running := node < 0
		if !a.retired() {
			a.EachRunning(a.state, a.record(), func(n int) { running = running || n == node })
		}
		if running {
			found = append(found, Entity(a.state.Owner))
		}
	})
	return found
}

// AgentByID returns the agent whose entity has that ID.
func (s *System) AgentByID(id uint32) (e ecs.Entity, found bool) {
	s.eachAgent(func(a agent) {
		if a.state.Owner.ID == id {
			e, found = Entity(a.state.Owner), true
		}
	})
	return e, found
}

// SetVariable sets an agent's variable from text as a leaf's parameter has it;
// a vector is a list of texts.
func (s *System) SetVariable(e ecs.Entity, name string, texts ...string) error {
	a, err := s.agent(e)
	if err != nil {
		return err
	}
	v := a.Variable(name)
	if v == nil || len(texts) == 0 {
		return fmt.Errorf("the agent's tree has no variable %q", name)
	}
	value := blob.Expr{Op: blob.OpList}
	for _, text := range texts {
		value.Args = append(value.Args, blob.Expr{Op: blob.OpConst, Const: blob.Value{Type: blob.TypeSymbol, Text: text}})
	}
	if len(texts) == 1 {
		value = value.Args[0]
	}
	goTypes := [...]reflect.Type{
		blob.TypeBool: reflect.TypeFor[bool](), blob.TypeInt: reflect.TypeFor[int64](), blob.TypeFloat: reflect.TypeFor[float64](),
		blob.TypeDuration: durationType, blob.TypeEntity: entityType, blob.TypeSymbol: s.registry.symbolType,
		blob.TypeVec2: reflect.TypeFor[[2]float64](), blob.TypeVec3: reflect.TypeFor[[3]float64](),
	}
	var storage engine.Storage
	if err := s.registry.decode(reflect.NewAt(goTypes[v.Type], unsafe.Pointer(&storage)).Elem(), value); err != nil {
		return fmt.Errorf("variable %q: %w", name, err)
	}
	a.store(v, &storage)
	return nil
}

// SetProfiling starts the profile from zero, or ends it.
func (s *System) SetProfiling(on bool) {
	s.debug.profiling = on
	for v := range s.eachVersion {
		if v.Profile = nil; on {
			v.Profile = make([]engine.NodeProfile, v.Tree.Len())
		}
	}
}

// NodeCost is a node's line in a profile.
type NodeCost struct {
	Ticks, Successes, Failures int64
	// Total includes the node's children, and Self does not.
	Total, Self time.Duration
}

// Profile returns the cost of each node so far, or nil if profiling is off.
func (t *Tree) Profile() []NodeCost {
	profile := t.current.Profile
	if profile == nil {
		return nil
	}
	costs := make([]NodeCost, len(profile))
	for i := len(costs) - 1; i >= 0; i-- {
		p := &profile[i]
		total := time.Duration(p.Nanoseconds.Load())
		costs[i] = NodeCost{p.Ticks.Load(), p.Successes.Load(), p.Failures.Load(), total, total}
		for child := t.Baked().Node(i).ChildStart; child != blob.None; child = t.Baked().Node(int(child)).NextSibling {
			costs[i].Self = max(costs[i].Self-costs[child].Total, 0)
		}
	}
	return costs
}

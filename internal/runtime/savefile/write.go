package host

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// The body of a save; wire.go has the seal and the encodings. A list is a count
// and its items. Nothing depends on how records are laid out in memory.
//
//	world:    seed, clock (signed), frame; the next phase of periods 2 to 255;
//	          list of shared variables (name, type, value); then members
//	agent:    members, of one entity
//	members:  list of trees; list of agents; list of machines (name, hash as a
//	          text); list of bodies
//	tree:     name; hash and signature as texts; 1 if a reload has replaced it,
//	          else 0; lists of the agents' variables (name, type), of signals
//	          (name) and of keyed cells (key, class)
//	an agent: entity; index of its tree; flags (1 paused, 2 stopped, 4 once, 8 has
//	          a Brain); period; phase; status; random stream; a value for each
//	          variable, signal and keyed cell of its tree; a section with the other
//	          kept cells in the order of their nodes, then what
//	          engine.Program.TransferRunning lists
//	a body:   entity; index of its machine; ids of its state and of the first
//	          and the last state that ended, 0 for none; elapsed time (signed) for
//	          each of 4 depths

const (
	savedFlags = engine.Paused | engine.Stopped | engine.Once
	savedBrain = 8
)

// savedBody is a body with the entity that has it.
type savedBody struct {
	entity engine.Entity
	Body
}

// Save writes everything that the system owns.
func (s *System) Save(to io.Writer) error {
	if err := s.idle(); err != nil {
		return err
	}
	s.applyCommands()
	var agents []agent
	s.eachAgent(func(a agent) { agents = append(agents, a) })

	w := s.newWriter()
	w.uint(s.clock.seed)
	w.int(s.clock.now)
	w.uint(s.clock.frame)
	for _, phase := range s.clock.phases[2:] {
		w.uint(uint64(phase))
	}
	shared := slices.DeleteFunc(slices.Clone(s.registry.shared), func(v *sharedVariable) bool { return !v.settled })
	slices.SortFunc(shared, func(a, b *sharedVariable) int { return cmp.Compare(a.Name, b.Name) })
	w.count(len(shared))
	for _, v := range shared {
		w.text(v.Name)
		w.uint(uint64(v.Type))
		w.shape(unsafe.Pointer(&v.Value), engine.ShapeOf(v.Type))
	}
	if err := s.writeMembers(w, agents, s.appendBodies(nil)); err != nil {
		return err
	}
	if _, err := to.Write(w.seal(worldMagic)); err != nil {
		return fmt.Errorf("thicket: writing the save: %w", err)
	}
	return nil
}

// Export returns one entity's agent and body.
func (s *System) Export(e ecs.Entity) ([]byte, error) {
	var agents []agent
	var bodies []savedBody
	a, err := s.agent(e)
	if err == nil {
		agents = append(agents, a)
	} else if errors.Is(err, ErrBusy) {
		return nil, err
	}
	if body := (*Body)(s.registry.component(e, s.registry.body)); s.machineOf(body) != nil {
		bodies = append(bodies, savedBody{own(e), *body})
	} else if err != nil {
		return nil, err
	}
	w := s.newWriter()
	if err := s.writeMembers(w, agents, bodies); err != nil {
		return nil, err
	}
	return w.seal(agentMagic), nil
}

func (s *System) newWriter() *writer {
	return &writer{now: s.clock.now, indexes: map[engine.Symbol]uint64{}}
}

func (s *System) appendBodies(bodies []savedBody) []savedBody {
	s.eachBody(func(body *Body, entity engine.Entity) { bodies = append(bodies, savedBody{entity, *body}) })
	return bodies
}

func (s *System) eachBody(fn func(*Body, engine.Entity)) {
	query := s.world.Query(s.bodies.filter)
	for query.Next() {
		if body := (*Body)(query.Get(s.registry.body.id)); s.machineOf(body) != nil {
			fn(body, own(query.Entity()))
		}
	}
}

func (s *System) writeMembers(w *writer, agents []agent, bodies []savedBody) error {
	trees := number(agents, func(a agent) *version { return a.version })
	w.count(len(trees.items))
	for _, v := range trees.items {
		writeTree(w, v)
	}
	w.count(len(agents))
	for _, a := range agents {
		w.entity(a.state.Owner)
		w.count(trees.indexes[a.version])
		if err := a.write(w); err != nil {
			return fmt.Errorf("thicket: cannot save %s: %w", a.state.Owner, err)
		}
	}

	machines := number(bodies, func(b savedBody) *Machine { return s.machineOf(&b.Body) })
	w.count(len(machines.items))
	for _, m := range machines.items {
		hash := m.baked.Hash()
		w.text(m.baked.Name())
		w.text(string(hash[:]))
	}
	w.count(len(bodies))
	for _, b := range bodies {
		w.entity(b.entity)
		w.count(machines.indexes[s.machineOf(&b.Body)])
		if b.owner != b.entity {
			b.Body = Body{}
		}
		w.uint(uint64(b.state))
		w.uint(uint64(b.firstEnded))
		w.uint(uint64(b.ended))
		for _, elapsed := range b.elapsed {
			w.int(int64(elapsed))
		}
	}
	return nil
}

// numbering gives things an index in the order of their first use.
type numbering[T comparable] struct {
	items   []T
	indexes map[T]int
}

func number[User any, T comparable](users []User, used func(User) T) numbering[T] {
	n := numbering[T]{indexes: map[T]int{}}
	for _, user := range users {
		if _, known := n.indexes[used(user)]; !known {
			n.indexes[used(user)], n.items = len(n.items), append(n.items, used(user))
		}
	}
	return n
}

// signature covers what the game's leaves, and the variable types that they
// decide, contribute to a saved agent.
func (v *version) signature() string {
	description := v.AppendSignature(nil)
	for _, variable := range v.Variables {
		description = append(description, byte(variable.Type))
	}
	sum := sha256.Sum256(description)
	return string(sum[:8])
}

func writeTree(w *writer, v *version) {
	hash := v.Tree.Hash()
	w.text(v.Tree.Name())
	w.text(string(hash[:]))
	w.text(v.signature())
	w.count(one(v.retired()))
	variables := slices.DeleteFunc(slices.Clone(v.Variables), func(v *engine.Variable) bool { return v.Shared != nil })
	w.count(len(variables))
	for _, variable := range variables {
		w.text(variable.Name)
		w.uint(uint64(variable.Type))
	}
	w.count(len(v.Signals))
	for _, signal := range v.Signals {
		w.text(signal.String())
	}
	keyed := slices.DeleteFunc(slices.Clone(v.Kept), func(c *engine.Cell) bool { return c.Key == "" })
	w.count(len(keyed))
	for _, cell := range keyed {
		w.text(cell.Key)
		w.uint(uint64(cell.Fields[0].Class))
	}
}

func (a agent) write(w *writer) (err error) {
	// Sleep changes no result, so a save need not know of it.
	a.wake()
	state, record := a.state, a.record()
	hasBrain := a.system.world.Has(Entity(state.Owner), a.system.registry.brain.id)
	w.count(int(state.Flags&savedFlags) | one(hasBrain)*savedBrain)
	for _, n := range [...]uint64{uint64(state.Period), uint64(state.Phase), uint64(state.Status), uint64(state.Random)} {
		w.uint(n)
	}
	for _, v := range a.Variables {
		if v.Shared == nil {
			w.shape(v.Address(record), engine.ShapeOf(v.Type))
		}
	}
	for i := range a.Signals {
		w.count(one(a.Raised(record, i)))
	}
	transferKept(a.Program, record, true, w.shape)
	w.section(func() {
		transferKept(a.Program, record, false, w.shape)
		err = a.TransferRunning(state, record, w.shape)
	})
	return err
}

func transferKept(p *engine.Program, record unsafe.Pointer, keyed bool, fn engine.Transfer) {
	for _, cell := range p.Kept {
		if (cell.Key != "") == keyed {
			fn(unsafe.Add(record, cell.Offset), cell.Shape)
		}
	}
}

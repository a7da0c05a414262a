package savefile

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// The body of a save; wire.go has the seal and the encodings. A list is a count
// and its items. Nothing depends on how records are laid out in memory.
//
//	world:    seed, clock (signed), frame; the next phase of periods 2 to 255;
//	          list of shared variables (name, type, value); list of late
//	          entities; then members
//	agent:    members, of one entity
//	members:  list of trees; list of agents; list of machines (name, hash and
//	          a .btb file of it as texts); list of bodies
//	tree:     name; hash and a .btb file of it as texts; facts; 1 if a reload has
//	          replaced it, else 0; lists of the agents' variables (name, type), of
//	          signals (name) and of keyed cells (key, list of classes)
//	facts:    list of the types of all variables; 1 if a leaf is timed, else 0; list
//	          of nodes (index, list of types, vm.LeafOptions, list of the fields
//	          of its memory (name, empty if as before; class))
//	an agent: entity; index of its tree; flags (1 paused, 2 stopped, 4 once, 8 has
//	          a Brain); period; phase; status; random stream; a value for each
//	          variable, signal and keyed cell of its tree; a place; list of calls
//	place:    a section with the other kept cells in the order of their nodes, then
//	          what vm.Program.TransferRunning lists
//	a call:   index of its run node; index of the called tree; a value for each
//	          variable of that tree; a place; list of calls
//	a body:   entity; index of its machine; ids of its state and of the first
//	          and the last state that ended, 0 for none; elapsed time (signed) for
//	          each of 4 depths; random stream, or 0
//
// Version 1 has no lists of calls or of late entities, no stream in a body, and
// one class in place of a keyed cell's list. It has no .btb files, and a signature
// as a text in place of the facts.

const (
	savedFlags = vm.Paused | vm.Stopped | vm.Once
	savedBrain = 8
)

// WriteWorld returns the save of a world.
func WriteWorld(saved *World) ([]byte, error) {
	w := newWriter(saved.Now)
	w.uint(saved.Seed)
	w.int(saved.Now)
	w.uint(saved.Frame)
	for _, phase := range saved.Phases[2:] {
		w.uint(uint64(phase))
	}
	shared := slices.SortedFunc(slices.Values(saved.Shared), func(a, b vm.Shared) int { return cmp.Compare(a.Name, b.Name) })
	w.count(len(shared))
	for _, v := range shared {
		w.text(v.Name)
		w.uint(uint64(v.Type))
		w.shape(unsafe.Pointer(&v.Value), vm.ShapeOf(v.Type))
	}
	w.count(len(saved.Late))
	for _, e := range saved.Late {
		w.entity(e)
	}
	if err := writeMembers(w, &saved.Members); err != nil {
		return nil, err
	}
	return w.seal(worldMagic), nil
}

// WriteAgent returns the save of one entity's agent and body, at the time now.
func WriteAgent(members *Members, now int64) ([]byte, error) {
	w := newWriter(now)
	if err := writeMembers(w, members); err != nil {
		return nil, err
	}
	return w.seal(agentMagic), nil
}

func newWriter(now int64) *writer { return &writer{now: now, indexes: map[vm.Symbol]uint64{}} }

func writeMembers(w *writer, members *Members) error {
	agents, bodies := members.Agents, members.Bodies
	trees := number(agents, func(a Agent) Tree { return a.Tree })
	for i := range agents {
		numberCallees(&trees, agents[i].Calls)
	}
	w.count(len(trees.items))
	for _, v := range trees.items {
		if err := writeTree(w, v); err != nil {
			return err
		}
	}
	w.count(len(agents))
	for _, a := range agents {
		w.entity(a.State.Owner)
		w.count(trees.indexes[a.Tree])
		if err := errors.Join(writeAgent(w, &a), writeCalls(w, &trees, a.Calls)); err != nil {
			return fmt.Errorf("thicket: cannot save %s: %w", a.State.Owner, err)
		}
	}

	machines := number(bodies, func(b Body) *body.Machine { return b.Machine })
	w.count(len(machines.items))
	for _, m := range machines.items {
		portable, err := m.Portable()
		if err != nil {
			return err
		}
		hash := m.Baked().Hash()
		w.text(m.Baked().Name())
		w.text(string(hash[:]))
		w.text(string(portable))
	}
	w.count(len(bodies))
	for _, b := range bodies {
		w.entity(b.Entity)
		w.count(machines.indexes[b.Machine])
		w.uint(uint64(b.State))
		w.uint(uint64(b.FirstEnded))
		w.uint(uint64(b.Ended))
		for _, elapsed := range b.Elapsed {
			w.int(int64(elapsed))
		}
		w.uint(uint64(b.Random))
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
		n.add(used(user))
	}
	return n
}

func (n *numbering[T]) add(item T) {
	if _, known := n.indexes[item]; !known {
		n.indexes[item], n.items = len(n.items), append(n.items, item)
	}
}

// signature stands in version 1 for what the game's leaves, and the variable types
// that they decide, contribute to a saved agent.
func signature(v *vm.Program) string {
	description := v.AppendSignature(nil)
	for _, variable := range v.Variables {
		description = append(description, byte(variable.Type))
	}
	sum := sha256.Sum256(description)
	return string(sum[:8])
}

func writeTree(w *writer, v Tree) error {
	portable, err := v.Portable()
	if err != nil {
		return err
	}
	hash := v.Tree.Hash()
	w.text(v.Tree.Name())
	w.text(string(hash[:]))
	w.text(string(portable))
	writeFacts(w, v.Facts())
	w.count(bit(v.Retired))
	variables := slices.DeleteFunc(slices.Clone(v.Variables), func(v *vm.Variable) bool { return v.Shared != nil })
	w.count(len(variables))
	for _, variable := range variables {
		w.text(variable.Name)
		w.uint(uint64(variable.Type))
	}
	w.count(len(v.Signals))
	for _, signal := range v.Signals {
		w.text(signal.String())
	}
	keyed := slices.DeleteFunc(slices.Clone(v.Kept), func(c *vm.Cell) bool { return c.Key == "" })
	w.count(len(keyed))
	for _, cell := range keyed {
		w.text(cell.Key)
		w.count(len(cell.Fields))
		for _, field := range cell.Fields {
			w.uint(uint64(field.Class))
		}
	}
	return nil
}

func writeAgent(w *writer, saved *Agent) error {
	a, state := saved.Tree.Program, &saved.State
	record := a.Pool.Record(state.Slot)
	w.count(int(state.Flags&savedFlags) | bit(saved.HasBrain)*savedBrain)
	for _, n := range [...]uint64{uint64(state.Period), uint64(state.Phase), uint64(state.Status), uint64(state.Random)} {
		w.uint(n)
	}
	writeVariables(w, a, record)
	for i := range a.Signals {
		w.count(bit(a.Raised(record, i)))
	}
	transferKept(a, record, true, w.shape)
	return writePlace(w, a, state, record)
}

func writeVariables(w *writer, p *vm.Program, record unsafe.Pointer) {
	for _, v := range p.Variables {
		if v.Shared == nil {
			w.shape(v.Address(record), vm.ShapeOf(v.Type))
		}
	}
}

func writePlace(w *writer, p *vm.Program, state *vm.State, record unsafe.Pointer) (err error) {
	w.section(func() {
		transferKept(p, record, false, w.shape)
		err = p.TransferRunning(state, record, w.shape)
	})
	return err
}

func transferKept(p *vm.Program, record unsafe.Pointer, keyed bool, fn vm.Transfer) {
	for _, cell := range p.Kept {
		if (cell.Key != "") == keyed {
			fn(unsafe.Add(record, cell.Offset), cell.Shape)
		}
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

package savefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The body of a save; wire.go has the seal and the encodings. A list is a count
// and its items. Nothing depends on how records are laid out in memory.
//
//	world:    seed, clock (signed), frame; the next phase of periods 2 to 255; the last
//	          step (signed); list of shared variables (name, type, value, 1 and what
//	          the game has stored or else 0); list of commands; then members
//	agent:    clock (signed); members, of one entity
//	command:  kind, issuer, target; a signal's name, or the name of the channel and its
//	          layout as texts and the payload as a section
//	members:  list of trees; list of agents; list of machines (name, hash and
//	          a .btb file of it as texts); list of bodies
//	tree:     name; hash and a .btb file of it as texts; facts; 1 if a reload has replaced
//	          it, 2 if agents have only left it, else 0; lists of the agents' variables
//	          (name, type) and of keyed cells (key, list of classes)
//	facts:    list of the types of all variables; 1 if a leaf is timed, else 0; list
//	          of nodes (index, list of types, program.LeafOptions, list of the fields
//	          of its memory (name, empty if as before; class))
//	an agent: entity; index of its tree; flags (1 paused, 2 stopped, 4 once, 8 has a Brain,
//	          16 new, 32 rescheduled, 64 its Brain is blank); period; phase; status; random
//	          stream; if rescheduled, the two bytes of its gap; a value for each variable and
//	          keyed cell of its tree; a place; list of attachments; list of former trees
//	          (index, a value for each variable, a place)
//	place:    a section with the other kept cells in the order of their nodes, then what
//	          program.Program.TransferRunning lists; list of memos
//	          (node, name as a symbol, type, value); list of calls
//	a call:   index of its run node; index of the called tree; a value for each
//	          variable of that tree; a place
//	attached: value.AttachmentKind; its key as a symbol, but for a time scale; its word by
//	          its class; for a signal, a type and unless that is 0 a value
//	a body:   entity; index of its machine; ids of its state and of the first and the last
//	          state that ended, 0 for none; elapsed time (signed) for each of 4 depths;
//	          random stream, or 0; the 4 words of its glimpses
//
// Version 2 has no step, stored values, commands, clock in an agent, flags above 8, memos,
// attachments, former trees or glimpses. It has a list of late entities in
// place of the commands. A tree lists signals before its keyed cells, and an agent has 0
// or 1 for each; their times and values are keyed cells.
//
// Version 1 also has no lists of calls or of late entities, no stream in a body, and
// one class in place of a keyed cell's list. It has no .btb files, and a signature
// as a text in place of the facts.

const (
	savedFlags       = value.Paused | value.Stopped | value.Once
	savedBrain       = 8
	savedNew         = 16
	savedRescheduled = 32
	savedBlankBrain  = 64
)

// How the agents of a save use one of its trees.
const (
	inUse = iota
	replaced
	onlyLeft
)

// WriteWorld returns the save of a world.
func WriteWorld(saved *World, types bind.Types) ([]byte, error) {
	w := newWriter(saved.Now)
	w.uint(saved.Seed)
	w.int(saved.Now)
	w.uint(saved.Frame)
	for _, phase := range saved.Phases[2:] {
		w.uint(uint64(phase))
	}
	w.int(saved.Step)
	shared := slices.SortedFunc(slices.Values(saved.Shared), func(a, b bind.Shared) int { return cmp.Compare(a.Name, b.Name) })
	w.count(len(shared))
	for _, v := range shared {
		w.text(v.Name)
		w.uint(uint64(v.Type))
		w.storage(v.Value, v.Type)
		if w.flag(v.HasStored); v.HasStored {
			w.storage(v.Stored, v.Type)
		}
	}
	if err := errors.Join(writeCommands(w, &saved.Commands, types), writeMembers(w, &saved.Members)); err != nil {
		return nil, err
	}
	return w.seal(worldMagic), nil
}

// WriteAgent returns the save of one entity's agent and body.
func WriteAgent(members *Members) ([]byte, error) {
	w := newWriter(members.Now)
	w.int(members.Now)
	if err := writeMembers(w, members); err != nil {
		return nil, err
	}
	return w.seal(agentMagic), nil
}

func newWriter(now int64) *writer { return &writer{now: now, indexes: map[value.Symbol]uint64{}} }

func writeMembers(w *writer, members *Members) error {
	var versions numbering[*trees.Version]
	for i := range members.Agents {
		numberTrees(&versions, &members.Agents[i].Stay)
	}
	used := len(versions.items)
	for i := range members.Agents {
		for _, former := range members.Agents[i].Former {
			versions.add(former.Version)
		}
	}
	w.count(len(versions.items))
	for i, v := range versions.items {
		if err := writeTree(w, v, i >= used); err != nil {
			return err
		}
	}
	w.count(len(members.Agents))
	for i := range members.Agents {
		if err := writeAgent(w, &versions, &members.Agents[i]); err != nil {
			return fmt.Errorf("thicket: cannot save %s: %w", members.Agents[i].State.Owner, err)
		}
	}
	return writeBodies(w, members.Bodies)
}

func numberTrees(versions *numbering[*trees.Version], s *Stay) {
	versions.add(s.Version)
	for i := range s.Calls {
		numberTrees(versions, &s.Calls[i])
	}
}

// numbering gives things an index in the order of their first use.
type numbering[T comparable] struct {
	items   []T
	indexes map[T]int
}

func (n *numbering[T]) add(item T) {
	if n.indexes == nil {
		n.indexes = map[T]int{}
	}
	if _, known := n.indexes[item]; !known {
		n.indexes[item], n.items = len(n.items), append(n.items, item)
	}
}

func writeTree(w *writer, v *trees.Version, left bool) error {
	portable, err := v.Portable()
	if err != nil {
		return err
	}
	hash := v.Program.Tree.Hash()
	w.text(v.Name())
	w.text(string(hash[:]))
	w.text(string(portable))
	writeFacts(w, v.Facts())
	w.count(max(replaced*value.One(v.Retired()), onlyLeft*value.One(left)))
	variables := slices.DeleteFunc(slices.Clone(v.Variables), func(v *value.Variable) bool { return v.Shared != nil })
	w.count(len(variables))
	for _, variable := range variables {
		w.text(variable.Name)
		w.uint(uint64(variable.Type))
	}
	keyed := slices.DeleteFunc(slices.Clone(v.Kept), func(c *program.Cell) bool { return c.Key == 0 })
	w.count(len(keyed))
	for _, cell := range keyed {
		w.text(cell.Key.String())
		w.count(len(cell.Fields))
		for _, field := range cell.Fields {
			w.uint(uint64(field.Class))
		}
	}
	return nil
}

func writeAgent(w *writer, versions *numbering[*trees.Version], a *Agent) error {
	state, rescheduled := &a.State, a.State.Flags&value.Rescheduled != 0
	w.entity(state.Owner)
	w.count(versions.indexes[a.Version])
	w.count(int(state.Flags&savedFlags) | value.One(a.HasBrain)*savedBrain | value.One(a.BlankBrain)*savedBlankBrain |
		value.One(a.New)*savedNew | value.One(rescheduled)*savedRescheduled)
	for _, n := range [...]uint64{uint64(state.Period), uint64(state.Phase), uint64(state.Status), uint64(state.Random)} {
		w.uint(n)
	}
	if last, most := state.Gap(); rescheduled {
		w.count(int(last))
		w.count(int(most))
	}
	writeVariables(w, &a.Stay)
	transferKept(a.Program, a.Record, true, w.shape)
	err := writePlace(w, versions, &a.Stay)
	writeAttachments(w, a.Attachments)
	w.count(len(a.Former))
	for i := range a.Former {
		w.count(versions.indexes[a.Former[i].Version])
		writeVariables(w, &a.Former[i])
		err = errors.Join(err, writePlace(w, versions, &a.Former[i]))
	}
	return err
}

func writeVariables(w *writer, s *Stay) {
	for _, v := range s.Variables {
		if v.Shared == nil {
			w.shape(v.Address(s.Record), value.ShapeOf(v.Type))
		}
	}
}

func writePlace(w *writer, versions *numbering[*trees.Version], s *Stay) (err error) {
	w.section(func() {
		transferKept(s.Program, s.Record, false, w.shape)
		err = s.TransferRunning(&s.Cursor, s.Record, w.shape)
	})
	if err != nil {
		return err
	}
	memos := 0
	s.eachMemo(func(int, *value.Variable) { memos++ })
	w.count(memos)
	s.eachMemo(func(node int, kept *value.Variable) {
		w.count(node)
		w.symbol(value.Intern(kept.Name))
		w.uint(uint64(kept.Type))
		w.shape(kept.Address(s.Record), memoShape(kept.Type))
	})
	w.count(len(s.Calls))
	for i := range s.Calls {
		call := &s.Calls[i]
		w.count(call.Node)
		w.count(versions.indexes[call.Version])
		writeVariables(w, call)
		err = errors.Join(err, writePlace(w, versions, call))
	}
	return err
}

func transferKept(p *program.Program, record unsafe.Pointer, keyed bool, fn program.Transfer) {
	for _, cell := range p.Kept {
		if (cell.Key != 0) == keyed {
			fn(unsafe.Add(record, cell.Offset), cell.Shape)
		}
	}
}

// wordClasses says how the word of each kind of attachment is stored.
var wordClasses = [...]value.Class{value.Signal: value.Time, value.Cooldown: value.Time, value.Limit: value.Signed, value.TimeScale: value.Float64}

// writeAttachments sorts them, so that a save does not show in which order they came.
func writeAttachments(w *writer, all []value.Attachment) {
	slices.SortFunc(all, func(a, b value.Attachment) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(value.Symbol(a.Key).String(), value.Symbol(b.Key).String()))
	})
	w.count(len(all))
	for _, a := range all {
		if w.uint(uint64(a.Kind)); a.Kind != value.TimeScale {
			w.symbol(value.Symbol(a.Key))
		}
		if w.shape(unsafe.Pointer(&a.Word), value.Scalar(8, wordClasses[a.Kind])); a.Kind == value.Signal {
			w.uint(uint64(a.Type))
			w.storage(a.Value, a.Type)
		}
	}
}

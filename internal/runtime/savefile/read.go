package host

import (
	"fmt"
	"math"
	"time"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// loader decodes the members of a save beside the system, which it leaves alone.
type loader struct {
	*reader
	system         *System
	restartChanged bool

	// current is the saved entity of the agent that is being read.
	current engine.Entity
	pools   map[*version]*engine.Pool
	agents  []loadedAgent
	bodies  []savedBody
}

type loadedAgent struct {
	version  *version
	state    engine.State
	hasBrain bool
}

// savedTree says where the parts of a saved agent go.
type savedTree struct {
	*version
	// changed says that only what has a name can be kept.
	changed   bool
	variables []destination
	signals   []engine.Symbol
	cells     []destination
}

// destination is a place in a record, or nowhere if offset is 0.
type destination struct {
	shape  engine.Shape
	offset uint32
}

func (l *loader) readMembers() {
	l.pools = map[*version]*engine.Pool{}
	trees := readList(l.reader, l.readTree)
	for range l.count() {
		entity := l.entity()
		if tree, ok := choose(l.reader, trees); ok {
			l.readAgent(entity, tree)
		}
	}
	machines := readList(l.reader, l.readMachine)
	for range l.count() {
		entity := l.entity()
		if machine, ok := choose(l.reader, machines); ok {
			l.readBody(entity, machine)
		}
	}
	if len(l.in) > 0 {
		l.fail(errMalformed)
	}
}

func readList[T any](r *reader, read func() T) (items []T) {
	for n := r.count(); n > 0 && r.err == nil; n-- {
		items = append(items, read())
	}
	return items
}

// choose reads an index into items.
func choose[T any](r *reader, items []T) (item T, ok bool) {
	if index := r.uint(); r.err == nil && index < uint64(len(items)) {
		return items[index], true
	}
	r.fail(errMalformed)
	return item, false
}

func (l *loader) readType() blob.Type {
	typ := blob.Type(l.upTo(uint64(blob.TypeVec3)))
	if typ == blob.TypeAuto {
		l.fail(errMalformed)
	}
	return typ
}

func (l *loader) readTree() (saved savedTree) {
	name, hash, signature := l.text(), l.text(), l.text()
	outdated := l.upTo(1) == 1
	t := l.system.trees[name]
	if t == nil {
		l.fail(fmt.Errorf("it needs the tree %q, which has not been added", name))
		return saved
	}
	saved.version, saved.changed = t.current, true
	what := fmt.Sprintf("the tree %q has", name)
	for v := range l.system.eachVersion {
		if own := v.Tree.Hash(); v.tree == t && string(own[:]) == hash && (saved.changed || v.retired() == outdated) {
			if what = fmt.Sprintf("the kinds, timing or memory of the leaves of tree %q have", name); v.signature() == signature {
				saved.version, saved.changed = v, false
			}
		}
	}
	// Agents that were waiting to change to a reloaded tree just do so now.
	if saved.changed && !l.restartChanged && !outdated {
		l.fail(fmt.Errorf("%s changed since; the option RestartChanged restarts those agents and keeps their variables", what))
	}

	saved.variables = readList(l.reader, func() destination {
		v, typ := saved.Variable(l.text()), l.readType()
		if v == nil || v.Type != typ || v.Shared != nil {
			return destination{shape: engine.ShapeOf(typ)}
		}
		return destination{engine.ShapeOf(typ), v.Offset}
	})
	saved.signals = readList(l.reader, func() engine.Symbol { return engine.Intern(l.text()) })
	saved.cells = readList(l.reader, func() destination {
		cell, class := keyedCell(saved.Program, l.text()), engine.Class(l.upTo(uint64(engine.Time)))
		if cell == nil || cell.Fields[0].Class != class {
			return destination{shape: engine.Shape{Fields: []engine.Field{{Class: class}}}}
		}
		return destination{cell.Shape, cell.Offset}
	})
	return saved
}

func (l *loader) readAgent(entity engine.Entity, tree savedTree) {
	l.current = entity
	pool := l.pools[tree.version]
	if pool == nil {
		pool = new(tree.Pool.Blank())
		l.pools[tree.version] = pool
	}
	state := template(tree.index, l.system.tag)
	flags := l.upTo(uint64(savedFlags) | savedBrain)
	state.Owner, state.Slot, state.Flags = entity, pool.Allocate(entity), engine.Flags(flags)&savedFlags
	state.Period = uint8(l.upTo(math.MaxUint8))
	state.Phase = uint8(l.upTo(uint64(max(state.Period, 1) - 1)))
	state.Status, state.Random = engine.Status(l.upTo(uint64(engine.Running))), engine.Stream(l.uint())
	if tree.retired() {
		state.Flags |= engine.Outdated
	}

	record := pool.Record(state.Slot)
	l.readInto(record, tree.variables)
	for _, signal := range tree.signals {
		if l.upTo(1) == 1 {
			tree.Raise(record, signal)
		}
	}
	l.readInto(record, tree.cells)
	if tree.changed {
		l.bytes()
		tree.SetLastTick(record, l.now)
		if state.Status == engine.Running {
			state.Status = 0
		}
	} else {
		l.section(func() {
			transferKept(tree.Program, record, false, l.shape)
			if tree.TransferRunning(&state, record, l.shape) != nil {
				l.fail(errMalformed)
			}
		})
	}
	l.agents = append(l.agents, loadedAgent{tree.version, state, flags&savedBrain != 0})
}

func (l *loader) readInto(record unsafe.Pointer, destinations []destination) {
	for _, d := range destinations {
		if d.offset == 0 {
			l.shape(nil, d.shape)
		} else {
			l.shape(unsafe.Add(record, d.offset), d.shape)
		}
	}
}

type savedMachine struct {
	*Machine
	changed bool
}

func (l *loader) readMachine() savedMachine {
	name, hash := l.text(), l.text()
	m := l.system.machineNamed(name)
	if m == nil {
		l.fail(fmt.Errorf("it needs the machine %q, which has not been added", name))
		return savedMachine{}
	}
	own := m.baked.Hash()
	if string(own[:]) != hash && !l.restartChanged {
		l.fail(fmt.Errorf("the machine %q has changed since; the option RestartChanged restarts those bodies", name))
	}
	return savedMachine{m, string(own[:]) != hash}
}

func (l *loader) readBody(entity engine.Entity, m savedMachine) {
	most := uint64(len(m.states))
	if m.changed {
		most = math.MaxUint16
	}
	body := m.Body()
	body.owner, body.state = entity, uint16(l.upTo(most))
	body.firstEnded, body.ended = uint16(l.upTo(most)), uint16(l.upTo(most))
	for depth := range body.elapsed {
		body.elapsed[depth] = time.Duration(l.int())
	}
	if m.changed || body.state == 0 {
		body = m.Body()
	} else {
		for depth, st := range m.states[body.state-1].path {
			body.names[depth] = st.symbol
		}
	}
	l.bodies = append(l.bodies, savedBody{entity, body})
}

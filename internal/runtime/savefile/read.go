package savefile

import (
	"fmt"
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// loader decodes a save for a system, which it leaves alone.
type loader struct {
	*reader
	Target
	Members
	trees []savedTree
	// current is the saved entity of the agent that is being read.
	current engine.Entity
}

// ReadWorld decodes what [WriteWorld] wrote.
func ReadWorld(data []byte, target Target) (*World, error) {
	r, err := unseal(data, worldMagic)
	if err != nil {
		return nil, err
	}
	l := loader{reader: r, Target: target}
	saved := &World{Seed: l.uint(), Now: l.int(), Frame: l.uint()}
	if saved.Now < 0 || saved.Now > math.MaxInt64/2 {
		return nil, errMalformed
	}
	l.now = saved.Now
	for period := 2; period < len(saved.Phases); period++ {
		saved.Phases[period] = uint8(l.upTo(math.MaxUint8))
	}
	saved.Shared = readList(r, l.readShared)
	if l.version >= 2 {
		saved.Late = readList(r, l.entity)
	}
	l.readMembers()
	seen := make(map[engine.Entity]bool, len(l.Agents))
	for i := range l.Agents {
		seen[l.Agents[i].State.Owner] = true
	}
	if len(seen) != len(l.Agents) {
		l.fail(errMalformed)
	}
	saved.Members = l.Members
	return saved, l.Err
}

// ReadAgent decodes what [WriteAgent] wrote, for the entity e at the time now.
// Where the agent had stored its own entity it gets e, and for another entity
// what remap gives, or the zero entity if remap is nil.
func ReadAgent(data []byte, target Target, e engine.Entity, now int64, remap func(engine.Entity) engine.Entity) (*Members, error) {
	r, err := unseal(data, agentMagic)
	if err != nil {
		return nil, err
	}
	l := &loader{reader: r, Target: target}
	l.now = now
	l.remap = func(old engine.Entity) engine.Entity {
		switch {
		case old == l.current:
			return e
		case remap != nil:
			return remap(old)
		}
		return engine.Entity{}
	}
	l.readMembers()
	if len(l.Agents) > 1 || len(l.Bodies) > 1 || len(l.Agents)+len(l.Bodies) == 0 {
		l.fail(errMalformed)
	}
	return &l.Members, l.Err
}

func (l *loader) readShared() engine.Shared {
	v := engine.Shared{Name: l.text(), Type: l.readType()}
	l.shape(unsafe.Pointer(&v.Value), engine.ShapeOf(v.Type))
	if known := l.Variables.SharedNamed(v.Name); known != nil && known.Type != v.Type && !l.RestartChanged {
		l.fail(fmt.Errorf("its shared variable %q has type %s, but the game's has type %s", v.Name, v.Type, known.Type))
	}
	return v
}

// savedTree says where the parts of a saved agent go.
type savedTree struct {
	version Tree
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
	l.Pools = map[*engine.Program]*engine.Pool{}
	l.trees = readList(l.reader, l.readTree)
	for range l.count() {
		entity := l.entity()
		if tree, ok := choose(l.reader, l.trees); ok {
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
	if len(l.Rest) > 0 {
		l.fail(errMalformed)
	}
}

func readList[T any](r *reader, read func() T) (items []T) {
	for n := r.count(); n > 0 && r.Err == nil; n-- {
		items = append(items, read())
	}
	return items
}

// choose reads an index into items.
func choose[T any](r *reader, items []T) (item T, ok bool) {
	if index := r.uint(); r.Err == nil && index < uint64(len(items)) {
		return items[index], true
	}
	r.fail(errMalformed)
	return item, false
}

func (l *loader) readType() blob.Type {
	typ := blob.Type(l.upTo(uint64(len(kinds.ValueTypes) - 1)))
	if typ == blob.TypeAuto {
		l.fail(errMalformed)
	}
	return typ
}

func (l *loader) readTree() (saved savedTree) {
	name, hash, leaves := l.text(), l.text(), l.text()
	outdated := l.upTo(1) == 1
	versions := l.Versions(name)
	if len(versions) == 0 {
		l.fail(fmt.Errorf("it needs the tree %q, which has not been added", name))
		return saved
	}
	saved.version, saved.changed = versions[0], true
	what := fmt.Sprintf("the tree %q has", name)
	for _, v := range versions {
		if own := v.Tree.Hash(); string(own[:]) == hash && (saved.changed || v.Retired == outdated) {
			what = fmt.Sprintf("the kinds, timing or memory of the leaves of tree %q have", name)
			if signature(v.Program) == leaves {
				saved.version, saved.changed = v, false
			}
		}
	}
	// Agents that were waiting to change to a reloaded tree just do so now.
	if saved.changed && !l.RestartChanged && !outdated {
		l.fail(fmt.Errorf("%s changed since; the option RestartChanged restarts those agents and keeps their variables", what))
	}

	// A tree that has not changed has everything that the save names, but for
	// what it had for the sake of other trees.
	lacks := func() {
		if !saved.changed {
			l.fail(errMalformed)
		}
	}
	saved.variables = readList(l.reader, func() destination {
		v, typ := saved.version.Variable(l.text()), l.readType()
		if v == nil || v.Type != typ || v.Shared != nil {
			lacks()
			return destination{shape: engine.ShapeOf(typ)}
		}
		return destination{engine.ShapeOf(typ), v.Offset}
	})
	saved.signals = readList(l.reader, func() engine.Symbol {
		signal := engine.Intern(l.text())
		if !slices.Contains(saved.version.Signals, signal) && !saved.version.Calls() {
			lacks()
		}
		return signal
	})
	saved.cells = readList(l.reader, func() destination {
		key, fields := l.text(), l.readClasses()
		cell := KeyedCell(saved.version.Program, key)
		if cell != nil && slices.EqualFunc(cell.Fields, fields, func(a, b engine.Field) bool { return a.Class == b.Class }) {
			return destination{shape: cell.Shape, offset: cell.Offset}
		}
		if cell != nil || !saved.version.Borrows(key) {
			lacks()
		}
		return destination{shape: engine.Shape{Fields: fields}}
	})
	return saved
}

// readClasses reads the fields of a keyed cell, of which only the classes are known.
func (l *loader) readClasses() []engine.Field {
	if l.version < 2 {
		return []engine.Field{{Class: engine.Class(l.upTo(uint64(engine.Time)))}}
	}
	fields := readList(l.reader, func() engine.Field { return engine.Field{Class: engine.Class(l.upTo(uint64(engine.Float64)))} })
	if len(fields) == 0 {
		l.fail(errMalformed)
	}
	return fields
}

func (l *loader) readAgent(entity engine.Entity, tree savedTree) {
	l.current = entity
	p := tree.version.Program
	pool := l.Pools[p]
	if pool == nil {
		pool = new(p.Pool.Blank())
		l.Pools[p] = pool
	}
	state := engine.State{Node: engine.Nowhere}
	flags := l.upTo(uint64(savedFlags) | savedBrain)
	state.Owner, state.Slot, state.Flags = entity, pool.Allocate(entity), engine.Flags(flags)&savedFlags
	state.Period = uint8(l.upTo(math.MaxUint8))
	state.Phase = uint8(l.upTo(uint64(max(state.Period, 1) - 1)))
	state.Status, state.Random = engine.Status(l.upTo(uint64(engine.Running))), engine.Stream(l.uint())
	if tree.version.Retired {
		state.Flags |= engine.Outdated
	}

	record := pool.Record(state.Slot)
	l.readInto(record, tree.variables)
	for _, signal := range tree.signals {
		if l.upTo(1) == 1 {
			p.Raise(record, signal)
		}
	}
	l.readInto(record, tree.cells)
	l.readPlace(tree, &state, record)
	if tree.changed {
		p.SetLastTick(record, l.now)
		if state.Status == engine.Running {
			state.Status = 0
		}
	}
	calls := l.readCalls(tree, state.Node, record, 0)
	l.Agents = append(l.Agents, Agent{Tree: tree.version, State: state, HasBrain: flags&savedBrain != 0, Calls: calls})
}

// readPlace reads what runs, or skips it if the tree has changed.
func (l *loader) readPlace(tree savedTree, state *engine.State, record unsafe.Pointer) {
	if tree.changed {
		l.bytes()
		return
	}
	l.section(func() {
		transferKept(tree.version.Program, record, false, l.shape)
		if tree.version.TransferRunning(state, record, l.shape) != nil {
			l.fail(errMalformed)
		}
	})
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
	*body.Machine
	changed bool
}

func (l *loader) readMachine() savedMachine {
	name, hash := l.text(), l.text()
	m := l.Machines.Named(name)
	if m == nil {
		l.fail(fmt.Errorf("it needs the machine %q, which has not been added", name))
		return savedMachine{}
	}
	own := m.Baked().Hash()
	if string(own[:]) != hash && !l.RestartChanged {
		l.fail(fmt.Errorf("the machine %q has changed since; the option RestartChanged restarts those bodies", name))
	}
	return savedMachine{m, string(own[:]) != hash}
}

func (l *loader) readBody(entity engine.Entity, m savedMachine) {
	most := uint64(m.Baked().Len())
	if m.changed {
		most = math.MaxUint16
	}
	progress := body.Progress{State: uint16(l.upTo(most)), FirstEnded: uint16(l.upTo(most)), Ended: uint16(l.upTo(most))}
	for depth := range progress.Elapsed {
		progress.Elapsed[depth] = min(time.Duration(l.int()), body.MaxElapsed)
	}
	if l.version >= 2 {
		progress.Random = engine.Stream(l.uint())
	}
	if m.changed {
		progress = body.Progress{}
	}
	l.Bodies = append(l.Bodies, Body{Entity: entity, Machine: m.Machine, Progress: progress})
}

package savefile

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// loader decodes a save for a system, which it leaves alone.
type loader struct {
	*reader
	Target
	Members
	trees []*savedTree
	// current is the saved entity of the agent that is being read.
	current vm.Entity
	// obstacle says why it cannot go on.
	obstacle string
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
	seen := make(map[vm.Entity]bool, len(l.Agents))
	for i := range l.Agents {
		seen[l.Agents[i].State.Owner] = true
	}
	agents := len(seen)
	clear(seen)
	for i := range l.Bodies {
		seen[l.Bodies[i].Entity] = true
	}
	if agents != len(l.Agents) || len(seen) != len(l.Bodies) {
		l.fail(errMalformed)
	}
	saved.Members = l.Members
	return saved, l.Err
}

// ReadAgent decodes what [WriteAgent] wrote, for the entity e at the time now.
// Where the agent had stored its own entity it gets e, and for another entity
// what remap gives, or the zero entity if remap is nil.
func ReadAgent(data []byte, target Target, e vm.Entity, now int64, remap func(vm.Entity) vm.Entity) (*Members, error) {
	r, err := unseal(data, agentMagic)
	if err != nil {
		return nil, err
	}
	l := &loader{reader: r, Target: target}
	l.now = now
	l.remap = func(old vm.Entity) vm.Entity {
		switch {
		case old == l.current:
			return e
		case remap != nil:
			return remap(old)
		}
		return vm.Entity{}
	}
	l.readMembers()
	if len(l.Agents) > 1 || len(l.Bodies) > 1 || len(l.Agents)+len(l.Bodies) == 0 {
		l.fail(errMalformed)
	}
	for i := range l.Bodies {
		l.Bodies[i].Entity = e
	}
	for i := range l.Restarted {
		l.Restarted[i].Entity = e
	}
	return &l.Members, l.Err
}

func (l *loader) readShared() vm.Shared {
	v := vm.Shared{Name: l.text(), Type: l.readType()}
	l.shape(unsafe.Pointer(&v.Value), vm.ShapeOf(v.Type))
	switch known := l.Variables.SharedNamed(v.Name); {
	case known == nil || known.Type == v.Type:
	case l.Migrate && known.Type.Accepts(v.Type):
		v.Type = known.Type
		widen(unsafe.Pointer(&v.Value))
	case l.Migrate:
		l.Dropped = append(l.Dropped, fmt.Sprintf("shared variable %q has changed from %s to %s", v.Name, v.Type, known.Type))
	case !l.RestartChanged:
		l.fail(fmt.Errorf("its shared variable %q has type %s, but the game's has type %s", v.Name, v.Type, known.Type))
	}
	return v
}

// widen makes a float of an int, in place.
func widen(at unsafe.Pointer) { *(*float64)(at) = float64(*(*int64)(at)) }

func (l *loader) readMembers() {
	l.Pools = map[*vm.Program]*vm.Pool{}
	l.trees = readList(l.reader, l.readTree)
	for range l.count() {
		entity := l.entity()
		if tree, ok := choose(l.reader, l.trees); ok {
			l.readAgent(entity, tree)
		}
	}
	for _, tree := range l.trees {
		for _, what := range tree.dropped {
			l.Dropped = append(l.Dropped, fmt.Sprintf("%s (agents: %d)", what, tree.agents))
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

func (l *loader) readAgent(entity vm.Entity, tree *savedTree) {
	l.current, l.obstacle = entity, ""
	p := tree.version.Program
	pool := l.Pools[p]
	if pool == nil {
		pool = new(p.Pool.Blank())
		l.Pools[p] = pool
	}
	state := vm.State{Node: vm.Nowhere}
	flags := l.upTo(uint64(savedFlags) | savedBrain)
	state.Owner, state.Slot, state.Flags = entity, pool.Allocate(entity), vm.Flags(flags)&savedFlags
	state.Period = uint8(l.upTo(math.MaxUint8))
	state.Phase = uint8(l.upTo(uint64(max(state.Period, 1) - 1)))
	state.Status, state.Random = vm.Status(l.upTo(uint64(vm.Running))), vm.Stream(l.uint())
	if tree.version.Retired {
		state.Flags |= vm.Outdated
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
		if state.Status == vm.Running {
			state.Status = 0
		}
	}
	tree.agents++
	if tree.restart != "" {
		l.Restarted = append(l.Restarted, Restart{Entity: entity, Reason: tree.restart})
	}
	calls := l.readCalls(tree, state.Node, record, 0)
	l.Agents = append(l.Agents, Agent{Tree: tree.version, State: state, HasBrain: flags&savedBrain != 0, Calls: calls, Obstacle: l.obstacle})
}

// readPlace reads what runs, or skips it if the tree has changed.
func (l *loader) readPlace(tree *savedTree, state *vm.State, record unsafe.Pointer) {
	if tree.changed {
		l.bytes()
		return
	}
	l.overflowed = ""
	l.section(func() {
		transferKept(tree.version.Program, record, false, l.shape)
		if tree.version.TransferRunning(state, record, l.shape) != nil {
			l.fail(errMalformed)
		}
	})
	if l.overflowed == "" {
		return
	}
	l.obstacle = fmt.Sprintf("tree %q: %s has memory that is now too small for a saved number", tree.version.Tree.Name(), l.overflowed)
	if !l.Migrate {
		l.fail(fmt.Errorf("%s; the option Migrate restarts those agents", l.obstacle))
	}
}

func (l *loader) readInto(record unsafe.Pointer, destinations []destination) {
	for _, d := range destinations {
		if d.offset == 0 {
			l.shape(nil, d.shape)
		} else {
			l.shape(unsafe.Add(record, d.offset), d.shape)
		}
		if d.widens {
			widen(unsafe.Add(record, d.offset))
		}
	}
}

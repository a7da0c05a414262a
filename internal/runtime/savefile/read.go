package savefile

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// loader decodes a save for a system, which it leaves alone.
type loader struct {
	*reader
	Target
	Members
	trees []*savedTree
	// current is the saved entity of the agent that is being read.
	current value.Entity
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
	saved := &World{Seed: l.uint()}
	l.readClock()
	l.now, saved.Frame = l.Now, l.uint()
	for period := 2; period < len(saved.Phases); period++ {
		saved.Phases[period] = uint8(l.upTo(math.MaxUint8))
	}
	if l.version >= 3 {
		saved.Step = max(l.int(), 0)
	}
	saved.Shared = readList(r, l.readShared)
	if l.version == 2 {
		saved.Late = readList(r, l.entity)
	}
	for n := l.countSince(3); n > 0 && l.Err == nil; n-- {
		l.readCommand(&saved.Commands)
	}
	l.readMembers()
	seen := make(map[value.Entity]bool, len(l.Agents))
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
func ReadAgent(data []byte, target Target, e value.Entity, now int64, remap func(value.Entity) value.Entity) (*Members, error) {
	r, err := unseal(data, agentMagic)
	if err != nil {
		return nil, err
	}
	l := &loader{reader: r, Target: target}
	if l.now, l.Now = now, now; l.version >= 3 {
		l.readClock()
	}
	l.remap = func(old value.Entity) value.Entity {
		switch {
		case old == l.current:
			return e
		case remap != nil:
			return remap(old)
		}
		return value.Entity{}
	}
	l.readMembers()
	if len(l.Agents) > 1 || len(l.Bodies) > 1 || len(l.Agents)+len(l.Bodies) == 0 {
		l.fail(errMalformed)
	}
	if l.cleared > 0 {
		l.Dropped = append(l.Dropped, fmt.Sprintf("%d stored entities were cleared, since no Remap gave them a place in this world", l.cleared))
	}
	for i := range l.Bodies {
		l.Bodies[i].Entity = e
	}
	for i := range l.Restarted {
		l.Restarted[i].Entity = e
	}
	return &l.Members, l.Err
}

func (l *loader) readShared() (v bind.Shared) {
	v.Name, v.Type = l.text(), l.readType()
	v.Value, v.Settled = l.storage(v.Type), true
	if v.HasStored = l.version >= 3 && l.flag(); v.HasStored {
		v.Stored = l.storage(v.Type)
	}
	switch known := l.Registry.Variables.SharedNamed(v.Name); {
	case known == nil || known.Type == v.Type:
	case l.Migrate && known.Type.Accepts(v.Type):
		v.Type = known.Type
		widen(unsafe.Pointer(&v.Value))
		widen(unsafe.Pointer(&v.Stored))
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
	l.Restarting = map[*trees.Version]bool{}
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

func (l *loader) readAgent(entity value.Entity, tree *savedTree) {
	l.current, l.obstacle = entity, ""
	a, allFlags := Agent{Stay: tree.newStay()}, uint64(savedFlags)|savedBrain
	if l.version >= 3 {
		allFlags |= savedNew | savedRescheduled | savedBlankBrain
	}
	state, flags := &a.State, l.upTo(allFlags)
	state.Owner, state.Flags, a.HasBrain, a.New = entity, value.Flags(flags)&savedFlags, flags&savedBrain != 0, flags&savedNew != 0
	a.BlankBrain = flags&savedBlankBrain != 0
	state.Period = uint8(l.upTo(math.MaxUint8))
	state.Phase = uint8(l.upTo(uint64(max(state.Period, 1) - 1)))
	state.Status, state.Random = value.Status(l.upTo(uint64(value.Running))), value.Stream(l.uint())
	if flags&savedRescheduled != 0 {
		state.SetGap(uint8(l.upTo(math.MaxUint8)), uint8(l.upTo(math.MaxUint8)))
	}
	if tree.left || a.BlankBrain && !a.HasBrain || state.Flags&value.Once != 0 && state.Flags&value.Stopped != 0 {
		l.fail(errMalformed)
	}
	l.readVariables(tree, &a.Stay)
	l.readKeyed(tree, &a)
	l.readPlace(tree, &a.Stay, 0)
	if tree.changed {
		if a.SetLastTick(a.Record, l.now); state.Status == value.Running {
			state.Status = 0
		}
	}
	if tree.agents++; tree.restart != "" {
		l.Restarted = append(l.Restarted, Restart{Entity: entity, Reason: tree.restart})
	}
	for n := l.countSince(3); n > 0 && l.Err == nil; n-- {
		a.Attachments = append(a.Attachments, l.readAttachment())
	}
	for n := l.countSince(3); n > 0 && l.Err == nil; n-- {
		a.Former = append(a.Former, l.readFormer(a.Former))
	}
	a.Obstacle = l.obstacle
	l.Agents = append(l.Agents, a)
}

// readPlace reads what runs, or skips it if the tree has changed. depth counts the calls above.
func (l *loader) readPlace(tree *savedTree, s *Stay, depth int) {
	if tree.changed {
		l.bytes()
		return
	}
	l.overflowed = ""
	l.section(func() {
		transferKept(s.Program, s.Record, false, l.shape)
		if s.TransferRunning(&s.Cursor, s.Record, l.shape) != nil {
			l.fail(errMalformed)
		}
	})
	if l.overflowed != "" {
		l.obstacle = fmt.Sprintf("tree %q: %s has memory that is now too small for a saved number", s.Name(), l.overflowed)
		if !l.Migrate {
			l.fail(fmt.Errorf("%s; the option Migrate restarts those agents", l.obstacle))
		}
	}
	for n := l.countSince(3); n > 0 && l.Err == nil; n-- {
		m := memo{node: int(l.upTo(value.Nowhere)), name: l.symbol().String(), typ: blob.Type(l.upTo(uint64(blob.TypeVec3)))}
		if l.shape(unsafe.Pointer(&m.value), memoShape(m.typ)); !s.mayKeep(m) {
			l.fail(errMalformed)
			return
		}
		s.memos = append(s.memos, m)
	}
	for n, previous := l.countSince(2), -1; n > 0 && l.Err == nil; n-- {
		node := int(l.upTo(value.Nowhere))
		callee, ok := choose(l.reader, l.trees)
		if !ok || callee.left || depth == vm.MaxCalls || node <= previous || !s.IsRunning(s.Cursor, s.Record, node) || s.Nodes[node].Call == 0 {
			l.fail(errMalformed)
			return
		}
		call := l.readStay(callee, depth+1)
		call.Node, previous = node, node
		s.Calls = append(s.Calls, call)
	}
}

func (l *loader) readClock() {
	if l.Now = l.int(); l.Now < 0 || l.Now > math.MaxInt64/2 {
		l.fail(errMalformed)
	}
}

// countSince reads the length of a list that earlier versions lack.
func (l *loader) countSince(version uint16) int {
	if l.version < version {
		return 0
	}
	return l.count()
}

func (l *loader) readFormer(before []Stay) Stay {
	tree, ok := choose(l.reader, l.trees)
	if !ok {
		return Stay{}
	}
	s := l.readStay(tree, 0)
	if s.Cursor != value.Nowhere || slices.ContainsFunc(before, func(other Stay) bool { return other.Version == s.Version }) {
		l.fail(errMalformed)
	}
	return s
}

func (l *loader) readStay(tree *savedTree, depth int) Stay {
	s := tree.newStay()
	l.readVariables(tree, &s)
	l.readPlace(tree, &s, depth)
	return s
}

func (l *loader) readVariables(tree *savedTree, s *Stay) {
	for _, d := range tree.variables {
		if d.offset == 0 {
			l.shape(nil, d.shape)
		} else if l.shape(unsafe.Add(s.Record, d.offset), d.shape); d.widens {
			widen(unsafe.Add(s.Record, d.offset))
		}
	}
}

// readKeyed reads the keyed cells. Before version 3 those held an agent's signals, and all that its callees name.
func (l *loader) readKeyed(tree *savedTree, a *Agent) {
	for _, signal := range tree.signals {
		if l.flag() && (a.Program.Calls() || a.Receives(signal)) {
			a.Attachments = append(a.Attachments, value.Attachment{Kind: value.Signal, Key: uint32(signal), Word: value.Never})
		}
	}
	for _, cell := range tree.cells {
		var content struct {
			value.Storage
			filled bool
		}
		switch l.shape(unsafe.Pointer(&content), cell.shape); {
		case cell.offset != 0:
			*value.Within[uint64](a.Record, cell.offset) = content.Storage[0]
		case cell.Kind == value.Signal:
			i := slices.IndexFunc(a.Attachments, func(held value.Attachment) bool { return held.Kind == value.Signal && held.Key == cell.Key })
			if i >= 0 && cell.Type == blob.TypeAuto {
				a.Attachments[i].Word = int64(content.Storage[0])
			} else if i >= 0 && content.filled {
				a.Attachments[i].Type, a.Attachments[i].Value = cell.Type, content.Storage
			}
		case a.Program.Calls() && int64(content.Storage[0]) != cell.Word:
			a.Attachments = append(a.Attachments, value.Attachment{Kind: cell.Kind, Key: cell.Key, Word: int64(content.Storage[0])})
		}
	}
}

func (l *loader) readAttachment() (a value.Attachment) {
	if a.Kind = value.AttachmentKind(l.upTo(uint64(value.TimeScale))); a.Kind != value.TimeScale {
		a.Key = uint32(l.symbol())
	}
	a.Word = int64(l.word(wordClasses[a.Kind]))
	if scale := math.Float64frombits(uint64(a.Word)); a.Kind == value.TimeScale && !(scale >= 0 && scale <= value.MaxTimeScale) {
		l.fail(errMalformed)
	}
	if a.Kind == value.Signal {
		a.Type = blob.Type(l.upTo(uint64(blob.TypeVec3)))
		a.Value = l.storage(a.Type)
	}
	return a
}

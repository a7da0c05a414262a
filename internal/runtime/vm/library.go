package vm

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/thicket/thicket/blob"
)

// Library holds the programs of one system, so that a run node can call any of them.
//
// An agent's signals and keyed cells lie in the record of its own tree, whichever
// tree uses them. So the records of a caller, a program with a run node, grow
// by all that any program names.
type Library struct {
	// Workers is the number of blocks that may run a program at once.
	Workers int

	// programs is indexed by Program.id, and named by the symbol of a tree's name.
	programs, named []*Program
	// openings is indexed by State.Tree.
	openings []opening
	callers  int
	traits   traits

	// signals and cells list what any program has named. A cell is nil while only a
	// reset names it. numbers has their positions, by key.
	signals []*mailbox
	cells   []*Cell
	numbers map[string]int

	// overflowed says that some Frames have to settle.
	overflowed atomic.Bool
	// rounds counts the calls of Settle.
	rounds uint64
}

// linkage is a program's part in its library.
type linkage struct {
	library *Library
	// id is never given to another program.
	id uint32
	// index is where it was last installed, or 0.
	index uint16
	// pattern is a new record, as wide as the library has made them.
	pattern []uint64
	// ownSignals and ownKept count what the program had before that.
	ownSignals, ownKept int

	// As a caller: its run nodes, what it was lowered for, and its own mailboxes
	// and keyed cells by their numbers in the library.
	runs         []*node
	calleeTraits traits
	inbox        []*mailbox
	commons      []*Cell

	// As a callee: its code, without and with marks, and its parameters.
	called         code
	calledObserved func() *code
	params         []param
}

// traits says what some program of a library does. Callers pay only for that.
type traits uint8

const (
	sleeps traits = 1 << iota
	shields
	timed
	loops
	// exclusive is the trait of a program that must not be halted beside other agents.
	exclusive
)

func traitIf(has bool, t traits) traits { return t * traits(one(has)) }

// calleesMay reports whether the program calls trees, of which some have the trait.
func (p *Program) calleesMay(t traits) bool { return p.calleeTraits&t != 0 }

// Calls reports whether the program has a run node.
func (p *Program) Calls() bool { return p.runs != nil }

// Add enters a program, unless it is there already. It may widen any program's records.
func (lib *Library) Add(p *Program) {
	if p.id == 0 {
		p.library, p.id = lib, uint32(max(len(lib.programs), 1))
		p.ownSignals, p.ownKept = len(p.Signals), len(p.Kept)
		lib.programs = grown(lib.programs, int(p.id))
	}
	if lib.programs[p.id] == p {
		return
	}
	lib.programs[p.id] = p
	lib.callers += one(p.Calls())
	if news := lib.learn(p); !news && (lib.callers != 1 || !p.Calls()) {
		lib.fit(p)
		return
	}
	for _, other := range lib.programs {
		if other != nil {
			lib.fit(other)
		}
	}
}

// Install adds a program, and makes it that of the agents whose State.Tree is index.
// Blocks learn of it through [Block.SetLibrary].
func (lib *Library) Install(p *Program, index uint16) {
	p.index, lib.openings = index, grown(lib.openings, int(index))
	lib.openings[index] = p.opening()
	lib.Add(p)
}

// Publish makes p what run nodes find under its tree's name.
func (lib *Library) Publish(p *Program) {
	name := Intern(p.Tree.Name())
	lib.named = grown(lib.named, int(name))
	lib.named[name] = p
	p.params = p.params[:0]
	for _, v := range p.Variables {
		if declared, ok := p.Tree.Param(v.Name); ok {
			p.params = append(p.params, param{name: Intern(v.Name), variable: v, out: declared.Out})
		}
	}
}

// Remove forgets a program that nobody runs.
func (lib *Library) Remove(p *Program) {
	lib.programs[p.id], lib.openings[p.index] = nil, opening{}
	lib.callers -= one(p.Calls())
	if name := Intern(p.Tree.Name()); lib.find(name) == p {
		lib.named[name] = nil
	}
}

func (lib *Library) find(name Symbol) *Program {
	if uint64(name) < uint64(len(lib.named)) {
		return lib.named[name]
	}
	return nil
}

// Settle tidies the frames that were taken since its last call. No block may be running.
func (lib *Library) Settle() {
	lib.rounds++
	if !lib.overflowed.Load() {
		return
	}
	lib.overflowed.Store(false)
	for _, p := range lib.programs {
		if p != nil {
			p.Frames.settle()
		}
	}
}

// grown returns s with an element at index.
func grown[T any](s []T, index int) []T { return append(s, make([]T, max(index+1-len(s), 0))...) }

// numberIn returns the position of what has that key in a list, to which it adds if need be.
func numberIn[T any](lib *Library, list *[]*T, key string) int {
	number, known := lib.numbers[key]
	if !known {
		if lib.numbers == nil {
			lib.numbers = map[string]int{}
		}
		number = len(*list)
		lib.numbers[key], *list = number, append(*list, nil)
	}
	return number
}

// learn notes what p does and names, and reports whether any of that is new.
func (lib *Library) learn(p *Program) (news bool) {
	own := traitIf(p.plain.sleeps, sleeps) | traitIf(p.nodes[0].shields, shields) | traitIf(p.Timed(), timed) |
		traitIf(p.repeats != 0, loops) | traitIf(p.plain.exclusive, exclusive)
	news = own&^lib.traits != 0
	lib.traits |= own
	for _, m := range p.mailboxes {
		m.number = numberIn(lib, &lib.signals, signalKey(m.name, ""))
		known := lib.signals[m.number]
		merged := mailbox{name: m.name, number: m.number, aged: m.aged, typ: m.typ}
		if known != nil {
			merged.aged, merged.typ = m.aged || known.aged, max(m.typ, known.typ)
		}
		news = news || known == nil || *known != merged
		lib.signals[m.number] = &merged
	}
	for i := range p.nodes {
		n := &p.nodes[i]
		n.commons = n.commons[:0]
		for _, key := range n.keys {
			n.commons = append(n.commons, numberIn(lib, &lib.cells, key))
		}
		if n.memory != nil && n.keys != nil && lib.cells[n.commons[0]] == nil {
			lib.cells[n.commons[0]], news = n.memory, true
		}
	}
	return news
}

// fit gives a program what it needs to work with the others.
func (lib *Library) fit(p *Program) {
	w := widening{Program: p, pattern: slices.Clone(p.Pool.pattern())}
	if p.Calls() {
		w.borrow(lib)
	}
	for _, m := range p.mailboxes {
		w.furnish(m, lib.signals[m.number])
	}
	w.sort()
	p.pattern = w.pattern
	p.Pool.widen(p.pattern)

	outdated := p.Calls() && p.calleeTraits != lib.traits
	if outdated {
		p.calleeTraits = lib.traits
		for _, run := range p.runs {
			for n := run; n != nil && p.calleesMay(shields); n = n.parent {
				n.shields = true
			}
		}
		p.lowerOwn()
		if p.index != 0 {
			lib.openings[p.index] = p.opening()
		}
	}
	if lib.callers > 0 && p.Frames == nil {
		p.Frames, outdated = newFrames(p), true
	}
	if outdated {
		p.lowerCalled()
	}
}

// widening adds storage to the end of a program's records.
type widening struct {
	*Program
	pattern []uint64
}

func (w *widening) extend(size uint32, initial int64) (offset uint32) {
	first := len(w.pattern)
	w.pattern = append(w.pattern, make([]uint64, (size+7)/8)...)
	w.pattern[first] = uint64(initial)
	return uint32(8 * first)
}

func (w *widening) keep(shape Shape, key string, initial int64) *Cell {
	cell := &Cell{Shape: shape, Key: key, Offset: w.extend(shape.Size, initial), initial: initial}
	w.Kept = append(w.Kept, cell)
	return cell
}

// borrow gives a caller all that it shares with the trees that it may call.
func (w *widening) borrow(lib *Library) {
	w.inbox = grown(w.inbox, len(lib.signals)-1)
	for _, m := range w.mailboxes {
		w.inbox[m.number] = m
	}
	for number, known := range lib.signals {
		if w.inbox[number] == nil {
			w.inbox[number] = &mailbox{name: known.name, number: number, flags: w.extend(1, 0)}
			w.Signals, w.mailboxes = append(w.Signals, known.name), append(w.mailboxes, w.inbox[number])
		}
	}

	w.commons = grown(w.commons, len(lib.cells)-1)
	for i := range w.nodes {
		if n := &w.nodes[i]; n.memory != nil && n.keys != nil {
			w.commons[n.commons[0]] = n.memory
		}
	}
	for number, known := range lib.cells {
		if w.commons[number] == nil && known != nil {
			w.commons[number] = w.keep(known.Shape, known.Key, known.initial)
		}
	}

	if lib.traits&timed != 0 && !w.Timed() {
		w.lastTick, w.tickBefore = w.keep(scalar(8, Time), "last tick", never).Offset, w.extend(8, 0)
	}
	if lib.traits&loops != 0 && w.repeats == 0 {
		w.repeats = w.extend(2, 0)
	}
}

// furnish lets a mailbox hold what any program asks of its signal, since an
// agent takes its signals along to another tree.
func (w *widening) furnish(m, known *mailbox) {
	if known.aged && m.sent == 0 {
		m.sent = w.keep(scalar(8, Time), signalKey(m.name, "time"), never).Offset
	}
	if known.typ != blob.TypeAuto && m.value == 0 {
		m.typ = known.typ
		m.value = w.keep(contentShape(m.typ), signalKey(m.name, m.typ.String()), 0).Offset
	}
}

// sort keeps the order in which trees were added out of saves.
func (w *widening) sort() {
	slices.SortFunc(w.Kept[w.ownKept:], func(a, b *Cell) int { return strings.Compare(a.Key, b.Key) })
	slices.SortFunc(w.mailboxes[w.ownSignals:], func(a, b *mailbox) int { return strings.Compare(a.name.String(), b.name.String()) })
	for i, m := range w.mailboxes {
		w.Signals[i] = m.name
	}
}

// Refit widens the records that were copied back from before other programs were added.
func (p *Program) Refit() { p.Pool.widen(p.pattern) }

package vm

import (
	"cmp"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Pass is neighbouring rows of one page on their way through generated code. That calls
// the methods here and those of the Rules, and counts on Go to inline the small ones.
type Pass struct {
	Rules
	// Row is the one that has begun last.
	Row Row
	// Calling is the address of the leaf that has been called last, for when it panics.
	Calling address
	// last is the offset in the page of the last row that may begin.
	last uint8

	// gate is that of the agents that need no care.
	gate     uint32
	native   *native
	openings []*scope
}

// Opening is a tree as its own agents begin it.
type Opening struct{ scope *scope }

// Opening returns the current tree.
func (p *Pass) Opening() Opening { return Opening{p.b.scope} }

// Record returns one that the tree Holds.
func (o Opening) Record(state *value.State) Record { return Record{o.pool().At(state.Slot)} }

var _ [0]struct{} = [unsafe.Offsetof(Tree{}.own)]struct{}{}

// Begin starts the tick of a row, and returns it with its cursor.
func (p *Pass) Begin(r Row, state *value.State) Row {
	p.Row = r.WithCursor(state.Node)
	return p.Row
}

// Constants returns what [Native.Bind] has made of the current tree.
func (p *Pass) Constants() unsafe.Pointer { return p.b.scope.constants }

// Record returns that of the current row.
func (p *Pass) Record() Record { return Record{p.b.Record(p.Row)} }

// Page returns where the page's first component of a column is noted. That is nil if it has none.
func (p *Pass) Page(column uint16) *unsafe.Pointer {
	return &p.b.Columns[column%MaxColumns][p.Row.Page()]
}

// Node returns one of the current tree.
func (p *Pass) Node(index int) *program.Node { return &p.b.scope.tree.Nodes[index] }

// Agent returns a row as the agent of a leaf.
func (p *Pass) Agent(r Row, site *Site) Agent { return Agent{Block: p.b, Call: site.call, Row: r} }

// Now returns the clock.
func (p *Pass) Now() int64 { return p.b.Now }

// Self returns the row's entity.
func (p *Pass) Self(r Row) value.Entity { return p.b.State(r).Owner }

// Alive reports whether the world has an entity.
func (p *Pass) Alive(e value.Entity) bool { return p.b.library.World.Alive(e) }

// Params returns a leaf's parameter struct as the row sees it.
func (p *Pass) Params(r Row, leaf int) unsafe.Pointer {
	code := p.b.scope.tree.Code[leaf]
	return unsafe.Add(unsafe.Pointer(p.b.agent(code, &code.Params, r).Call), code.Params.offset)
}

// current returns the interpreter's instruction for Calling.
func (p *Pass) current() *instruction {
	c := p.b.scope.code
	return &c.instructions[c.of[p.Calling]]
}

// Leaf calls the condition or action at Calling as the interpreter does. A test that passes gives 1.
func (p *Pass) Leaf(r Row) value.Status { return value.Status(p.b.callLeaf(p.current(), r)) }

// Settle deals with the result of the action at Calling, and returns where the agent goes next.
// It runs the halts that follow too, which keeps generated code short.
func (p *Pass) Settle(r Row, result value.Status) (Row, program.Address) {
	ways := p.native.ways
	r, result = p.b.settle(ways[p.Calling].node, r, result)
	at := ways[p.Calling].to[result]
	for ; !ways[at].span.Empty(); at = ways[at].to[value.Success] {
		if ways[at].span.Holds(r) {
			r = p.b.halt(r, ways[at].node)
		}
	}
	return r, at
}

// Call carries out the OpCall at Calling.
func (p *Pass) Call(r Row) (Row, program.Address) {
	r, result := caller(p.Rules).tick(p.current(), r)
	return r, p.native.ways[p.Calling].to[result]
}

// Suspends carries out the OpSuspend at Calling, and reports whether the tick has to wait.
func (p *Pass) Suspends(r Row) bool {
	if !p.b.Exclusive {
		p.b.suspend(p.current().yes, r)
	}
	return !p.b.Exclusive
}

// Halt carries out an OpHalt of a node, whose span holds the cursor.
func (p *Pass) Halt(r Row, node uint16) Row { return p.b.halt(r, node) }

// Lane carries out an OpLane.
func (p *Pass) Lane(r Row, n *program.Node) Row { return p.b.inLane(n, r) }

// RootLane is Lane for the root's.
func (p *Pass) RootLane(r Row) Row { return r.WithCursor(p.b.places.of(r).cursor) }

// Best carries out an OpBest.
func (p *Pass) Best(r Row, n *program.Node) bool { return p.pickBest(r, n) }

// Interpret leaves the rest of a tick to the interpreter, from Calling on, and returns its exit.
func (p *Pass) Interpret(r Row) program.Address { return p.b.walkOne(p.b.scope.code.of[p.Calling], r) }

// Constants is [Pass.Constants] for the tree.
func (o Opening) Constants() unsafe.Pointer { return o.scope.constants }

// Decline leaves a whole tick to the interpreter, from one of the program's addresses or with 0 from its start.
func (p *Pass) Decline(entry program.Address) program.Address {
	p.Calling = cmp.Or(entry, p.b.scope.tree.Program.Code.Start)
	return p.Interpret(p.Row)
}

// Lineup is the states of a page, and the entities that have them.
type Lineup struct {
	states   *value.State
	entities *value.Entity
}

// Lineup returns that of the pass's page.
func (p *Pass) Lineup() Lineup { return p.b.lineup(p.Row.Page()) }

func (t *PageTable) lineup(page uint8) Lineup {
	return Lineup{(*value.State)(t.states[page]), t.mapping.shown[page]}
}

// State returns a row's.
func (l Lineup) State(r Row) *value.State {
	return (*value.State)(unsafe.Add(unsafe.Pointer(l.states), r.Offset()*unsafe.Sizeof(value.State{})))
}

// Owns reports whether a row's state is that of its entity, and no copy.
func (l Lineup) Owns(r Row, state *value.State) bool {
	return state.Owner.Bits() == (*value.Entity)(unsafe.Add(unsafe.Pointer(l.entities), r.Offset()*unsafe.Sizeof(value.Entity{}))).Bits()
}

// GoesOn reports whether the row after r may begin.
func (p *Pass) GoesOn(r Row) bool { return uint8(r) < p.last }

// Admits reports whether an agent is of this system, awake, and ticks in every frame.
func (p *Pass) Admits(state *value.State) bool { return gateOf(state) == p.gate }

// Has reports whether an agent's tree is this one.
func (o Opening) Has(state *value.State) bool { return state.Tree == o.scope.index }

// Knows reports whether an agent's tree has the code of this pass.
func (p *Pass) Knows(state *value.State) bool {
	return int(state.Tree) < len(p.openings) && p.openings[state.Tree] != nil && p.openings[state.Tree].native == p.native
}

// Open makes the current tree that of an agent which the pass Knows.
func (p *Pass) Open(state *value.State) Opening {
	s := *element(unsafe.SliceData(p.openings), int(state.Tree))
	p.b.scope = s
	return Opening{s}
}

// pool spares a load, since a tree begins with its own scope.
func (o Opening) pool() *value.Pool { return &(*Tree)(unsafe.Pointer(o.scope)).Pool }

// Lacks reports whether an agent has no record, and needs none.
func (o Opening) Lacks(state *value.State) bool { return state.Slot == 0 && o.pool().Optional }

// Holds reports whether the tree has the record that an agent names.
func (o Opening) Holds(state *value.State) bool { return state.Slot < o.pool().Slots }

// Agrees reports whether the record is that of an agent, and has its cursor.
func (r Record) Agrees(state *value.State) bool {
	header := (*value.Header)(r.start)
	return header.Owner.Bits() == state.Owner.Bits() && header.Cursor == state.Node
}

// Fits reports whether an agent has the record that its tree needs, or none if it needs none.
func (o Opening) Fits(state *value.State) bool {
	if o.pool().Optional {
		return state.Slot == 0
	}
	return o.Holds(state) && o.Record(state).Agrees(state)
}

// Outline is Node for a step that needs only the tree's structure.
func (p *Pass) Outline(index int) *program.Node { return &p.b.scope.tree.outline[index] }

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
	// Row is the one that has begun last, and end the offset in the page at which to stop.
	Row Row
	end uintptr
	// Calling is the address of the leaf that has been called last, for when it panics.
	Calling address

	// gate is that of the agents that need no care.
	gate     uint32
	native   *native
	states   *[PageRows]value.State
	entities *[PageRows]value.Entity
	openings []*scope
}

// Opening is a tree as its own agents begin it.
type Opening struct{ scope *scope }

// Following returns the state after the row's, and whether the pass may go on with it.
func (p *Pass) Following(r Row) (*value.State, bool) {
	next := r.Offset() + 1
	if next >= p.end {
		return nil, false
	}
	state := &p.states[uint8(next)]
	return state, state.Owner == p.entities[uint8(next)] && gateOf(state) == p.gate
}

// Opening returns an agent's tree, and whether that has the code of this pass.
func (p *Pass) Opening(state *value.State) (Opening, bool) {
	if int(state.Tree) >= len(p.openings) {
		return Opening{}, false
	}
	s := p.openings[state.Tree]
	return Opening{s}, s != nil && s.native == p.native
}

// Record returns an agent's, and whether it agrees with the state. Where it is optional, there must be none.
func (o Opening) Record(state *value.State) (Record, bool) {
	// A tree begins with its own scope, which spares a load.
	pool := &(*Tree)(unsafe.Pointer(o.scope)).Pool
	if pool.Optional || state.Slot >= pool.Slots {
		return Record{pool.Base}, state.Slot == 0
	}
	header := (*value.Header)(unsafe.Add(pool.Base, uintptr(state.Slot)*pool.Stride))
	return Record{unsafe.Pointer(header)}, header.Owner == state.Owner && header.Cursor == state.Node
}

var _ [0]struct{} = [unsafe.Offsetof(Tree{}.own)]struct{}{}

// Begin goes on to the row after r, and returns that.
func (p *Pass) Begin(r Row, state *value.State, tree Opening) Row {
	r = (r + 1).WithCursor(state.Node)
	p.Row, p.b.scope = r, tree.scope
	return r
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
func (p *Pass) Settle(r Row, result value.Status) (Row, address) {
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
func (p *Pass) Call(r Row) (Row, address) {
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
func (p *Pass) Interpret(r Row) address { return p.b.walkOne(p.b.scope.code.of[p.Calling], r) }

// Constants is [Pass.Constants] for the tree.
func (o Opening) Constants() unsafe.Pointer { return o.scope.constants }

// Decline leaves a whole tick to the interpreter, from one of the program's addresses or with 0 from its start.
func (p *Pass) Decline(entry address) address {
	p.Calling = cmp.Or(entry, p.b.scope.tree.Program.Code.Start)
	return p.Interpret(p.Row)
}

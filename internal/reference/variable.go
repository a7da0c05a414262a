package reference

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// Variable is a handle to one variable of a program.
type Variable struct {
	Type   blob.Type
	cell   int
	shared *sharedValue
}

// Variable returns the variable with that name, or nil.
func (p *Program) Variable(name string) *Variable { return p.variables[name] }

// floats returns how many floats make a value of the type.
func floats(t blob.Type) int {
	switch t {
	case blob.TypeFloat:
		return 1
	case blob.TypeVec2:
		return 2
	case blob.TypeVec3:
		return 3
	}
	return 0
}

// Get reads the agent's variable.
func (v *Variable) Get(a *Agent) Value {
	switch {
	case v.shared == nil:
		return v.load(a.cells)
	case v.shared.showsNext:
		return v.shared.next
	}
	return v.shared.value
}

func (v *Variable) load(cells []int64) (value Value) {
	switch cells := cells[v.cell:]; v.Type {
	case blob.TypeVec3:
		value.Z = math.Float64frombits(uint64(cells[2]))
		fallthrough
	case blob.TypeVec2:
		value.Y = math.Float64frombits(uint64(cells[1]))
		fallthrough
	case blob.TypeFloat:
		value.X = math.Float64frombits(uint64(cells[0]))
	default:
		value.Int = cells[0]
	}
	return value
}

// Set writes the agent's variable. With workers, of the writes to a shared
// variable in one frame, the last one by the highest entity ID counts.
func (v *Variable) Set(a *Agent, value Value) {
	switch {
	case v.shared == nil:
		v.store(a.cells, value)
	case !a.root.system.Workers:
		v.shared.value = value
	case a.Entity.ID() >= v.shared.writer:
		v.shared.next, v.shared.writer = value, a.Entity.ID()
	}
}

// SetLater returns Set for the tree that the agent is in now, to be used between frames while that runs.
func (v *Variable) SetLater(a *Agent) func(*Agent, Value) {
	if a.depth == 0 || v.shared != nil {
		return v.Set
	}
	cells := a.cells
	return func(_ *Agent, value Value) { v.store(cells, value) }
}

func (v *Variable) store(cells []int64, value Value) {
	cells[v.cell] = value.Int
	axes := [...]float64{value.X, value.Y, value.Z}
	for i, axis := range axes[:floats(v.Type)] {
		cells[v.cell+i] = int64(math.Float64bits(axis))
	}
}

func (p *Program) declare(declared blob.Variable) {
	v, initial := &Variable{Type: declared.Default.Type}, p.system.Constant(declared.Default)
	p.variables[declared.Name] = v
	switch {
	case declared.Shared:
		v.shared = p.system.sharedValue(declared.Name, initial)
	case v.Type == blob.TypeAuto:
		v.cell = p.reserve(floats(blob.TypeVec3), 0)
	default:
		v.cell = p.reserve(max(floats(v.Type), 1), 0)
		v.store(p.initial, initial)
	}
}

// inferTypes gives each variable of type auto the type of what a set or a node with a list writes to it.
func (p *Program) inferTypes() {
	for progress := true; progress; {
		progress = false
		infer := func(name string, compile func(blob.Expr) (expression, error), e blob.Expr) {
			if v := p.variables[name]; v.Type == blob.TypeAuto {
				if value, err := compile(e); err == nil {
					v.Type, progress = value.typ, true
				}
			}
		}
		for i := range p.nodes {
			switch n := &p.nodes[i]; n.kind {
			case blob.KindSet:
				for _, arg := range n.data.Args {
					infer(arg.Name, func(e blob.Expr) (expression, error) { return p.compile(e, expression{}) }, arg.Value)
				}
			case blob.KindForEach, blob.KindBest, blob.KindClaim:
				infer(n.data.As, p.element, n.data.Value)
			}
		}
	}
}

// widen returns a value of one type as one of a type that accepts it.
func widen(v Value, from, to blob.Type) Value {
	if from == blob.TypeInt && to == blob.TypeFloat {
		return Value{X: float64(v.Int)}
	}
	return v
}

// valueCells hold a value of any type.
const valueCells = 4

func (v Value) bits() [valueCells]int64 {
	return [...]int64{v.Int, int64(math.Float64bits(v.X)), int64(math.Float64bits(v.Y)), int64(math.Float64bits(v.Z))}
}

func (a *Agent) store(cell int, v Value) { *(*[valueCells]int64)(a.cells[cell:]) = v.bits() }

func (a *Agent) load(cell int) Value {
	axis := func(i int) float64 { return math.Float64frombits(uint64(a.cells[cell+1+i])) }
	return Value{Int: a.cells[cell], X: axis(0), Y: axis(1), Z: axis(2)}
}

// setting is an expression of a node. One that is not given reads as zero.
type setting struct {
	expression
	given bool
	// constant stands in for a missing evaluator.
	constant Value
}

// setting compiles an expression of a type or, with auto, of any.
func (p *Program) setting(e blob.Expr, want blob.Type) (s setting, err error) {
	s.given, s.typ = e.Op != blob.OpNone, want
	switch {
	case !s.given:
	case e.Op == blob.OpConst && e.Const.Type == want:
		s.constant = p.system.Constant(e.Const)
	case want == blob.TypeAuto:
		s.expression, err = p.compile(e, expression{})
	default:
		s.eval, err = p.compileAs(e, expression{typ: want})
	}
	return s, err
}

// read reports false if the setting has no value.
func (s *setting) read(a *Agent) (Value, bool) {
	if s.eval == nil {
		return s.constant, true
	}
	return a.evaluate(s.eval)
}

func (s *setting) integer(a *Agent) (int64, bool) {
	v, ok := s.read(a)
	return v.Int, ok
}

func (s *setting) float(a *Agent) (float64, bool) {
	v, ok := s.read(a)
	return v.X, ok
}

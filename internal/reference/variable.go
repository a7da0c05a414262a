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
func (v *Variable) Get(a *Agent) (value Value) {
	if v.shared != nil {
		return v.shared.value
	}
	switch cells := a.cells[v.cell:]; v.Type {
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

// Set writes the agent's variable. Of the writes to a shared variable in one
// frame, the last one by the highest entity ID counts.
func (v *Variable) Set(a *Agent, value Value) {
	if v.shared == nil {
		v.store(a.cells, value)
	} else if id := a.Entity.ID(); id >= v.shared.writer {
		v.shared.next, v.shared.writer = value, id
	}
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

// inferTypes gives each variable of type auto the type of what is assigned to it.
func (p *Program) inferTypes(tree *blob.Tree) {
	for progress := true; progress; {
		progress = false
		for i := range tree.Len() {
			n := tree.Node(i)
			if n.Type != blob.KindSet {
				continue
			}
			for _, arg := range tree.Data(n.DataID).Args {
				if v := p.variables[arg.Name]; v.Type == blob.TypeAuto {
					if value, err := p.compile(arg.Value); err == nil {
						v.Type, progress = value.typ, true
					}
				}
			}
		}
	}
}

// setting is a node's number: a constant or a variable.
type setting struct {
	given    bool
	constant Value
	variable *Variable
	isFloat  bool
}

func (p *Program) setting(e blob.Expr) setting {
	if e.Op == blob.OpVar {
		v := p.variables[e.Name]
		return setting{given: true, variable: v, isFloat: v.Type == blob.TypeFloat}
	}
	return setting{given: e.Op == blob.OpConst, constant: p.system.Constant(e.Const), isFloat: e.Const.Type == blob.TypeFloat}
}

func (s *setting) integer(a *Agent) int64 {
	if s.variable == nil {
		return s.constant.Int
	}
	return s.variable.Get(a).Int
}

func (s *setting) float(a *Agent) float64 {
	switch {
	case !s.isFloat:
		return float64(s.integer(a))
	case s.variable == nil:
		return s.constant.X
	}
	return s.variable.Get(a).X
}

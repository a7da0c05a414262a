package blob

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
)

func node(k Kind, children int32, d *Data) NodeSpec {
	return NodeSpec{Type: k, ChildCount: children, Weight: 1, Data: d}
}

func spec(nodes ...NodeSpec) TreeSpec {
	return TreeSpec{Name: "t", Nodes: nodes, Variables: []Variable{{Name: "v", Default: Value{Type: TypeVec2}}}}
}

func number(n int64) Expr { return Expr{Op: OpConst, Const: Value{Type: TypeInt, Int: n}} }
func span(n int64) Expr   { return Expr{Op: OpConst, Const: Value{Type: TypeDuration, Int: n}} }
func float(f float64) Expr {
	return Expr{Op: OpConst, Const: Value{Type: TypeFloat, Float: [3]float64{f}}}
}

var action = node(KindAction, 0, &Data{Name: "A"})

func TestVerifierRefusesTrees(t *testing.T) {
	over := func(k Kind, d Data) TreeSpec { return spec(node(k, 1, &d), action) }
	leaf := func(k Kind, d Data) TreeSpec { return spec(node(k, 0, &d)) }
	check := func(x Expr) TreeSpec { return leaf(KindCheck, Data{Value: x}) }
	with := func(args ...Arg) TreeSpec { return leaf(KindAction, Data{Name: "A", Args: args}) }
	weighing := func(w float64) NodeSpec { return NodeSpec{Type: KindAction, Weight: w, Data: action.Data} }
	permits := func(n int64) NodeSpec { return node(KindSemaphore, 1, &Data{Name: "s", Value: number(n)}) }
	vector, deep := Expr{Op: OpVar, Name: "v"}, Expr{Op: OpField, Name: "A.B"}
	list, point := deep, Expr{Op: OpConst, Const: Value{Type: TypeVec2}}
	for range MaxDepth {
		deep = Expr{Op: OpNot, Args: []Expr{deep}}
	}
	for i, c := range []struct {
		want string
		spec TreeSpec
	}{
		{"no nodes", spec()},
		{"name is empty", TreeSpec{Nodes: []NodeSpec{action}}},
		{"limit of 65535", spec(make([]NodeSpec, MaxNodes+1)...)},
		{"limit of 256", spec(append(slices.Repeat([]NodeSpec{node(KindInvert, 1, nil)}, MaxDepth), action)...)},
		{"out of order", TreeSpec{Name: "t", Nodes: []NodeSpec{action}, Variables: []Variable{{Name: "a"}, {Name: "a"}}}},
		{"malformed", TreeSpec{Name: "t", Nodes: []NodeSpec{action}, Variables: []Variable{{Name: "a", Default: Value{Type: TypeBool, Int: 2}}}}},
		{"unknown kind", spec(node(200, 0, nil))},
		{"not under the root", spec(action, action)},
		{"exceed the nodes", spec(node(KindSequence, 2, nil), action)},
		{"cannot have 0 children", spec(node(KindSelector, 0, nil))},
		{"cannot have 1 children", over(KindGuard, Data{})},
		{"guard's test", spec(node(KindGuard, 2, nil), node(KindInvert, 1, nil), action, action)},
		{"weight 2", spec(weighing(2))},
		{"weight NaN", spec(node(KindRandom, 1, nil), weighing(math.NaN()))},
		{"weight -1", spec(node(KindRandom, 1, nil), weighing(-1))},
		{"add up to 0", spec(node(KindRandom, 1, nil), weighing(0))},
		{"add up to +Inf", spec(node(KindRandom, 2, nil), weighing(math.MaxFloat64), weighing(math.MaxFloat64))},
		{"setting is missing", over(KindTimeout, Data{})},
		{"another kind", over(KindInvert, Data{Force: true})},
		{"out of range", over(KindDelay, Data{Value: span(-1)})},
		{"out of range", over(KindRepeat, Data{Value: number(0)})},
		{"out of range", over(KindLimit, Data{Value: number(MaxCount + 1)})},
		{"no constant of its type", over(KindChance, Data{Value: number(1)})},
		{"only one end", over(KindRepeat, Data{Upper: number(2)})},
		{"reversed", over(KindRetry, Data{Value: number(3), Upper: number(2)})},
		{"out of range", over(KindRepeat, Data{Value: number(0), Upper: number(2)})},
		{"unknown count", over(KindLimit, Data{Value: number(1), Count: "finishes"})},
		{"another kind", over(KindLimit, Data{Value: number(1), Upper: number(2)})},
		{"setting is missing", over(KindClaim, Data{Value: list, As: "v", Name: "s"})},
		{"setting is missing", over(KindClaim, Data{Value: list, As: "v", Upper: number(1)})},
		{"want a list", over(KindForEach, Data{Value: vector, As: "v"})},
		{"setting is missing", over(KindForEach, Data{Value: list})},
		{"as is an unknown variable", over(KindForEach, Data{Value: list, As: "w"})},
		{"want float, not vec2", leaf(KindBest, Data{Value: list, As: "v", By: vector})},
		{"cases do not match", over(KindSwitch, Data{Value: list, Cases: make([][]Value, 2)})},
		{"before the last", spec(node(KindSwitch, 2, &Data{Value: list, Cases: make([][]Value, 2)}), action, action)},
		{"repeated", over(KindSwitch, Data{Value: list, Cases: [][]Value{{number(1).Const, number(1).Const}}})},
		{"another type", over(KindSwitch, Data{Value: span(1), Cases: [][]Value{{number(1).Const}}})},
		{"given twice", leaf(KindAction, Data{Name: "A", Args: []Arg{{"a", vector}}, Bind: []Arg{{"a", list}}})},
		{"want symbol", leaf(KindRun, Data{Value: vector})},
		{"guard's test", spec(node(KindGuard, 2, nil), node(KindSet, 0, &Data{Args: []Arg{{"v", vector}}}), action)},
		{"malformed in", check(Expr{Op: OpIn, Args: []Expr{list, list}})},
		{"malformed curve", check(Expr{Op: OpCurve, Args: []Expr{list, point, point}})},
		{"malformed has", check(Expr{Op: OpHas, Name: "A.B"})},
		{"want a list", check(Expr{Op: OpLen, Args: []Expr{vector}})},
		{"no unshared variable", TreeSpec{Name: "t", Nodes: []NodeSpec{action}, Params: []Param{{Name: "p"}}}},
		{"call's node", TreeSpec{Name: "t", Nodes: []NodeSpec{action}, Calls: []Call{{Subtree: "s", Node: 1}}}},
		{"want duration, not vec2", over(KindTimer, Data{Value: vector})},
		{"exceeds 1", over(KindChance, Data{Value: float(1.5)})},
		{"malformed constant", over(KindChance, Data{Value: float(math.NaN())})},
		{"threshold", over(KindParallel, Data{Value: number(1), Upper: number(2)})},
		{"scores do not match", over(KindUtility, Data{Value: float(0), Scores: make([]Score, 2)})},
		{"want float", over(KindUtility, Data{Value: float(0), Scores: []Score{{Value: span(1)}}})},
		{"per is a vector", over(KindSemaphore, Data{Name: "s", Value: number(1), Per: vector})},
		{"two different max", spec(permits(1), permits(2), action)},
		{"unknown result", leaf(KindAlways, Data{Name: "maybe"})},
		{"reversed", leaf(KindWait, Data{Value: span(2), Upper: span(1)})},
		{"has its key", leaf(KindReset, Data{Name: "k"})},
		{"unknown variable", leaf(KindSet, Data{Args: []Arg{{"w", number(1)}}})},
		{"want vec2", leaf(KindSet, Data{Args: []Arg{{"v", number(1)}}})},
		{"want bool", check(number(1))},
		{"unknown variable", check(Expr{Op: OpVar, Name: "w"})},
		{"does not take", check(Expr{Op: OpAnd})},
		{"does not take", check(Expr{Op: 200})},
		{"malformed field", check(Expr{Op: OpField, Name: "A.B[-1]"})},
		{"no Z", check(Expr{Op: OpAxis, Name: "Z", Args: []Expr{vector}})},
		{"expression is deeper", check(deep)},
		{"out of order", with(Arg{"b", number(1)}, Arg{"a", number(1)})},
		{"not a constant", with(Arg{"a", Expr{Op: OpList, Args: []Expr{vector}}})},
		{"keys of a map", with(Arg{"a", Expr{Op: OpMap, Args: []Expr{number(1), number(1)}}})},
	} {
		_, err := NewTree(c.spec)
		assert.ErrorContains(t, err, c.want, "case %d", i)
	}
}

func TestVerifierRefusesMachines(t *testing.T) {
	chain := func(depth int32) MachineSpec {
		m := MachineSpec{Name: "m"}
		for i := range depth {
			m.States = append(m.States, State{Name: string('a' + i), Parent: i - 1, Initial: i + 1, Next: None})
		}
		m.States[depth-1].Initial = None
		m.States = append(m.States, State{Name: "z", Parent: None, Initial: None, Next: None})
		return m
	}
	_, err := NewMachine(chain(MaxStateDepth))
	require.NoError(t, err)
	for want, change := range map[string]func(*MachineSpec){
		"deeper than":       func(m *MachineSpec) { *m = chain(MaxStateDepth + 1) },
		"not a top-level":   func(m *MachineSpec) { m.Initial = 1 },
		"name is taken":     func(m *MachineSpec) { m.States[1].Name = "a" },
		`"A": out of order`: func(m *MachineSpec) { m.States[2].Name = "A" },
		`"z": out of order`: func(m *MachineSpec) { m.States[2].Parent = 2 },
		"not its child":     func(m *MachineSpec) { m.States[0].Initial = None },
		"negative":          func(m *MachineSpec) { m.States[0].Lock = -1 },
		"has no duration":   func(m *MachineSpec) { m.States[0].Next = 2 },
		"do not exist":      func(m *MachineSpec) { m.States[0].To, m.States[0].Restricted = []int32{3}, true },
		"not restricted":    func(m *MachineSpec) { m.States[0].To = []int32{2} },
	} {
		m := chain(2)
		change(&m)
		_, err := NewMachine(m)
		assert.ErrorContains(t, err, want)
	}
}

func TestSlotsNameTheFieldsOfData(t *testing.T) {
	names := map[kinds.Slot]string{
		kinds.SlotName: "Name", kinds.SlotValue: "Value", kinds.SlotUpper: "Upper", kinds.SlotPer: "Per", kinds.SlotArgs: "Args",
		kinds.SlotScores: "Scores", kinds.SlotForce: "Force", kinds.SlotSameTick: "SameTick", kinds.SlotFromStart: "FromStart",
		kinds.SlotAgentScope: "AgentScope", kinds.SlotAs: "As", kinds.SlotBy: "By", kinds.SlotWhere: "Where", kinds.SlotBind: "Bind",
		kinds.SlotCases: "Cases", kinds.SlotReactive: "Reactive", kinds.SlotRestart: "Restart", kinds.SlotCount: "Count",
	}
	data := reflect.TypeFor[Data]()
	require.Len(t, names, data.NumField())
	for slot, name := range names {
		assert.Equal(t, name, data.Field(int(slot)-1).Name)
	}
}

func TestEveryKindHasItsRow(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "kind.go", nil, 0)
	require.NoError(t, err)
	kind := Kind(0)
	ast.Inspect(file, func(n ast.Node) bool {
		if constant, ok := n.(*ast.ValueSpec); ok {
			kind++
			assert.Equal(t, suggest.Fold(constant.Names[0].Name), suggest.Fold("kind"+kind.String()))
		}
		return true
	})
	assert.Len(t, kinds.All(), int(kind)+1, "all rows but that of subtree have a constant")
}

package blob

// Expr is an expression tree. The zero Expr is a missing setting.
type Expr struct {
	Op Op
	// Const is the value of an OpConst.
	Const Value
	// Name is the variable of an OpVar, the path of an OpField, OpResource or
	// OpIndex ("Senses.V[3]"), the component of an OpHas or OpTarget, or the
	// axis of an OpAxis ("X", "Y" or "Z").
	Name string
	Args []Expr
}

// Op is the operation of an [Expr]. The numbers are stored in .btb files and
// hashed, so a new one goes at the end.
type Op uint8

// The operations. [Op.Result] gives their types.
const (
	OpNone Op = iota
	OpConst
	OpVar
	// OpField reads a component of the agent or, given an argument, of that entity.
	// Its path may lead through further entities. A path of one word may turn
	// out to be an enum's value or a symbol, once the tree meets the game.
	OpField
	// OpAxis picks one number of a vector.
	OpAxis
	// OpList makes a vector of two or three numbers. In a leaf's parameters it
	// is a list of any constants.
	OpList
	// OpMap stands in a leaf's parameters only. Its arguments alternate
	// between a symbol and its constant, sorted by symbol.
	OpMap
	// OpSelf is the agent's own entity.
	OpSelf
	OpNot
	OpNeg
	OpAnd
	OpOr
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMod
	// OpCond is the conditional: a test and two alternatives.
	OpCond
	OpMin
	OpMax
	OpAbs
	OpClamp
	OpDistance
	OpAlive
	// OpHas asks whether the agent or, given an argument, that entity has a component.
	OpHas
	// OpTarget is the target of a relation of the agent or, given an argument, of that entity.
	OpTarget
	// OpResource reads a resource of the world, whose name starts the path.
	OpResource
	// OpIndex takes a list and an int, and follows its path, if it has one, from
	// that element. A list is an OpField, an OpResource or an OpIndex.
	OpIndex
	// OpLen takes a list.
	OpLen
	// OpIn takes a value and then one or more constants. A symbol among them may
	// turn out to name an enum's value.
	OpIn
	OpNow
	OpLength
	OpNormalize
	OpDot
	OpFloor
	// OpCurve takes a number and then one or more vec2 constants, whose X ascend.
	OpCurve
)

var opNames = [...]string{
	OpNone: "none", OpConst: "constant", OpVar: "variable", OpField: "field", OpAxis: "axis",
	OpList: "list", OpMap: "map", OpSelf: "self", OpNot: "not", OpNeg: "-", OpAnd: "and", OpOr: "or",
	OpEq: "==", OpNe: "!=", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=",
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpMod: "%", OpCond: "?:",
	OpMin: "min", OpMax: "max", OpAbs: "abs", OpClamp: "clamp", OpDistance: "distance", OpAlive: "alive",
	OpHas: "has", OpTarget: "target", OpResource: "resource", OpIndex: "index", OpLen: "len", OpIn: "in", OpNow: "now",
	OpLength: "length", OpNormalize: "normalize", OpDot: "dot", OpFloor: "floor", OpCurve: "curve",
}

// String returns the operator or function name as an expression spells it.
func (op Op) String() string {
	if int(op) >= len(opNames) {
		return unnamed("op", op)
	}
	return opNames[op]
}

func (e *Expr) present() bool {
	return e.Op != OpNone || e.Const != Value{} || e.Name != "" || len(e.Args) > 0
}

// mayBeList says whether only the game knows the expression's type.
func (e *Expr) mayBeList() bool { return e.Op == OpField || e.Op == OpResource || e.Op == OpIndex }

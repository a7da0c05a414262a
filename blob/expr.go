package blob

// Expr is an expression tree. The zero Expr is a missing setting.
type Expr struct {
	Op Op
	// Const is the value of an OpConst.
	Const Value
	// Name is the variable of an OpVar, the path of an OpField
	// ("Senses.V[3]") or the axis of an OpAxis ("X", "Y" or "Z").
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
)

var opNames = [...]string{
	OpNone: "none", OpConst: "constant", OpVar: "variable", OpField: "field", OpAxis: "axis",
	OpList: "list", OpMap: "map", OpSelf: "self", OpNot: "not", OpNeg: "-", OpAnd: "and", OpOr: "or",
	OpEq: "==", OpNe: "!=", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=",
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpMod: "%", OpCond: "?:",
	OpMin: "min", OpMax: "max", OpAbs: "abs", OpClamp: "clamp", OpDistance: "distance", OpAlive: "alive",
}

// String returns the operator or function name as an expression spells it.
func (op Op) String() string { return nameOf(opNames[:], "op", op) }

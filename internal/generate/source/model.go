// Package source reads a game's Go package, without running it, into the model
// from which thicket_gen.go is written.
//
// [Load] finds the leaves. [Package.Fit] then checks baked trees against them, and
// finds the types that those trees read. Nothing in the model depends on the
// machine, or on an earlier thicket_gen.go.
package source

import (
	"go/types"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
)

// OutputFile is the name of the generated file.
const OutputFile = "thicket_gen.go"

// Module is Thicket's module path.
const Module = "github.com/thicket/thicket"

// ECS holds the import paths that differ between arche and Ark.
type ECS struct {
	// BT is Thicket's package for leaves, and Native the ECS's own package.
	BT, Systems, Native string
	// relation is the type whose embedding makes a component a relation.
	relation string
}

// The two ECSs.
var (
	Arche = ECS{Module + "/ecs", Module + "/systems", "github.com/mlange-42/arche/ecs", "Relation"}
	Ark   = ECS{Module + "/ark/ecs", Module + "/ark/systems", "github.com/mlange-42/ark/ecs", "RelationMarker"}
)

// Package is what a Go package offers its trees.
type Package struct {
	Types *types.Package
	ECS   ECS
	// Names spells types and hands out identifiers. The Go text in the model comes from it.
	Names *Names
	// Leaves holds the intents too, and is sorted by name.
	Leaves []*Leaf
	// Receivers are the arguments of RegisterLeaves after the first, sorted by their types' names.
	Receivers []*Receiver

	*describer
	declared *declarations
}

// Game is a package together with the trees that it was checked against.
type Game struct {
	*Package
	Store *blob.Store
	// Components are those that leaves, end hooks or trees use, and Resources
	// those that trees read. Both are sorted by name.
	Components, Resources []Data
	// Enums are those that the generated code has to register, sorted by name.
	// List also has those that the game registers itself.
	Enums []*Enum
	// List is what the game offers once RegisterLeaves has run, with what it declares by hand.
	List *catalog.List
}

// Data is a component or a resource.
type Data struct {
	// Name is the one in expressions and in the List. Two components may have the
	// same, but then no tree reads it.
	Name string
	// Type is nil if the generated file cannot name it: only the list of leaves
	// declares it, or it is local to a function or private to another package.
	Type types.Type
}

// Enum is an integer type whose values have names.
type Enum struct {
	catalog.Enum
	Type *types.Named
	// Constants gives the constant behind each word. It is nil if the game registers the enum.
	Constants map[string]*types.Const
}

// Receiver is the value whose methods are leaves or end hooks.
type Receiver struct {
	// Ident is its name as an argument of RegisterLeaves.
	Ident string
	// Type is a pointer if any of those methods has a pointer receiver.
	Type types.Type
}

// Result is what a leaf's function returns.
type Result uint8

// The results.
const (
	// NoResult stands for success.
	NoResult Result = iota
	BoolResult
	StatusResult
	FloatResult
)

// Leaf is a function with //thicket:leaf, or a type with //thicket:intent.
type Leaf struct {
	Name     string
	Position blob.Position
	// Role is [catalog.Condition], Action, Scorer or Intent. [Package.Fit] makes
	// it Hook for a function without a result that only machines name.
	Role string
	// AlsoHook says that an action serves a machine too.
	AlsoHook bool
	// Func is nil for an intent.
	Func   *Func
	Result Result
	// Params are in the order of the arguments, or of an intent's fields.
	Params []*Param
	// ParamsType names the struct that holds Params. The generated file declares
	// it, unless it is the intent's own type. It is "" for a function without Params.
	ParamsType string
	// Defaults is a Go expression of that type, or "" without one.
	Defaults string
	// Memory is the type of the scratch memory, or nil.
	Memory types.Type
	// Ends are the end hooks, in the order in which they run: by file, then by line.
	Ends []*Func
}

// Timed reports whether the leaf or one of its end hooks can ask for the time.
func (l *Leaf) Timed() bool {
	for _, f := range l.Funcs() {
		for _, arg := range f.Args {
			if arg.Kind == AgentArg {
				return true
			}
		}
	}
	return false
}

// Funcs returns the leaf's function, if it has one, and its end hooks.
func (l *Leaf) Funcs() []*Func {
	if l.Func == nil {
		return l.Ends
	}
	return append([]*Func{l.Func}, l.Ends...)
}

// Func is a leaf's function or an end hook. A hook of several leaves has a Func
// for each, whose Args refer to that leaf.
type Func struct {
	Object *types.Func
	// Receiver is nil unless it is a method.
	Receiver *Receiver
	Args     []Arg
}

// ArgKind says what to pass for an argument.
type ArgKind uint8

// The kinds of arguments. The last three are for end hooks.
const (
	// AgentArg is the bt.Agent.
	AgentArg ArgKind = iota + 1
	// ComponentArg is a pointer to the agent's component, and MemoryArg one to the leaf's memory.
	ComponentArg
	MemoryArg
	// ParamArg is the value of one parameter.
	ParamArg
	// OutcomeArg is the bt.Outcome.
	OutcomeArg
	// TicketArg is an intent's bt.Ticket, and IntentArg its whole struct.
	TicketArg
	IntentArg
)

// Arg is an argument of a [Func].
type Arg struct {
	Kind ArgKind
	// Type is the argument's own, but for a component or memory what it points to.
	Type types.Type
	// Param is set for a ParamArg, and is one of the leaf's Params.
	Param *Param
}

// Param is a parameter of a leaf.
type Param struct {
	// Name is the one in the List. Trees match it by params.Find.
	Name string
	// Field is its field in the leaf's ParamsType.
	Field string
	Type  types.Type
	// Var is T if Type is bt.Var[T], and else nil.
	Var types.Type
	// Default is a Go expression that can be assigned to Type, or "" for the zero value.
	Default string

	out, promoted bool
	// listed is the default as the List has it.
	listed any
}

// Compiled is the path of the package that compiled trees stand on.
const Compiled = Module + "/compiled"

// Package compiled is what the output of thicket generate stands on. It is for
// generated code only, and may change in any release.
package compiled

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// RunGoGenerateIfThisIsUndefined1 gets a new number when older output would no longer work.
const RunGoGenerateIfThisIsUndefined1 = true

// These are the parts of the runtime that generated code names.
//
//nolint:revive // Each is described where it is declared.
type (
	Address = program.Address
	Binding = vm.Binding
	Entity  = value.Entity
	Math    = eval.Math
	Native  = vm.Native
	Pass    = vm.Pass
	Record  = vm.Record
	Row     = kernel.Row
	Site    = vm.Site
	Status  = value.Status
	Vector  = value.Vector
)

// Package is the generated code of one Go package, in one set of leaves.
type Package struct {
	registry *sim.Registry
	code     *vm.Package
}

// NewPackage follows the registration of the named leaves, whose functions the code calls itself.
func NewPackage(leaves face.Public[sim.Registry], names ...string) Package {
	p := Package{registry: face.Behind(leaves), code: &vm.Package{ByDigest: map[string]*Native{}}}
	for _, name := range names {
		p.registry.Leaves.Attribute(name, p.code)
	}
	p.registry.Packages = append(p.registry.Packages, p.code)
	return p
}

// Offer gives code to the trees that have one of the digests.
func (p Package) Offer(code *Native, digests ...string) {
	for _, digest := range digests {
		p.code.ByDigest[digest] = code
	}
}

// Enum names a type's values after its constants, unless the game names them itself.
func Enum[T bind.Integer](p Package, values map[string]T) {
	bind.EnumOf(p.registry.Registry, values, true)
}

// Column is a component of the agents.
type Column[T any] struct{ index uint16 }

// ColumnOf returns that of a type.
func ColumnOf[T any](p Package) Column[T] {
	return Column[T]{p.registry.Columns.Read(reflect.TypeFor[T]()).Index}
}

// Page returns the components of the page that a pass is in, or nil. The page may end before the array.
func (c Column[T]) Page(p *Pass) *[vm.PageRows]T {
	return *(**[vm.PageRows]T)(unsafe.Pointer(p.Page(c.index)))
}

// Whole is a component of any entity, or a resource.
type Whole[T any] struct{ member *value.Member }

// WholeOf returns the one that a term reads.
func WholeOf[T any](b *Binding, term int) Whole[T] {
	return Whole[T]{b.Member(term, reflect.TypeFor[T]())}
}

// Find returns an entity's component, or nil.
func (w Whole[T]) Find(e Entity) *T { return (*T)(w.member.Find(e)) }

// Target returns the target of an entity's relation.
func (w Whole[T]) Target(e Entity) Entity { return w.member.Target(e) }

// Resource returns the resource, or nil.
func (w Whole[T]) Resource() *T { return (*T)(w.member.Resource()) }

// As views an agent or an entity as the type that another package has for it.
func As[To, From any](from From) To { return *(*To)(unsafe.Pointer(&from)) }

// Text returns that of a symbol.
func Text(symbol uint32) string { return value.Symbol(symbol).String() }

// NaN is the score of an expression that has no value.
func NaN() float64 { return math.NaN() }

// Among reports whether a value is one of some others.
func Among[T comparable](x T, all ...T) bool { return slices.Contains(all, x) }

// Go inlines a method of a package that the game does not import only if one that it does
// import has inlined it. The wrappers of these types' promoted methods see to that.
var _ = []any{
	struct{ Pass }{}, struct{ Math }{}, struct{ Row }{}, struct{ Record }{}, struct{ vm.Lineup }{}, struct{ vm.Opening }{},
}

// Min is Go's min, which a game's package may have replaced with its own.
func Min[T int64 | float64](a, b T) T { return min(a, b) }

// Max is [Min] for max.
func Max[T int64 | float64](a, b T) T { return max(a, b) }

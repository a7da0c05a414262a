package bind

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/value"
)

// names holds what a game tells expressions about its types.
type names struct {
	enums   map[reflect.Type]*value.Enum
	aliases map[reflect.Type]string
	signals map[string]blob.Type
	// keptAlive holds the components whose slices the game holds on to.
	keptAlive map[reflect.Type]bool
	// derived holds the enums that generated code has named, which the game may name otherwise.
	derived map[reflect.Type]bool
}

// KeepAlive notes that the game holds on to the slices in a component.
func (r *Registry) KeepAlive(t reflect.Type) {
	r.MustBeIdle()
	r.World.Register(t)
	r.keptAlive[t] = true
}

// nameOf returns what expressions call a component or a resource.
func (n *names) nameOf(t reflect.Type) string { return cmp.Or(n.aliases[t], t.Name()) }

// Alias gives a component or a resource another name in expressions.
func (r *Registry) Alias(t reflect.Type, name string) {
	r.MustBeIdle()
	switch had := r.aliases[t]; {
	case !syntax.IsWord(name):
		r.Leaves.Complain(fmt.Errorf("%s cannot be named %q, which is not one word", t, name))
	case had != "" && had != name:
		r.Leaves.Complain(fmt.Errorf("%s cannot be named %s, since it is named %s already", t, name, had))
	default:
		r.aliases[t], r.index.game = name, nil
	}
}

// Enum gives each of some words the value of an integer type at the same index. Names
// that are derived from the type's constants give way to the game's own.
func (r *Registry) Enum(t reflect.Type, words []string, numbers []int64, derived bool) {
	r.MustBeIdle()
	if derived && r.enums[t] != nil {
		return
	}
	if r.derived[t] {
		delete(r.enums, t)
	}
	r.derived[t] = derived
	enum, err := r.newEnum(t, words, numbers)
	if err != nil {
		r.Leaves.Complain(fmt.Errorf("enum %s: %w", t, err))
		return
	}
	r.enums[t], r.index.game = enum, nil
}

func (r *Registry) newEnum(t reflect.Type, words []string, numbers []int64) (*value.Enum, error) {
	switch {
	case t.PkgPath() == "" || r.Types.TypeOf(t) != blob.TypeInt:
		return nil, fmt.Errorf("want an integer type of the game's own, such as type Weapon %s", t.Kind())
	case r.enums[t] != nil:
		return nil, fmt.Errorf("it is registered already, as %s", r.enums[t].Name)
	}
	enum := &value.Enum{Name: t.Name(), Values: map[string]int64{}}
	for n := 2; r.hasEnum(enum.Name); n++ {
		enum.Name = fmt.Sprintf("%s (%d)", t, n)
	}
	for i, word := range words {
		_, repeated := enum.Values[word]
		_, isNumber := syntax.Number(word)
		switch zero := reflect.Zero(t); {
		case word == "" || isNumber:
			return nil, fmt.Errorf("%q cannot be the name of a value", word)
		case repeated:
			return nil, fmt.Errorf("the name %q is repeated", word)
		case zero.CanInt() && zero.OverflowInt(numbers[i]), zero.CanUint() && zero.OverflowUint(uint64(numbers[i])):
			return nil, fmt.Errorf("%q would be %d, which does not fit %s", word, numbers[i], t.Kind())
		}
		enum.Values[word] = numbers[i]
	}
	return enum, nil
}

func (n *names) hasEnum(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(n.enums)), func(e *value.Enum) bool { return e.Name == name })
}

func (n *names) enumName(t reflect.Type) string {
	if enum := n.enums[t]; enum != nil {
		return enum.Name
	}
	return ""
}

// DeclareSignal gives a signal's value its type. It panics if that has another.
func (r *Registry) DeclareSignal(name string, typ blob.Type) {
	r.MustBeIdle()
	if had := r.signals[name]; had != blob.TypeAuto && had != typ {
		panic(value.Misuse(fmt.Sprintf("signal %q has type %s, not %s", name, had, typ)))
	}
	r.signals[name], r.index.game = typ, nil
}

// SignalType returns the type of a signal's value, or auto if it carries none.
func (r *Registry) SignalType(name string) blob.Type { return r.signals[name] }

// Integer is the types that can be an enum.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// EnumOf is [Registry.Enum] for values by their names.
func EnumOf[T Integer](r *Registry, values map[string]T, derived bool) {
	words := slices.Sorted(maps.Keys(values))
	numbers := make([]int64, len(words))
	for i, word := range words {
		numbers[i] = int64(values[word])
	}
	r.Enum(reflect.TypeFor[T](), words, numbers, derived)
}

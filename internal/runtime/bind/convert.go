package bind

import (
	"fmt"
	"math"
	"reflect"
	"sync"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// conversion fills a parameter from a variable of another type. Each value is
// decoded once, so a tick allocates only when it meets a new one.
type conversion struct {
	world    vm.World
	decoder  params.Decoder
	variable params.Variable
	field    param
	// standard is the parameter's default, which stands in for a value that does not convert.
	standard reflect.Value
	// given holds the tree's own constants. They never change, unlike the others that were met.
	given map[uint64]converted
	mutex sync.RWMutex
	met   map[uint64]converted
}

type converted struct {
	value reflect.Value
	err   error
}

// mostRemembered bounds the memory that a variable with ever new values takes.
const mostRemembered = 1024

func newConversion(world vm.World, decoder params.Decoder, v params.Variable, field param, standard reflect.Value) *vm.Conversion {
	c := &conversion{
		world: world, decoder: decoder, variable: v, field: field, standard: reflect.New(field.goType).Elem(),
		given: map[uint64]converted{}, met: map[uint64]converted{},
	}
	c.standard.Set(standard)
	for _, given := range append([]blob.Value{{Type: v.Type}}, v.Given...) {
		word := uint64(given.Int)
		switch v.Type {
		case blob.TypeSymbol:
			word = uint64(value.Intern(given.Text))
		case blob.TypeFloat:
			word = math.Float64bits(given.Float[0])
		}
		c.given[word] = c.decode(word)
	}
	result := &vm.Conversion{Offset: field.offset, Value: c.value}
	if v.Type == blob.TypeFloat && field.typ == blob.TypeInt && !decoder.DecodesItself(field.goType) {
		result.Counts = field.goType.Kind()
	}
	return result
}

func (c *conversion) decode(word uint64) (result converted) {
	from := blob.Value{Type: c.variable.Type, Int: int64(word)}
	switch from.Type {
	case blob.TypeSymbol:
		from = syntax.Symbol(value.Symbol(word).String())
	case blob.TypeFloat:
		from = syntax.Float(math.Float64frombits(word))
	}
	if from == syntax.Symbol("") {
		return converted{value: c.standard}
	}
	defer func() {
		if cause := recover(); cause != nil { // in the game's UnmarshalText
			c.world.Recovered(cause)
			result.err = value.PanicError(cause)
		}
		if result.err != nil {
			result = converted{value: c.standard, err: fmt.Errorf("parameter %q: %s: %w", c.field.name, syntax.Var(c.variable.Name), result.err)}
		}
	}()
	// Starting from zero keeps the values from sharing a default's slices and maps.
	result.value = reflect.New(c.field.goType).Elem()
	result.err = c.decoder.Convert(result.value, from)
	return result
}

func (c *conversion) value(word uint64) (reflect.Value, error) {
	if c.field.typ == blob.TypeBool && c.variable.Type == blob.TypeInt {
		word = min(word, 1)
	}
	result, known := c.given[word]
	if !known {
		c.mutex.RLock()
		result, known = c.met[word]
		c.mutex.RUnlock()
	}
	if !known {
		result = c.decode(word)
		c.mutex.Lock()
		if len(c.met) >= mostRemembered {
			clear(c.met)
		}
		c.met[word] = result
		c.mutex.Unlock()
	}
	return result.value, result.err
}

// Parse reads a variable's value from text, as a leaf's parameter has it. A
// vector is a list of texts.
func (ts Types) Parse(typ blob.Type, texts []string) (value.Storage, error) {
	parsed := blob.Expr{Op: blob.OpList}
	for _, text := range texts {
		parsed.Args = append(parsed.Args, syntax.Const(syntax.Symbol(text)))
	}
	if len(texts) == 1 {
		parsed = parsed.Args[0]
	}
	goTypes := [...]reflect.Type{
		blob.TypeBool: reflect.TypeFor[bool](), blob.TypeInt: reflect.TypeFor[int64](), blob.TypeFloat: reflect.TypeFor[float64](),
		blob.TypeDuration: durationType, blob.TypeEntity: ts.Entity, blob.TypeSymbol: ts.Symbol,
		blob.TypeVec2: reflect.TypeFor[[2]float64](), blob.TypeVec3: reflect.TypeFor[[3]float64](),
	}
	var storage value.Storage
	err := ts.decoder().Decode(reflect.NewAt(goTypes[typ], unsafe.Pointer(&storage)).Elem(), parsed)
	return storage, err
}

package bake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// element is one use of an authored node. Its methods read a setting each,
// report what is wrong with it, and then return a zero value.
type element struct {
	*flattener
	scope *scope
	n     *Node
	kind  *kinds.Kind
}

func (f Field) holding(value any) Field {
	f.Value = value
	return f
}

func (e element) child(n *Node) element { return element{flattener: e.flattener, scope: e.scope, n: n} }

func (e element) at(f Field) blob.Position { return orAt(f.Position, e.n.Position) }

func (e element) check(f Field, err error) bool {
	if err != nil {
		e.errorf(e.at(f), "%s: %v", f.Name, err)
	}
	return err == nil
}

// find returns a setting as the node gives it.
func (e element) find(s *kinds.Setting) (Field, bool) {
	if e.kind != nil && s == e.kind.Value {
		return Field{Name: s.Key, Value: e.n.Value}, true
	}
	for _, f := range e.n.Settings {
		if f.Name == s.Key {
			return f, true
		}
	}
	return Field{}, false
}

// field returns a setting as the node gives it, or else its default.
func (e element) field(s *kinds.Setting) Field {
	if f, given := e.find(s); given {
		return f
	}
	return Field{Name: s.Key, Value: s.Default}
}

// args returns fields sorted by name, without repeats.
func (e element) args(fields []Field) []Field {
	fields = sortedFields(fields)
	for i, f := range fields {
		e.spent += len(f.Name)
		switch {
		case e.exhausted():
			return nil
		case f.Name == "":
			e.errorf(e.at(f), "a key is empty")
		case i > 0 && f.Name == fields[i-1].Name:
			e.errorf(e.at(f), "%q is given twice", f.Name)
		}
	}
	return fields
}

// substitute replaces a parameter that is bound to a constant with the constant.
func (e element) substitute(value any) any {
	if name, ok := reference(value); ok {
		if b := e.scope.names[name]; b != nil && b.variable == "" {
			b.used = true
			return b.value
		}
	}
	return value
}

// fixed returns a value that must be known at bake.
func (e element) fixed(f Field) (any, bool) {
	name, ok := reference(f.Value)
	if !ok {
		return f.Value, true
	}
	b := e.lookup(name, e.at(f))
	if b == nil {
		return nil, false
	}
	if !b.hasValue {
		e.needsCaller(func() {
			e.errorf(e.at(f), "%s takes only a constant here, or a parameter that has one, and %s is a variable", f.Name, Var(name))
		})
	}
	return b.value, b.hasValue
}

func (e element) nameIn(f Field) string {
	if value, ok := e.fixed(f); ok {
		if name, err := text(value); e.check(f, err) && e.spend(name) {
			return name
		}
	}
	return ""
}

func (e element) flag(s *kinds.Setting) bool {
	f := e.field(s)
	value, ok := e.fixed(f)
	if !ok {
		return false
	}
	v, err := constant(value, blob.TypeBool)
	return e.check(f, err) && v.Int != 0
}

func (e element) choice(s *kinds.Setting) string {
	f := e.field(s)
	given := e.nameIn(f)
	word := strings.ToLower(strings.TrimSpace(given))
	if given != "" && !slices.Contains(s.Words, word) {
		e.check(f, fmt.Errorf("want %s, not %.60q%s", strings.Join(s.Words, " or "), given, suggest.Hint(given, s.Words)))
	}
	return word
}

// word returns the word that an amount is given as, if any.
func (e element) word(s *kinds.Setting) string {
	value := e.field(s).Value
	if name, ok := reference(value); ok {
		if b := e.scope.names[name]; b != nil && b.hasValue && (b.t == blob.TypeSymbol || b.variable == "") {
			value, b.used = b.value, true
		}
	}
	if word, ok := value.(string); ok && slices.Contains(s.Words, strings.ToLower(word)) {
		return strings.ToLower(word)
	}
	return ""
}

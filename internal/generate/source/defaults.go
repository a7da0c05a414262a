package source

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// setDefault reads a default, which is written as the value would be under "with".
func (d *describer) setDefault(p *Param, text string) (err error) {
	if p.Var != nil {
		return errors.New("a bt.Var has none, and reads as zero if it is left out; give the tree's variable a default")
	}
	value := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if strings.ContainsAny(text[:1], `"'[{`) {
		var document yaml.Node
		if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) != 1 {
			return fmt.Errorf(`cannot read %s; write "text", [a, b] or {key: value}, and close each quote and bracket`, text)
		}
		value = document.Content[0]
	}
	if p.Default, err = d.literal(p.Type, value); err != nil || value.Kind != yaml.ScalarNode || d.decodesItself(p.Type) {
		return err
	}
	if v, err := d.scalar(p.Type, value.Value); err == nil && !v.IsZero() {
		p.listed = v.Interface()
		if duration, ok := p.listed.(time.Duration); ok {
			p.listed = duration.String()
		}
	}
	return nil
}

// literal returns a Go expression that can be assigned to a type.
func (d *describer) literal(t types.Type, n *yaml.Node) (string, error) {
	isScalar := n.Kind == yaml.ScalarNode
	switch {
	case isScalar && n.Style == 0 && strings.HasPrefix(n.Value, "$"):
		return "", fmt.Errorf("a default is a constant; pass %s in the tree, or put it in quotes if it is text", n.Value)
	case d.scalarType(t) == blob.TypeEntity:
		return "", errors.New("an entity is no constant; remove the default")
	case isScalar && d.scalarType(t) != blob.TypeAuto && !d.decodesItself(t):
		return d.scalarLiteral(t, n.Value)
	case !d.names.CanSpell(t):
		return "", fmt.Errorf("%s is private to another package; pass the value in the tree", d.show(t))
	case isScalar && d.decodesItself(t):
		v := d.names.Fresh("value")
		return fmt.Sprintf("func() (%s %s) {\nif err := %[1]s.UnmarshalText([]byte(%+[3]q)); err != nil {\npanic(%+[4]q + err.Error())\n}\nreturn %[1]s\n}()",
			v, d.names.Type(t), n.Value, fmt.Sprintf("thicket: the default %q is no %s: ", n.Value, d.show(t))), nil
	}
	switch under := t.Underlying().(type) {
	case *types.Slice, *types.Array:
		return d.listLiteral(t, n)
	case *types.Struct:
		return d.fieldsLiteral(t, n)
	case *types.Map:
		return d.mapLiteral(t, under.Elem(), n)
	}
	return "", fmt.Errorf("this is no value for a %s; pass it in the tree", d.show(t))
}

// scalar decodes text as adding a tree would, into a value of the type's underlying one.
func (d *describer) scalar(t types.Type, text string) (reflect.Value, error) {
	var unknown error
	v := reflect.New(params.TypeFor(catalog.Param{Shape: d.shape(t)})).Elem()
	err := params.Listed(func(word string) (int64, error) {
		enum := d.enumOf(t)
		if enum == nil {
			return 0, errors.ErrUnsupported
		}
		n, known := enum.Values[word]
		if _, isNumber := syntax.Number(word); !known && !isNumber {
			unknown = fmt.Errorf("the enum %s has no value %q%s", enum.Name, word, suggest.Hint(word, slices.Sorted(maps.Keys(enum.Values))))
		}
		if !known {
			return 0, errors.ErrUnsupported
		}
		return n, nil
	}).Decode(v, syntax.Const(syntax.Symbol(text)))
	if err != nil && unknown != nil {
		err = unknown
	}
	return v, err
}

func (d *describer) scalarLiteral(t types.Type, text string) (string, error) {
	switch v, err := d.scalar(t, text); {
	case err != nil:
		return "", err
	case d.isBT(t, "Symbol"):
		return fmt.Sprintf("%s.Intern(%+q)", d.names.Import(d.ecs.BT, "bt"), text), nil
	case v.Kind() == reflect.String:
		return strconv.QuoteToASCII(text), nil
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), nil
	case v.CanFloat() && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float())):
		return "", fmt.Errorf("got %s, want a finite number", text)
	default:
		return fmt.Sprint(v.Interface()), nil
	}
}

func (d *describer) listLiteral(t types.Type, n *yaml.Node) (string, error) {
	element, length := elementOf(t)
	if n.Kind != yaml.SequenceNode {
		return "", fmt.Errorf("want a list for %s, such as [1, 2]", d.show(t))
	}
	if _, isArray := t.Underlying().(*types.Array); isArray && length != len(n.Content) {
		return "", fmt.Errorf("got a list of %d, want one of %d", len(n.Content), length)
	}
	items := make([]string, len(n.Content))
	for i, item := range n.Content {
		var err error
		if items[i], err = d.literal(element, item); err != nil {
			return "", fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return d.names.Type(t) + "{" + strings.Join(items, ", ") + "}", nil
}

func (d *describer) mapLiteral(t, element types.Type, n *yaml.Node) (string, error) {
	if n.Kind != yaml.MappingNode || d.shape(t).Kind != "map" {
		return "", fmt.Errorf("want a mapping for %s, such as {key: 1}", d.show(t))
	}
	var items []string
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0].Value
		item, err := d.literal(element, pair[1])
		if seen[key] {
			err = errors.New("it is given twice")
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", key, err)
		}
		seen[key], items = true, append(items, strconv.QuoteToASCII(key)+": "+item)
	}
	return d.names.Type(t) + "{" + strings.Join(items, ", ") + "}", nil
}

func (d *describer) fieldsLiteral(t types.Type, n *yaml.Node) (_ string, err error) {
	fields, values := settable(t), map[*Param]*yaml.Node{}
	switch axes := axesOf(fields); {
	case n.Kind == yaml.MappingNode:
		whole := &Leaf{Params: fields}
		for pair := range slices.Chunk(n.Content, 2) {
			f := findParam(whole, pair[0].Value)
			if f == nil {
				return "", fmt.Errorf("%s has no field %q%s", d.show(t), pair[0].Value, paramHint(whole, pair[0].Value))
			} else if values[f] != nil {
				return "", fmt.Errorf("%s is given twice", f.Name)
			}
			values[f] = pair[1]
		}
	case len(n.Content) > 1 && len(n.Content) == len(axes):
		fields = axes
		fallthrough
	case len(n.Content) > 1 && len(n.Content) == len(fields):
		for i, f := range fields {
			values[f] = n.Content[i]
		}
	default:
		return "", fmt.Errorf("want a mapping for %s, such as {x: 1}, or a list with a value for each field", d.show(t))
	}
	for _, f := range fields {
		if values[f] == nil {
			continue
		}
		if f.Default, err = d.literal(f.Type, values[f]); err != nil {
			return "", fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return d.structLiteral(d.names.Type(t), fields), nil
}

// structLiteral spells a struct whose fields have their defaults.
func (d *describer) structLiteral(typeName string, fields []*Param) string {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f *Param) bool { return f.Default == "" })
	var parts []string
	if !slices.ContainsFunc(fields, func(f *Param) bool { return f.promoted }) {
		for _, f := range fields {
			parts = append(parts, f.Field+": "+f.Default)
		}
		return typeName + "{" + strings.Join(parts, ", ") + "}"
	}
	// A literal cannot set a promoted field.
	v := d.names.Fresh("value")
	for _, f := range fields {
		parts = append(parts, v+"."+f.Field+" = "+f.Default+"\n")
	}
	return fmt.Sprintf("func() (%s %s) {\n%sreturn %[1]s\n}()", v, typeName, strings.Join(parts, ""))
}

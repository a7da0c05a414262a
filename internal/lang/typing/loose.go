package typing

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// The files that importers read have no types, and convert a value wherever it
// is used. So a variable is loose if its type is auto, or if the tree and the
// game disagree on whether it is text: the constants that meet it take
// the type that it is given here.

// usage is what a tree does with a variable.
type usage struct {
	auto, loose bool
	// held is the type of the game's handle or of a Var parameter.
	held blob.Type
	// reads are the other parameters that the variable is bound to.
	reads []catalog.Param
	// written says that a node or the game may write it, and meetsConstant that it is given or compared with a constant.
	written, meetsConstant bool
	// copies are the variables that it is assigned from or to, or compared with.
	copies []string
}

// survey finds out how each variable is used.
func (b *binder) survey(variables []blob.Variable, known func(blob.Variable) blob.Type) {
	for _, v := range variables {
		u := &usage{auto: v.Default.Type == blob.TypeAuto, written: v.Shared, meetsConstant: v.Default.Text != ""}
		if known != nil {
			u.held = known(v)
		}
		u.loose, u.written = u.auto, u.written || u.held != blob.TypeAuto
		b.usages[v.Name] = u
	}
	b.eachNode(func(k *kinds.Kind, d *blob.Data) {
		if d.As != "" {
			b.usages[d.As].written = true
		}
		b.surveyTests(d.Value)
		for _, arg := range d.Args {
			if k.With {
				b.surveyArgument(d.Name, arg)
				continue
			}
			b.usages[arg.Name].written = true
			b.meet(arg.Name, arg.Value)
			b.surveyTests(arg.Value)
		}
		for _, score := range d.Scores {
			for _, arg := range score.Args {
				b.surveyArgument(score.Scorer, arg)
			}
		}
	})
}

func (b *binder) surveyArgument(leaf string, arg blob.Arg) {
	if arg.Value.Op != blob.OpVar {
		return
	}
	u, p := b.usages[arg.Value.Name], b.param(leaf, arg.Name)
	switch {
	case p.Var || p.Out:
		u.written = true
		if u.held == blob.TypeAuto {
			u.held = variableType(p)
		}
	case leaf == "": // it is passed to a tree
		u.written = true
	default:
		u.reads = append(u.reads, p)
	}
}

func (b *binder) surveyTests(x blob.Expr) {
	for i, arg := range x.Args {
		if (x.Op == blob.OpEq || x.Op == blob.OpNe) && arg.Op == blob.OpVar {
			b.meet(arg.Name, x.Args[1-i])
		}
		b.surveyTests(arg)
	}
}

func (b *binder) meet(name string, x blob.Expr) {
	switch u := b.usages[name]; x.Op {
	case blob.OpConst:
		u.meetsConstant = true
	case blob.OpVar:
		other := b.usages[x.Name]
		u.copies, other.copies = append(u.copies, x.Name), append(other.copies, name)
	case blob.OpCond:
		b.meet(name, x.Args[1])
		b.meet(name, x.Args[2])
	}
}

// variableType returns the type of the variables that fit a parameter.
func variableType(p catalog.Param) blob.Type {
	if p.Shape != nil && p.Shape.Text {
		return params.Listed(nil).TypeOf(params.Structure(p))
	}
	return TypeNamed(p.Type)
}

// loosenText gives the type of its handle to a variable that is given text, and
// to those that it is copied with. The baker may have read that text as a number.
func (b *binder) loosenText(variables []blob.Variable) {
	seen := map[string]bool{}
	for _, v := range variables {
		declared, held := v.Default.Type, b.usages[v.Name].held
		asText := held == blob.TypeSymbol && (declared == blob.TypeBool || declared == blob.TypeFloat) && v.Default == blob.Value{Type: declared}
		if declared != blob.TypeSymbol && !asText || v.Shared || held == blob.TypeAuto || held == declared || seen[v.Name] {
			continue
		}
		group := []string{v.Name}
		seen[v.Name] = true
		for i := 0; i < len(group); i++ {
			for _, other := range b.usages[group[i]].copies {
				if !seen[other] && b.types[other] == declared {
					group, seen[other] = append(group, other), true
				}
			}
		}
		if slices.ContainsFunc(group, func(name string) bool { return b.usages[name].meetsConstant }) {
			for _, name := range group {
				b.types[name], b.usages[name].loose = held, true
			}
		}
	}
}

// readAs returns the type that all of a variable's parameters and its
// assignments agree on. Failing that, it keeps the assigned one, and is converted.
func (u *usage) readAs(assigned blob.Type) blob.Type {
	var wanted []blob.Type
	for _, p := range u.reads {
		if t := TypeNamed(p.Type); t != blob.TypeAuto && !slices.Contains(wanted, t) {
			wanted = append(wanted, t)
		}
	}
	for _, t := range wanted {
		if t.Accepts(assigned) && !slices.ContainsFunc(wanted, func(other blob.Type) bool { return !other.Accepts(t) }) {
			return t
		}
	}
	if assigned == blob.TypeAuto && len(wanted) > 0 {
		return slices.Min(wanted)
	}
	return assigned
}

// enumName returns the word that a variable may stand for. Scripts write an
// enum's value as they do an entry, and importers cannot tell them apart.
func (b *binder) enumName(v blob.Variable) (word string, capitalised bool) {
	u := b.usages[v.Name]
	word = v.Name[strings.LastIndexByte(v.Name, '.')+1:]
	first, _ := utf8.DecodeRuneInString(word)
	capitalised = unicode.IsUpper(first)
	// An importer declares an entry as an out parameter, which is private in a subtree.
	param, _ := b.tree.Param(v.Name)
	entry := u.auto || capitalised || param.Out || word != v.Name
	if !entry || u.written || len(u.reads) > 0 || v.Default != (blob.Value{Type: v.Default.Type}) {
		return "", false
	}
	return word, capitalised
}

// initial returns the value with which a variable starts, in its decided type.
func (b *binder) initial(v blob.Variable) blob.Value {
	t := b.types[v.Name]
	word, capitalised := b.enumName(v)
	switch numbers := b.numbers[word]; {
	case len(numbers) == 1 && t == blob.TypeInt:
		return syntax.Int(numbers[0])
	case len(numbers) == 1 && t == blob.TypeFloat:
		return syntax.Float(float64(numbers[0]))
	case t == blob.TypeSymbol && b.usages[v.Name].auto && (capitalised || len(numbers) > 0):
		return syntax.Symbol(word)
	case v.Default.Text != "" && t != blob.TypeSymbol:
		b.node = 0
		return b.loosely(v.Default, t)
	}
	v.Default.Type = t
	return v.Default
}

// loosely converts a constant that meets a loose variable of a type.
func (b *binder) loosely(v blob.Value, t blob.Type) blob.Value {
	converted, err := b.Decoder().As(v, t)
	if err != nil && t == blob.TypeInt && syntax.IsWord(v.Text) {
		_, err = b.number(v.Text, "")
	}
	b.report(err)
	return converted
}

// Decoder returns a decoder for listed parameters that knows the game's enums.
func (g *Game) Decoder() params.Decoder { return params.Listed(g.Numbers("")) }

// Numbers returns a function that finds a word in an enum or, without one, in all.
func (g *Game) Numbers(enum string) func(word string) (int64, error) {
	return func(word string) (int64, error) { return g.number(word, enum) }
}

// Values returns what the tree shows about the values of a variable, which
// decides whether it may reach a parameter of another type.
func (bound *Bound) Values(name string) params.Variable {
	if v, known := bound.values[name]; known {
		return v
	}
	if bound.values == nil {
		bound.index()
	}
	u, initial := bound.usages[name], bound.initial[name]
	t := tracer{Bound: bound, seen: map[source]bool{}}
	t.Variable = params.Variable{Name: name, Type: initial.Type, Unwritten: u.auto && !u.written}
	t.trace(blob.Expr{Op: blob.OpVar, Name: name}, true)
	t.Converts = u.auto || !t.readsGame && (len(bound.assigned[name]) > 0 || initial.Text != "")
	bound.values[name] = t.Variable
	return t.Variable
}

func (bound *Bound) index() {
	bound.values, bound.assigned, bound.initial = map[string]params.Variable{}, map[string][]blob.Expr{}, map[string]blob.Value{}
	for _, v := range bound.Variables {
		bound.initial[v.Name] = v.Default
	}
	for i, d := range bound.Data {
		for _, arg := range d.Args {
			if bound.tree.Node(i).Type == blob.KindSet {
				bound.assigned[arg.Name] = append(bound.assigned[arg.Name], arg.Value)
			}
		}
	}
}

// tracer follows the assignments that lead to one variable.
type tracer struct {
	*Bound
	params.Variable
	readsGame bool
	seen      map[source]bool
}

// source is a variable whose value arrives as it is, or else through arithmetic.
type source struct {
	name      string
	unchanged bool
}

func (t *tracer) trace(x blob.Expr, unchanged bool) {
	switch from := (source{name: x.Name, unchanged: unchanged}); {
	case x.Op == blob.OpConst && unchanged:
		if t.Type == blob.TypeFloat {
			x.Const = syntax.Widen(x.Const)
		}
		t.Given = append(t.Given, x.Const)
	case x.Op == blob.OpConst:
		t.Fractional = t.Fractional || x.Const.Float[0] != math.Trunc(x.Const.Float[0])
	case x.Op == blob.OpVar && !t.seen[from]:
		t.seen[from] = true
		if initial := t.initial[x.Name]; initial != (blob.Value{Type: initial.Type}) {
			t.trace(syntax.Const(initial), unchanged)
		}
		for _, value := range t.assigned[x.Name] {
			t.trace(value, unchanged)
		}
	case x.Op == blob.OpCond:
		t.trace(x.Args[1], unchanged)
		t.trace(x.Args[2], unchanged)
	case syntax.IsPath(x):
		t.readsGame = true
	default:
		for _, arg := range x.Args {
			t.trace(arg, false)
		}
	}
}

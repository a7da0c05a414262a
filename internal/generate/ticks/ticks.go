// Package ticks prints the instructions of a game's trees as Go.
//
// Trees that differ only in their constants are one [family], and get one function. A
// constant on which they agree is a literal there. Any other comes from a table that
// the generated code fills in when a tree is added.
package ticks

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Code is the compiled trees of a package.
type Code struct {
	// Statements end RegisterLeaves, and Declarations stand behind that.
	Statements, Declarations string
}

// printer holds what all families share. Its identifiers come from the game's Names.
type printer struct {
	*binder
	locals
	// compiled is the name of Thicket's package for generated code, and gameType that of the code's receiver.
	compiled, gameType string
	// columns are the agents' components that the code reads.
	columns []*column
	// numbers holds the variable for each float that leaves are given, by its declaration.
	numbers     map[string]string
	temporaries []string
	out         strings.Builder
}

// locals are the names of the variables in generated functions.
type locals struct{ game, pass, row, at, record, table, status, state, opening, lineup, binding string }

// column is a component of the agent. field holds it in the receiver, and the others are locals.
type column struct {
	component            types.Type
	field, page, pointer string
}

// Print returns the code for a game's trees. pkg is the variable that holds its compiled.Package.
func Print(game *source.Game, pkg string) (Code, error) {
	fresh := game.Names.Fresh
	p := &printer{
		binder: newBinder(game), compiled: game.Names.Import(source.Compiled, "compiled"), gameType: fresh("thicketGame"), numbers: map[string]string{},
		locals: locals{
			game: fresh("g"), pass: fresh("pass"), row: fresh("r"), at: fresh("at"), record: fresh("record"), table: fresh("k"),
			status: fresh("status"), state: fresh("state"), opening: fresh("tree"), lineup: fresh("lineup"), binding: fresh("b"),
		},
	}
	families, err := p.families()
	if err != nil || len(families) == 0 {
		return Code{}, err
	}
	var offers strings.Builder
	for _, f := range families {
		fmt.Fprintf(&offers, "%s.Offer(%s)\n", pkg, f.print())
	}
	return Code{Statements: p.receiver(pkg) + offers.String(), Declarations: p.out.String()}, nil
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(&p.out, format+"\n", args...) }

// families compiles all trees, and sorts them by their shape.
func (p *printer) families() (all []*family, _ error) {
	byShape, callees := map[string]*family{}, map[string]bool{}
	anyIsCalled := false
	for _, baked := range p.Store.Trees() {
		t, err := p.compile(baked)
		if err != nil {
			return nil, err
		}
		shape := t.shape()
		if byShape[shape] == nil {
			byShape[shape] = &family{printer: p, tree: t, number: len(all) + 1, entries: map[string]string{}}
			all = append(all, byShape[shape])
		}
		byShape[shape].members = append(byShape[shape].members, t)
		for _, n := range t.Runs {
			if anyIsCalled = anyIsCalled || n.Value.Op != blob.OpConst; n.Value.Op == blob.OpConst {
				callees[value.Symbol(n.Value.Constant.X).String()] = true
			}
		}
	}
	for _, f := range all {
		f.isCalled = anyIsCalled || slices.ContainsFunc(f.members, func(t *tree) bool { return callees[t.Tree.Name()] })
	}
	return all, nil
}

// shape returns all that the tree's code depends on, but for the values of constants.
func (t *tree) shape() string {
	var out strings.Builder
	out.WriteString(t.Shape())
	for i := range t.Nodes {
		fmt.Fprintln(&out, t.Nodes[i].Kind, t.Nodes[i].End)
	}
	for _, v := range t.Variables {
		fmt.Fprintln(&out, eval.SpellVariable(v))
	}
	for i, c := range t.calls {
		fmt.Fprintf(&out, "%q\n", t.Leaves[i].Name)
		for j := 0; c != nil && j < len(c.Params); j++ {
			if v := c.args[c.Params[j]].Variable; v != nil {
				fmt.Fprintln(&out, j, eval.SpellVariable(v))
			}
		}
	}
	return out.String()
}

// receiver declares the type whose methods the code is, and returns the statement that makes one.
func (p *printer) receiver(pkg string) string {
	var values strings.Builder
	p.line("// %s holds what the compiled trees share.\ntype %[1]s struct {", p.gameType)
	for _, r := range p.Receivers {
		p.line("%s %s", r.Ident, p.Names.Type(r.Type))
		fmt.Fprintf(&values, "%s: %[1]s,\n", r.Ident)
	}
	for _, c := range p.columns {
		p.line("%s %s.Column[%s]", c.field, p.compiled, p.Names.Type(c.component))
		fmt.Fprintf(&values, "%s: %s.ColumnOf[%s](%s),\n", c.field, p.compiled, p.Names.Type(c.component), pkg)
	}
	p.line("}\n")
	if len(p.numbers) > 0 {
		p.line("// These are no constants, or Go would fold a product that it fuses in the interpreter's leaves.\nvar (")
		for _, declaration := range slices.Sorted(maps.Keys(p.numbers)) {
			p.line("%s %s", p.numbers[declaration], declaration)
		}
		p.line(")\n")
	}
	return fmt.Sprintf("%s := &%s{\n%s}\n", p.game, p.gameType, &values)
}

func (p *printer) column(component types.Type) *column {
	if i := slices.IndexFunc(p.columns, func(c *column) bool { return types.Identical(c.component, component) }); i >= 0 {
		return p.columns[i]
	}
	name := "component"
	if named, ok := types.Unalias(component).(*types.Named); ok {
		name = source.Upper(named.Obj().Name())
	}
	c := &column{component: component, field: p.Names.Fresh("column" + name), page: p.Names.Fresh("pageOf" + name), pointer: p.Names.Fresh("own" + name)}
	p.columns = append(p.columns, c)
	return c
}

// variable returns one that always has a float's value.
func (p *printer) variable(t types.Type, literal string) string {
	declaration := p.Names.Type(t) + " = " + literal
	if p.numbers[declaration] == "" {
		p.numbers[declaration] = p.Names.Fresh("thicketNumber")
	}
	return p.numbers[declaration]
}

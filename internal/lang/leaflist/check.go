package leaflist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/lang/typing"
)

// Problem is something in a tree or a machine that does not fit the game.
type Problem struct {
	Position blob.Position
	Message  string
	// Warning says that the tree runs all the same.
	Warning bool
}

type checker struct {
	list     *catalog.List
	game     *typing.Game
	store    *blob.Store
	byName   map[string][]catalog.Leaf
	problems []Problem
}

// Check reports the names that the game does not have, and what does not fit
// their types. A list of version 1 has only leaves, so expressions pass.
func Check(l *catalog.List, s *blob.Store) []Problem {
	c := &checker{list: l, game: typing.NewGame(l), store: s, byName: map[string][]catalog.Leaf{}}
	for _, leaf := range l.Leaves {
		c.byName[leaf.Name] = append(c.byName[leaf.Name], leaf)
	}
	for _, t := range s.Trees() {
		variables := t.Variables()
		if l.Version > 1 {
			variables = c.expressions(t)
		}
		for _, use := range usesIn(t) {
			c.use(use, variables)
		}
	}
	for _, use := range hooksIn(s) {
		c.use(use, nil)
	}
	return c.problems
}

func (c *checker) errorf(at blob.Position, format string, args ...any) {
	c.problems = append(c.problems, Problem{Position: at, Message: fmt.Sprintf(format, args...)})
}

// expressions checks a tree as adding it would, and returns its variables.
func (c *checker) expressions(t *blob.Tree) []blob.Variable {
	bound, problems := c.game.Bind(t, c.variableType)
	for _, p := range problems {
		c.errorf(t.Source(p.Node).Position, "%v", p.Err)
	}
	for i, d := range bound.Data {
		if kinds.Of(t.Node(i).Type).Signal && d.Name != "" {
			c.signal(t.Source(i).Position, d)
		} else if t.Node(i).Type == blob.KindRun && d.Value.Op == blob.OpConst {
			c.run(t.Source(i).Position, d)
		}
	}
	return bound.Variables
}

// variableType returns the type of the game's handle for a variable, or auto.
func (c *checker) variableType(v blob.Variable) blob.Type {
	if i := slices.IndexFunc(c.list.Variables, func(known catalog.Variable) bool { return known.Name == v.Name }); i >= 0 {
		return typing.TypeNamed(c.list.Variables[i].Type)
	}
	return blob.TypeAuto
}

// signal checks a signal's name. One without a value needs no entry in the list.
func (c *checker) signal(at blob.Position, d blob.Data) {
	var names []string
	for _, s := range c.list.Signals {
		names = append(names, s.Name)
	}
	if slices.Contains(names, d.Name) {
		return
	}
	if hint := suggest.Hint(d.Name, names); d.As != "" {
		c.errorf(at, "the game has no signal %q that carries a value%s", d.Name, hint)
	} else if hint != "" {
		c.problems = append(c.problems, Problem{Position: at, Message: fmt.Sprintf("the game lists no signal %q%s", d.Name, hint), Warning: true})
	}
}

// run checks what is passed to a tree of a constant name, if the store has it.
func (c *checker) run(at blob.Position, d blob.Data) {
	callee := c.store.Named(d.Value.Const.Text)
	if callee == nil {
		return
	}
	var names []string
	for _, p := range callee.Params() {
		names = append(names, p.Name)
	}
	for _, arg := range slices.Concat(d.Args, d.Bind) {
		if _, ok := callee.Param(arg.Name); !ok {
			c.errorf(at, "run %q: unknown parameter %q%s", callee.Name(), arg.Name, suggest.Hint(arg.Name, names))
		}
	}
}

func (c *checker) use(use Use, variables []blob.Variable) {
	what, named := use.Kinds[0], c.byName[use.Name]
	if len(use.Kinds) > 2 {
		what = "leaf"
	}
	switch i := slices.IndexFunc(named, use.fits); {
	case i >= 0 && named[i].Open:
	case i >= 0:
		for j, arg := range slices.Concat(use.Args, use.Bind) {
			if err := c.argument(named[i], arg, j >= len(use.Args), variables); err != nil {
				c.errorf(use.Position, "%s %q: %v", what, use.Name, err)
			}
		}
	case len(named) > 0:
		c.errorf(use.Position, "%q is used as %s, but the game binds it as %s", use.Name, what, named[0].Kind)
	default:
		c.errorf(use.Position, "unknown %s %q%s", what, use.Name, c.hint(use))
	}
}

func (u Use) fits(leaf catalog.Leaf) bool { return slices.Contains(u.Kinds, leaf.Kind) }

func (c *checker) hint(use Use) string {
	var names []string
	for _, leaf := range c.list.Leaves {
		if use.fits(leaf) {
			names = append(names, leaf.Name)
		}
	}
	return suggest.Hint(use.Name, names)
}

// argument checks an entry of "with" or, if it is computed, of "bind".
func (c *checker) argument(leaf catalog.Leaf, arg blob.Arg, computed bool, variables []blob.Variable) error {
	var names []string
	for _, p := range leaf.Params {
		if suggest.Fold(p.Name) != suggest.Fold(arg.Name) {
			names = append(names, p.Name)
			continue
		}
		if err := c.value(p, arg.Value, computed, variables); err != nil {
			return fmt.Errorf("the parameter %q: %w", arg.Name, err)
		}
		return nil
	}
	return fmt.Errorf("unknown parameter %q%s", arg.Name, suggest.Hint(arg.Name, names))
}

func (c *checker) value(p catalog.Param, x blob.Expr, computed bool, variables []blob.Variable) error {
	want := typing.TypeNamed(p.Type)
	switch {
	case x.Op == blob.OpVar:
		i, _ := slices.BinarySearchFunc(variables, x.Name, func(v blob.Variable, name string) int { return cmp.Compare(v.Name, name) })
		if got := variables[i].Default.Type; !want.Accepts(got) || p.Out && !got.Accepts(want) {
			return fmt.Errorf("want the type %v, but %s has the type %v", want, syntax.Var(x.Name), got)
		}
	case p.Out:
		return errors.New("the leaf writes it, so it takes a variable")
	case computed, want == blob.TypeAuto, p.Enum != "" && x.Op == blob.OpConst: // checked with the expressions, if at all
	case x.Op == blob.OpConst:
		_, err := syntax.Parse(syntax.Plain(x.Const), want)
		return err
	default:
		_, err := c.game.Constant(x, want)
		return err
	}
	return nil
}

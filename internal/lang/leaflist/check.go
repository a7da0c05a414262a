package leaflist

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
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
	byName   map[string][]catalog.Leaf
	problems []Problem
}

// Check reports the names that the game does not have, and what does not fit
// their types. A list of version 1 has only leaves, so expressions pass.
func Check(l *catalog.List, s *blob.Store) []Problem {
	c := &checker{list: l, game: typing.NewGame(l), byName: map[string][]catalog.Leaf{}}
	for _, leaf := range l.Leaves {
		c.byName[leaf.Name] = append(c.byName[leaf.Name], leaf)
	}
	for _, t := range s.Trees() {
		bound := &typing.Bound{Variables: t.Variables()}
		if l.Version > 1 {
			bound = c.expressions(t)
		}
		for _, use := range usesIn(t) {
			c.use(use, bound)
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

// expressions checks a tree as adding it would, and returns it as it fits the game.
func (c *checker) expressions(t *blob.Tree) *typing.Bound {
	bound, problems := c.game.Bind(t, c.variableType)
	for _, p := range problems {
		c.errorf(t.Source(p.Node).Position, "%v", p.Err)
	}
	for i, d := range bound.Data {
		if kinds.Of(t.Node(i).Type).Signal && d.Name != "" {
			c.signal(t.Source(i).Position, d)
		}
	}
	for _, v := range bound.Variables {
		if known := c.variableType(v); known != blob.TypeAuto && !c.hasHandle(v) {
			c.errorf(t.Source(0).Position, "variable %q has type %v, but the game's Var has type %v", v.Name, v.Default.Type, known)
		}
	}
	return bound
}

func (c *checker) hasHandle(v blob.Variable) bool {
	return slices.Contains(c.list.Variables, catalog.Variable{Name: v.Name, Type: v.Default.Type.String()})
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

func (c *checker) use(use Use, bound *typing.Bound) {
	what, named := use.Kinds[0], c.byName[use.Name]
	if len(use.Kinds) > 2 {
		what = "leaf"
	}
	switch i := slices.IndexFunc(named, use.fits); {
	case i >= 0 && named[i].Open:
	case i >= 0:
		for _, err := range c.arguments(named[i], use, bound) {
			c.errorf(use.Position, "%s %q: %v", what, use.Name, err)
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

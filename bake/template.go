package bake

import (
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
)

// lineage returns t, its template, and so on up to the tree that has the nodes.
// It returns nil after an error.
func (b *baker) lineage(t *Tree) []*Tree {
	line := []*Tree{t}
	for t.Like != nil {
		at := orAt(t.Like.Position, t.Position)
		if t.Root != nil || len(t.Params)+len(t.Vars) > 0 {
			b.errorf(at, `a tree that is like another has its template's root, params and vars; pass constants under "with"`)
		}
		t = b.named(t, t.Like.Name, at)
		switch start := slices.Index(line, t); {
		case t == nil:
			return nil
		case start >= 0:
			b.errorf(at, "trees are like each other in the cycle %s", cycleOf(line[start:]))
			return nil
		case len(line) == blob.MaxDepth:
			b.errorf(at, "templates nest deeper than the limit of %d", blob.MaxDepth)
			return nil
		}
		b.called[t], line = true, append(line, t)
	}
	return line
}

// template returns the tree that has the nodes of t, which may be t itself, or nil after an error.
func (b *baker) template(t *Tree) *Tree {
	template, known := b.templates[t]
	if !known {
		if line := b.lineage(t); line != nil {
			template = line[len(line)-1]
		}
		b.templates[t] = template
	}
	return template
}

func cycleOf(trees []*Tree) string {
	var names []string
	for _, t := range trees {
		names = append(names, t.Name)
	}
	return strings.Join(append(names, names[0]), " -> ")
}

// preset returns the constants that t gives the parameters of its template. Of
// two for one parameter, the nearer to t counts.
func (f *flattener) preset(t *Tree) map[string]Field {
	given := map[string]Field{}
	for _, heir := range slices.Backward(f.lineage(t)) {
		if heir.Like == nil || !f.spend("") {
			continue
		}
		e := element{flattener: f, n: &Node{Position: orAt(heir.Like.Position, heir.Position)}}
		for _, arg := range e.args(heir.Like.Args) {
			arg.Position = e.at(arg)
			if name, isVariable := reference(arg.Value); isVariable {
				f.errorf(arg.Position, `%s: "like" takes constants, not the variable %s; for text, write $%[2]s`, arg.Name, Var(name))
			} else if f.spend("") {
				given[arg.Name] = arg
			}
		}
	}
	return given
}

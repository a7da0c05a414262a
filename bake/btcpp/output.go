package btcpp

import (
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// The baker finds a subtree by its name: in the last file that lists the caller,
// and then in that file's includes. Every such way leads to a project's scope,
// which has the trees that the translation took the names for.

var terms = map[string]string{"reactive_sequence": "ReactiveSequence", "sequence": "Sequence"}

// publish adds a translated tree to the scope, with those that it borrows from other projects.
func (p *project) publish(t *tree) {
	p.scope.Trees = append(p.scope.Trees, t.out)
	for _, callee := range t.callees {
		if callee.project != p && !p.borrowed[callee] {
			out, list := new(*callee.out), p.scope.Includes[0].File
			p.borrowed[callee], list.Trees, list.Includes = true, append(list.Trees, out), append(list.Includes, callee.project.alone(out))
		}
	}
}

// alone returns a file with one tree of p, whose calls go straight to the scope.
func (p *project) alone(t *bake.Tree) bake.Include {
	return bake.Include{File: &bake.File{Trees: []*bake.Tree{t}, Includes: []bake.Include{{File: p.scope}}}}
}

// file returns the trees that doc is read for. Its include holds the others that they reach.
func (p *project) file(doc *document) *bake.File {
	own, others := p.treesOf(doc), &bake.File{Includes: []bake.Include{{File: p.scope}}}
	file := &bake.File{Main: p.mainName(doc, own), Includes: []bake.Include{{File: others, Position: doc.root.pos}}}
	seen := map[*tree]bool{}
	for _, t := range own {
		out := t.outermost()
		seen[t], file.Trees, others.Includes = true, append(file.Trees, out), append(others.Includes, p.alone(out))
	}
	for queue := slices.Clone(own); len(queue) > 0; queue = queue[1:] {
		for _, callee := range queue[0].callees {
			if !seen[callee] && callee.project == p {
				seen[callee], queue, others.Trees = true, append(queue, callee), append(others.Trees, new(*callee.out))
			}
		}
	}
	return file
}

// outermost returns a copy of the tree as it is run directly, where @key is its
// own key and nobody learns of a skip. A tree that its own file calls keeps the
// form of a subtree, unless that would part @key from key.
func (t *tree) outermost() *bake.Tree {
	direct, globals, twins := *t, false, false
	direct.called, direct.entries = false, map[string]*entry{}
	for _, key := range slices.Sorted(maps.Keys(t.entries)) {
		e, name := t.entries[key], key
		if len(key) > 1 {
			name = strings.TrimPrefix(key, "@")
		}
		other := direct.entries[name]
		if globals, twins = globals || name != key, twins || other != nil; other == nil || other.generic() {
			direct.entries[name] = &entry{class: e.class, name: name, pos: e.pos}
		}
	}
	if !t.called || !twins && (t.calledAtHome || !globals && !t.skips) {
		return new(*t.out)
	}
	// The tree has been charged for, and its problems reported.
	unspent, problems := *t.project, &bake.Problems{}
	unspent.links, unspent.scripts, unspent.problems = 0, 0, nil
	out := (&lowering{project: &unspent, tree: &direct, types: &inference{}, problems: problems, settled: true}).translate()
	if problems.Err() != nil { // key is text and @key a number, so the tree is only meant to be called
		return new(*t.out)
	}
	return out
}

// joinGlobals gives key and @key one type if it can, for [tree.outermost].
func (t *tree) joinGlobals() {
	for _, key := range slices.Sorted(maps.Keys(t.entries)) {
		local, global := t.entries[key], t.entries["@"+key]
		if global != nil && !local.generic() && !global.generic() && (local.typ() == blob.TypeSymbol) == (global.typ() == blob.TypeSymbol) {
			local.join(global.class)
		}
	}
}

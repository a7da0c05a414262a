package btcpp

import (
	"bytes"
	"maps"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/base/suggest"
)

// Format is the [bake.Format] of BehaviorTree.CPP files and Groot2 projects.
type Format struct{ _ struct{} }

// Detect says whether text is XML with the elements of a tree file.
func (Format) Detect(text []byte) bool {
	if !bytes.HasPrefix(bytes.TrimLeft(text, blanks), []byte("<")) {
		return false
	}
	return slices.ContainsFunc(
		[]string{"<BehaviorTree", "<TreeNodesModel", "BTCPP_format", "main_tree_to_execute"},
		func(mark string) bool { return bytes.Contains(text, []byte(mark)) },
	) || bytes.Contains(text, []byte("<root")) && bytes.Contains(text, []byte("<include"))
}

// Read returns the file's trees, and as an include those of other files that
// they call. A file that only includes others gives all their trees.
func (Format) Read(src *bake.Source) (*bake.File, bake.Problems) {
	p := &project{
		trees: map[string]*tree{}, models: map[string]*model{},
		loaded: map[string]*document{}, assigned: map[string]bool{}, values: map[string]bool{}, notedDefaults: map[[2]string]bool{},
	}
	doc := p.load(src, nil)
	if p.problems.Err() != nil {
		return nil, p.problems
	}
	own := p.treesOf(doc)
	ordered := p.calleesFirst(own)
	if p.problems.Err() != nil {
		return nil, p.problems
	}
	lowered := p.lower(ordered)
	if p.scripts > maxScripts || p.links > maxLinks {
		return nil, p.problems.Sorted()
	}

	file := &bake.File{Main: p.mainName(doc, own)}
	for _, t := range own {
		file.Trees = append(file.Trees, lowered[t])
		delete(lowered, t)
	}
	if len(lowered) > 0 {
		included := &bake.File{}
		for _, t := range ordered {
			if lowered[t] != nil {
				included.Trees = append(included.Trees, lowered[t])
			}
		}
		file.Includes = []bake.Include{{File: included, Position: doc.root.pos}}
	}
	return file, p.problems.Sorted()
}

// treesOf returns the trees that a file is read for.
func (p *project) treesOf(doc *document) []*tree {
	var all, own []*tree
	main := doc.root.value("main_tree_to_execute")
	for _, t := range p.defined {
		if p.trees[t.name] != t {
			continue
		}
		if all = append(all, t); t.doc == doc || t.name == main {
			own = append(own, t)
		}
	}
	if !slices.ContainsFunc(own, func(t *tree) bool { return t.doc == doc }) {
		return all
	}
	return own
}

// mainName returns the tree that the file names, or else its first one that no other calls.
func (p *project) mainName(doc *document, own []*tree) string {
	if main, _ := doc.root.attr("main_tree_to_execute"); p.trees[main.value] != nil {
		return main.value
	} else if main.value != "" {
		p.problems.Addf(bake.Warning, main.pos, "main_tree_to_execute names %q, which is not defined%s",
			main.value, suggest.Hint(main.value, slices.Collect(maps.Keys(p.trees))))
	}
	for _, t := range own {
		if !t.called {
			return t.name
		}
	}
	return ""
}

// lower translates the trees twice. The first time serves to learn the types of
// the blackboard entries, on which the translation of scripts depends.
func (p *project) lower(ordered []*tree) map[*tree]*bake.Tree {
	types := &inference{}
	lowered := map[*tree]*bake.Tree{}
	for _, t := range ordered {
		(&lowering{project: p, tree: t, types: types, problems: &bake.Problems{}}).translate()
	}
	types.settle()
	p.links, p.scripts = 0, 0
	for _, t := range ordered {
		lowered[t] = (&lowering{project: p, tree: t, types: types, problems: &p.problems, settled: true}).translate()
	}
	return lowered
}

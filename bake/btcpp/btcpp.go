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
func (f Format) Read(src *bake.Source) (*bake.File, bake.Problems) {
	files, problems := f.ReadAll(src)
	return files[0], problems
}

// ReadAll is like [Format.Read] for files that are baked together. They call
// each other's trees and share their palettes as if they were one. It returns a
// file for each source, which after an error may be nil.
func (Format) ReadAll(sources ...*bake.Source) ([]*bake.File, bake.Problems) {
	w := newWorkspace(sources)
	files := map[*bake.Source]*bake.File{}
	for _, group := range w.groups() {
		if !lower(group) {
			continue
		}
		for _, p := range group {
			for _, doc := range p.given {
				files[doc.src] = p.file(doc)
			}
		}
	}
	list := make([]*bake.File, len(sources))
	for i, src := range sources {
		list[i] = files[src]
	}
	var problems bake.Problems
	for _, p := range slices.Concat(w.projects, w.broken) {
		problems = append(problems, p.problems...)
	}
	return list, problems.Sorted()
}

// treesOf returns the trees that a file is read for.
func (p *project) treesOf(doc *document) []*tree {
	dropped := func(t *tree) bool { return p.trees[t.name] != t }
	own := slices.DeleteFunc(slices.Clone(doc.trees), dropped)
	if len(own) == 0 {
		reached := map[*document]bool{doc: true}
		for _, d := range slices.Backward(p.documents) { // includers first
			for _, included := range d.includes {
				reached[included] = reached[included] || reached[d]
			}
		}
		return slices.DeleteFunc(slices.Clone(p.defined), func(t *tree) bool { return dropped(t) || !reached[t.doc] })
	}
	if main := p.trees[doc.root.value("main_tree_to_execute")]; main != nil && main.doc != doc {
		return append([]*tree{main}, own...)
	}
	return own
}

// mainName returns the tree that the file names, or else its first one that no other calls.
func (p *project) mainName(doc *document, own []*tree) string {
	if main, _ := doc.root.attr("main_tree_to_execute"); p.find(main.value) != nil {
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

// lower translates the trees of projects that call each other, and says whether
// it could. It does so twice. The first time serves to learn the types of the
// blackboard entries, on which the translation of scripts depends.
func lower(group []*project) bool {
	var roots []*tree
	for _, p := range group {
		for _, doc := range p.given {
			roots = append(roots, p.treesOf(doc)...)
		}
	}
	ordered, ok := calleesFirst(roots)
	if !ok {
		return false
	}
	types := &inference{}
	for _, t := range ordered {
		(&lowering{project: t.project, tree: t, types: types, problems: &bake.Problems{}}).translate()
	}
	types.settle()
	findUnwritten(ordered)
	for _, p := range group {
		p.links, p.scripts = 0, 0
	}
	for _, t := range ordered {
		t.out = (&lowering{project: t.project, tree: t, types: types, problems: &t.project.problems, settled: true}).translate()
		t.project.publish(t)
	}
	return !slices.ContainsFunc(group, func(p *project) bool { return p.scripts > maxScripts || p.links > maxLinks })
}

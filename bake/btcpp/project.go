package btcpp

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// project is a file with all that it includes.
type project struct {
	workspace *workspace
	source    *bake.Source
	// documents are in the order in which they count, and given are those that the project is read for.
	documents, given []*document
	loaded           map[string]*document
	trees            map[string]*tree
	defined          []*tree
	models           palette
	*names
	problems bake.Problems
	// noted holds the notes that are given once, wherever they apply.
	noted map[string]bool

	// scope holds the translated trees, and in its one include those that are borrowed from other projects.
	scope    *bake.File
	borrowed map[*tree]bool

	// What has been spent of the limits, which cover all the files together.
	bytes, markup, links, scripts int
}

// names is what the scripts and ports of all trees show about their keys.
type names struct {
	// assigned holds the keys that a script writes or a port names.
	assigned map[string]bool
	// values holds the names that are assigned or compared with.
	values map[string]bool
}

func newProject(w *workspace, src *bake.Source) *project {
	p := &project{
		workspace: w, source: src, loaded: map[string]*document{}, trees: map[string]*tree{}, models: palette{},
		noted: map[string]bool{}, borrowed: map[*tree]bool{},
		scope: &bake.File{Terms: terms, Includes: []bake.Include{{File: &bake.File{}}}},
	}
	p.load(src, nil)
	return p
}

// document is one XML file.
type document struct {
	src      *bake.Source
	root     *element
	trees    []*tree
	includes []*document
	// version is the format, and assumed says that the file does not state it.
	version int
	assumed bool
	// chain holds the names of the files that led here, while this one is loading.
	chain []string
}

// tree is a BehaviorTree element.
type tree struct {
	name    string
	project *project
	doc     *document
	element *element
	entries map[string]*entry
	callees []*tree
	out     *bake.Tree
	ledger
	// called says that a subtree node refers to it, and calledAtHome that one of its own file does.
	called, calledAtHome bool
	// skips says that its root may be skipped.
	skips bool
}

// palette holds the models by the names of their node types.
type palette map[string]*model

// model is an entry of the editor's palette.
type model struct {
	category string
	ports    map[string]*element
	// listed holds the ports in the palette's order.
	listed []*element
}

func (p *project) errorf(at blob.Position, format string, args ...any) {
	p.problems.Addf(bake.Error, at, format, args...)
}

// noteOnce gives a note at the first place where it applies.
func (p *project) noteOnce(at blob.Position, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !p.noted[message] {
		p.noted[message] = true
		p.problems.Addf(bake.Note, at, "%s", message)
	}
}

func (p *project) load(src *bake.Source, includer *document) {
	root, err := p.workspace.parse(src, &p.markup)
	if err != nil {
		p.errorf(err.pos, "%s", err.message)
		return
	}
	if root.tag != "root" {
		p.errorf(root.pos, "the outermost element must be <root>, not <%s>", root.tag)
		return
	}
	doc := &document{src: src, root: root, chain: []string{src.Name}}
	doc.version, doc.assumed = p.version(root, includer)
	if includer != nil {
		doc.chain, includer.includes = slices.Concat(includer.chain, doc.chain), append(includer.includes, doc)
	}
	p.loaded[src.Path] = doc
	for _, e := range root.children {
		if e.tag == "include" {
			p.include(src, doc, e)
		}
	}
	for _, e := range root.children {
		switch e.tag {
		case "BehaviorTree":
			p.define(src, doc, e)
		case "TreeNodesModel", "include":
		default:
			p.problems.Addf(bake.Warning, e.pos, "<%s> is ignored: only a <BehaviorTree> holds nodes", e.tag)
		}
	}
	p.models.declare(doc)
	doc.chain, p.documents = nil, append(p.documents, doc)
}

// version trusts BTCPP_format, and else looks for what only format 4 has.
func (p *project) version(root *element, includer *document) (version int, assumed bool) {
	switch stated, _ := root.attr("BTCPP_format"); strings.TrimSpace(stated.value) {
	case "3":
		return 3, false
	case "4":
		return 4, false
	case "":
	default:
		p.problems.Addf(bake.Warning, stated.pos, "BTCPP_format %q is unknown, and is read as 4", stated.value)
		return 4, false
	}
	if needsFormat4(root) || includer != nil && includer.version == 4 {
		return 4, true
	}
	return 3, true
}

func needsFormat4(e *element) bool {
	switch name, _ := typeOf(e); {
	case e.tag == "TreeNodesModel":
		return false
	case slices.Contains([]string{"SequenceWithMemory", "AsyncSequence", "AsyncFallback"}, name),
		strings.HasPrefix(name, "Script") && e.value("code") != "":
		return true
	}
	return slices.ContainsFunc(e.attrs, func(a attribute) bool {
		return slices.Contains(scriptAttributes, a.name) || a.name == "_autoremap" || a.name == "success_count" ||
			a.name == "failure_count" && e.tag == "Parallel"
	}) || slices.ContainsFunc(e.children, needsFormat4)
}

func (p *project) include(src *bake.Source, doc *document, e *element) {
	file := strings.ReplaceAll(strings.TrimSpace(e.value("path")), `\`, "/")
	if file == "" {
		p.errorf(e.pos, "<include> needs a path")
		return
	}
	if pkg := e.value("ros_pkg"); pkg != "" {
		folder, found := findPackage(src, pkg)
		if !found {
			p.errorf(e.pos, "<include ros_pkg=%q>: no folder of that name with a package.xml lies above or beside this file; give a relative path instead", pkg)
			return
		}
		file = path.Join(folder, file)
	}
	target := path.Join(path.Dir(src.Path), file)
	if known, seen := p.loaded[target]; seen {
		if known != nil && known.chain != nil {
			p.errorf(e.pos, "include cycle: %s -> %s", strings.Join(doc.chain[len(known.chain)-1:], " -> "), known.root.pos.File)
		} else if known != nil {
			doc.includes = append(doc.includes, known)
		}
		return
	}
	if len(doc.chain) >= blob.MaxDepth {
		p.errorf(e.pos, "includes nest beyond the depth limit of %d", blob.MaxDepth)
	}
	if p.bytes > bake.MaxFileSize || len(doc.chain) >= blob.MaxDepth {
		return
	}
	included := p.workspace.given[target]
	if included == nil || path.IsAbs(file) {
		var err error
		if included, err = src.Open(file); err != nil {
			p.errorf(e.pos, "cannot include %q: %v", file, err)
			return
		}
	}
	p.loaded[included.Path] = nil
	if p.bytes += len(included.Text); p.bytes > bake.MaxFileSize {
		p.errorf(e.pos, "the included files together pass the limit of %d MiB", bake.MaxFileSize>>20)
		return
	}
	p.load(included, doc)
}

// findPackage returns the way from src to a ROS package in the same source tree.
func findPackage(src *bake.Source, pkg string) (folder string, found bool) {
	for up := ""; src.FS != nil; up += "../" {
		manifest := path.Join(path.Dir(src.Path), up, pkg, "package.xml")
		if !fs.ValidPath(manifest) {
			break
		}
		if _, err := fs.Stat(src.FS, manifest); err == nil {
			return up + pkg, true
		}
	}
	return "", false
}

func (p *project) define(src *bake.Source, doc *document, e *element) {
	t := &tree{name: e.value("ID"), project: p, doc: doc, element: e, entries: map[string]*entry{}, ledger: newLedger()}
	if t.name == "" {
		if t.name = src.Stem(); t.name == "" || p.trees[t.name] != nil {
			t.name = fmt.Sprint("BehaviorTree_", len(p.defined))
		}
	}
	p.defined, doc.trees = append(p.defined, t), append(doc.trees, t)
	if other := p.trees[t.name]; other != nil {
		kept, dropped := t, other
		if doc.version == 3 {
			kept, dropped = other, t
		}
		p.problems.Addf(bake.Warning, dropped.element.pos, "this tree is dropped: format %d keeps the other %q, at %s",
			doc.version, t.name, kept.element.pos)
		t = kept
	}
	p.trees[t.name] = t
}

// declare adds a file's models. A later one replaces an earlier, but the ports of a subtree add up.
func (models palette) declare(doc *document) {
	for _, list := range doc.root.children {
		if list.tag != "TreeNodesModel" {
			continue
		}
		for _, e := range list.children {
			m := models[e.value("ID")]
			if m == nil || m.category != "SubTree" || e.tag != "SubTree" {
				m = &model{category: e.tag, ports: map[string]*element{}}
			}
			for _, port := range e.children {
				if name := port.value("name"); name != "" {
					m.ports[name], m.listed = port, append(m.listed, port)
				}
			}
			models[e.value("ID")] = m
		}
	}
}

// typeOf returns the type of a node and, if it is written explicitly, its category.
func typeOf(e *element) (name, category string) {
	switch e.tag {
	case "Action", "Condition", "Control", "Decorator":
		return e.value("ID"), e.tag
	}
	return e.tag, ""
}

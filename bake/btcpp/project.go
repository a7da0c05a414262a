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
	trees   map[string]*tree
	defined []*tree
	models  map[string]*model
	loaded  map[string]*document
	// assigned holds the keys that a script writes or a port names, in any tree.
	assigned map[string]bool
	// values holds the names that are assigned or compared with.
	values   map[string]bool
	problems bake.Problems
	// notedDefaults holds the leaves and ports whose default in the palette has had its note.
	notedDefaults map[[2]string]bool

	// What has been spent of the limits, which cover all the files together.
	bytes, markup, links, scripts int
}

// document is one XML file.
type document struct {
	root    *element
	version int
	// chain holds the names of the files that led here, while this one is loading.
	chain []string
}

// tree is a BehaviorTree element.
type tree struct {
	name    string
	doc     *document
	element *element
	entries map[string]*entry
	// called says that a subtree node refers to it; skips, that its root may be skipped.
	called, skips bool
}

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

func (p *project) load(src *bake.Source, includer *document) *document {
	root, err := parseXML(src.Name, string(src.Text), &p.markup)
	if err != nil {
		p.errorf(err.pos, "%s", err.message)
		return nil
	}
	if root.tag != "root" {
		p.errorf(root.pos, "the outermost element must be <root>, not <%s>", root.tag)
		return nil
	}
	doc := &document{root: root, version: p.version(root, includer), chain: []string{src.Name}}
	if includer != nil {
		doc.chain = slices.Concat(includer.chain, doc.chain)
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
		case "TreeNodesModel":
			p.declare(e)
		case "include":
		default:
			p.problems.Addf(bake.Warning, e.pos, "<%s> is ignored: only a <BehaviorTree> holds nodes", e.tag)
		}
	}
	doc.chain = nil
	return doc
}

// version trusts BTCPP_format, and else looks for what only format 4 has.
func (p *project) version(root *element, includer *document) int {
	switch stated, _ := root.attr("BTCPP_format"); strings.TrimSpace(stated.value) {
	case "3":
		return 3
	case "4":
		return 4
	case "":
	default:
		p.problems.Addf(bake.Warning, stated.pos, "BTCPP_format %q is unknown, and is read as 4", stated.value)
		return 4
	}
	version := 3
	if needsFormat4(root) || includer != nil && includer.version == 4 {
		version = 4
	}
	p.problems.Addf(bake.Note, root.pos, "BTCPP_format is missing; assumed format %d", version)
	return version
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
	if known, seen := p.loaded[path.Join(path.Dir(src.Path), file)]; seen {
		if known != nil && known.chain != nil {
			p.errorf(e.pos, "include cycle: %s -> %s", strings.Join(doc.chain[len(known.chain)-1:], " -> "), known.root.pos.File)
		}
		return
	}
	if len(doc.chain) >= blob.MaxDepth {
		p.errorf(e.pos, "includes nest beyond the depth limit of %d", blob.MaxDepth)
	}
	if p.bytes > bake.MaxFileSize || len(doc.chain) >= blob.MaxDepth {
		return
	}
	included, err := src.Open(file)
	if err != nil {
		p.errorf(e.pos, "cannot include %q: %v", file, err)
		return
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
	t := &tree{name: e.value("ID"), doc: doc, element: e, entries: map[string]*entry{}}
	if t.name == "" {
		if t.name = src.Stem(); t.name == "" || p.trees[t.name] != nil {
			t.name = fmt.Sprint("BehaviorTree_", len(p.defined))
		}
	}
	p.defined = append(p.defined, t)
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

func (p *project) declare(palette *element) {
	for _, e := range palette.children {
		m := &model{category: e.tag, ports: map[string]*element{}}
		for _, port := range e.children {
			if name := port.value("name"); name != "" {
				m.ports[name], m.listed = port, append(m.listed, port)
			}
		}
		p.models[e.value("ID")] = m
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

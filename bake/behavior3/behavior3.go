package behavior3

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/lang/textfile"
)

// Format is the [bake.Format] of the Behavior3 editor's files.
type Format struct{ _ struct{} }

var (
	opening = regexp.MustCompile(`^\s*([{\[]|//|/\*)`)
	// marks tell a damaged file. They are looked for near its start only.
	marks = regexp.MustCompile(`"custom_nodes"\s*:|"selectedTree"\s*:|"scope"\s*:\s*"(tree|project|node)"|"root"\s*:\s*"`)
)

// Detect says whether text is JSON in one of the editor's shapes.
func (Format) Detect(text []byte) bool {
	head := text[:min(len(text), 4096)]
	if !opening.Match(head) {
		return false
	}
	if !bytes.Contains(text, []byte(`"nodes"`)) && !bytes.Contains(text, []byte(`"trees"`)) &&
		!bytes.Contains(head, []byte(`"category"`)) && !bytes.Contains(head, []byte(`"id"`)) && !marks.Match(head) {
		return false
	}
	plain := textfile.PlainJSON(text)
	if !json.Valid(plain) {
		return marks.Match(head)
	}
	return shapeOf(wholeValue(plain)) != unknown
}

type shape int

const (
	unknown shape = iota
	treeExport
	projectExport
	rawProject
	nodeList
	// nested is the format of another editor that is also called behavior3.
	nested
)

func shapeOf(top value) shape {
	for item := range top.items() {
		if f := fieldsOf(item); !f["name"].isMissing() && !f["category"].isMissing() && f["root"].isMissing() {
			return nodeList
		}
		break
	}
	switch f := fieldsOf(top); {
	case f["nodes"].isObject():
		return treeExport
	case f["trees"].isArray():
		return projectExport
	case fieldsOf(f["data"])["trees"].isArray():
		return rawProject
	case !fieldsOf(f["root"])["id"].isMissing():
		return nested
	}
	return unknown
}

// Read returns the file's trees, named by their titles. A list of custom nodes gives none.
func (Format) Read(src *bake.Source) (*bake.File, bake.Problems) {
	r := &reader{src: src, line: 1, column: 1, byID: map[string]*tree{}, declared: map[string]string{}}
	text := textfile.PlainJSON(src.Text)
	if !json.Valid(text) {
		err := json.Unmarshal(text, &struct{}{})
		offset := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = int(syntax.Offset) - 1
		}
		message := strings.Replace(fmt.Sprint(err), "exceeded max depth", "nests beyond the depth limit", 1)
		r.problems.Addf(bake.Error, src.At(textfile.Place(src.Text, offset)), "invalid JSON: %s", message)
		return nil, r.problems
	}

	switch top := wholeValue(text); shapeOf(top) {
	case treeExport:
		r.tree(top)
	case projectExport:
		r.project(top)
	case rawProject:
		r.project(r.fields(top)["data"])
	case nested:
		r.errorf(r.at(top), `this is a file of the other "behavior3" editor, which nests its nodes under "root"; Thicket reads the one with a "nodes" map`)
	case unknown:
		r.errorf(r.at(top), `expected a Behavior3 tree with "nodes", or a project with "trees"`)
	}
	if r.problems.Err() != nil {
		return nil, r.problems
	}
	r.nameTrees()
	return r.translate(), r.problems.Sorted()
}

// nameTrees makes titles unique. A lone tree that nobody titled is named after its file.
func (r *reader) nameTrees() {
	uses := map[string]int{}
	for _, t := range r.trees {
		t.name = strings.TrimSpace(t.title)
		if t.name == "" || len(r.trees) == 1 && strings.EqualFold(t.name, "A behavior tree") {
			t.name = r.src.Stem()
		}
		if t.name == "" {
			t.name = "tree"
		}
		title := t.name
		for uses[t.name] > 0 {
			uses[title]++
			t.name = fmt.Sprintf("%s %d", title, uses[title])
		}
		if uses[t.name]++; t.name != title {
			r.problems.Addf(bake.Note, t.pos, "another tree has the title %.80q, so this one is named %.80q", title, t.name)
		}
	}
}

func (r *reader) translate() *bake.File {
	file := &bake.File{Terms: map[string]string{"reactive_sequence": "Sequence", "sequence": "MemSequence"}}
	for _, t := range r.trees {
		if t.root == "" {
			severity := bake.Warning
			if len(r.trees) == 1 {
				severity = bake.Error
			}
			r.problems.Addf(severity, t.pos, "the tree %.80q is left out: nothing is connected to its root", t.name)
			continue
		}
		t.out = &bake.Tree{Name: t.name, Position: t.pos}
		t.out.Root = r.follow(t, t.root, t.pos, 1)
		file.Trees = append(file.Trees, t.out)
		for _, n := range t.listed {
			if n.out == nil {
				r.warn(n.pos, "orphan: %s is not connected to the root of %.80q, and is left out", n, t.name)
			}
		}
	}
	for _, c := range r.calls {
		r.bindCall(c)
	}
	// The open tab is the best guess among the trees that no other calls.
	for _, t := range r.trees {
		if t.out != nil && !t.called && (file.Main == "" || t == r.byID[r.selected]) {
			file.Main = t.name
		}
	}
	return file
}

package native

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// YAML writes a file's trees and machines, one document each, with the main tree first.
func YAML(f *bake.File) ([]byte, error) {
	docs, err := documentsOf(f)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	for _, doc := range docs {
		if err := encoder.Encode(doc); err != nil {
			return nil, err
		}
	}
	err = encoder.Close()
	return out.Bytes(), err
}

// JSON is like [YAML]. Several documents make an array.
func JSON(f *bake.File) ([]byte, error) {
	docs, err := documentsOf(f)
	if err != nil {
		return nil, err
	}
	top := docs[0]
	if len(docs) > 1 {
		top = &yaml.Node{Kind: yaml.SequenceNode, Content: docs}
	}
	var out bytes.Buffer
	writeJSON(&out, top, 0)
	return append(out.Bytes(), '\n'), nil
}

// writeJSON puts what YAML would write in braces on one line, which a negative depth stands for.
func writeJSON(out *bytes.Buffer, n *yaml.Node, depth int) {
	if n.Kind == yaml.ScalarNode {
		if n.Tag == "" && json.Valid([]byte(n.Value)) {
			out.WriteString(n.Value)
			return
		}
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(n.Value) // a string and a buffer cannot fail
		out.Truncate(out.Len() - 1)
		return
	}
	brackets, first, next, last, inner := "[]", "", ", ", "", -1
	if n.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	if depth >= 0 && n.Style&yaml.FlowStyle == 0 && len(n.Content) > 0 {
		last = "\n" + strings.Repeat("  ", depth)
		first, next, inner = last+"  ", ","+last+"  ", depth+1
	}
	out.WriteString(brackets[:1] + first)
	for i, item := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			out.WriteString(": ")
		} else if i > 0 {
			out.WriteString(next)
		}
		writeJSON(out, item, inner)
	}
	out.WriteString(last + brackets[1:])
}

// writer keeps the first error.
type writer struct {
	err   error
	nodes int
}

func (w *writer) failf(format string, args ...any) *yaml.Node {
	if w.err == nil {
		w.err = fmt.Errorf(format, args...)
	}
	return plain("null")
}

func documentsOf(f *bake.File) ([]*yaml.Node, error) {
	var w writer
	var docs []*yaml.Node
	for _, t := range f.Trees {
		if doc := w.tree(t); t.Name == f.Main {
			docs = append([]*yaml.Node{doc}, docs...)
		} else {
			docs = append(docs, doc)
		}
	}
	if len(docs) > 0 && len(f.Includes) > 0 {
		var paths []string
		for _, include := range f.Includes {
			paths = append(paths, include.Path)
		}
		keys := docs[0].Content
		docs[0].Content = append([]*yaml.Node{keys[0], keys[1], text("include"), textList(paths)}, keys[2:]...)
	}
	for _, m := range f.Machines {
		docs = append(docs, machineDocument(m))
	}
	if len(docs) == 0 {
		return nil, errors.New("there is no tree and no machine to write")
	}
	return docs, w.err
}

func (w *writer) tree(t *bake.Tree) *yaml.Node {
	doc := newMapping(0)
	put(doc, "name", text(t.Name))
	w.variables(doc, "params", t.Params)
	w.variables(doc, "vars", t.Vars)
	if t.Like != nil {
		put(doc, "like", text(t.Like.Name))
		if len(t.Like.Args) > 0 {
			put(doc, "with", w.fields(t.Like.Args, true))
		}
	}
	if t.Like == nil || t.Root != nil {
		w.nodes = 0
		put(doc, "root", w.node(t.Root, 1))
	}
	return doc
}

func (w *writer) variables(doc *yaml.Node, key string, vars []bake.Variable) {
	if len(vars) == 0 {
		return
	}
	section := newMapping(0)
	for _, v := range vars {
		decl := newMapping(yaml.FlowStyle)
		put(decl, "type", text(v.Type.String()))
		if v.Default != nil {
			put(decl, "default", w.value(v.Default, v.Type == blob.TypeSymbol, 1))
		}
		if v.Values != nil {
			put(decl, "values", w.value(v.Values, true, 1))
		}
		if v.Shared {
			put(decl, "scope", text("shared"))
		}
		if v.Out {
			put(decl, "out", plain("true"))
		}
		put(section, v.Name, decl)
	}
	put(doc, key, section)
}

func (w *writer) node(n *bake.Node, depth int) *yaml.Node {
	w.nodes++
	if n == nil {
		return w.failf("a node is nil")
	} else if w.err != nil || depth > blob.MaxDepth || w.nodes > blob.MaxNodes {
		return w.failf("the tree is beyond the limit of %d nodes or a depth of %d", blob.MaxNodes, blob.MaxDepth)
	}
	k := kinds.Find(n.Kind)
	if k == nil {
		return w.failf("unknown kind %q", n.Kind)
	}
	var children []*yaml.Node
	for _, child := range n.Children {
		children = append(children, w.node(child, depth+1))
	}
	var own *yaml.Node
	switch {
	case k.Shape == kinds.List:
		own, children = &yaml.Node{Kind: yaml.SequenceNode, Content: children}, nil
	case k.Value == nil && len(children) == 0:
		return w.failf("%s lacks a child", k.Key)
	case k.DoFirst:
		own, children = children[len(children)-1], children[:len(children)-1]
	case k.Value == nil:
		own, children = children[0], children[1:]
	case k.Value.Type == kinds.Assign:
		own = w.fields(n.Args, false)
	default:
		own = w.value(n.Value, k.Value.Type == kinds.Name, 1)
	}
	out := newMapping(0)
	if n.Label != "" {
		put(out, "name", text(strings.ToValidUTF8(n.Label, "\ufffd")))
	}
	put(out, k.Key, own)
	for _, s := range n.Settings {
		put(out, s.Name, w.value(s.Value, s.Name == "key" || s.Name == "permit", 1))
	}
	if len(n.Args) > 0 && (k.Value == nil || k.Value.Type != kinds.Assign) {
		put(out, "with", w.fields(n.Args, true))
	}
	if len(n.Bindings) > 0 {
		put(out, "bind", w.fields(n.Bindings, false))
	}
	if k.Shape == kinds.Cases {
		put(out, "cases", &yaml.Node{Kind: yaml.SequenceNode, Content: children})
	} else if len(children) == 1 {
		put(out, "do", children[0])
	} else if len(children) > 1 {
		put(out, "children", &yaml.Node{Kind: yaml.SequenceNode, Content: children})
	}
	return out
}

func (w *writer) fields(fields []bake.Field, typed bool) *yaml.Node {
	const mostOnOneLine = 4
	out := newMapping(0)
	if typed && len(fields) <= mostOnOneLine {
		out.Style = yaml.FlowStyle
	}
	for _, f := range fields {
		put(out, f.Name, w.value(f.Value, typed, 1))
	}
	return out
}

func machineDocument(m *bake.Machine) *yaml.Node {
	doc := newMapping(0)
	put(doc, "machine", text(m.Name))
	if len(m.Any) > 0 {
		put(doc, "any", textList(m.Any))
	}
	putStates(doc, m.Initial, m.States)
	return doc
}

func putStates(parent *yaml.Node, initial string, states []bake.State) {
	putText(parent, "initial", initial)
	if len(states) == 0 {
		return
	}
	section := newMapping(0)
	for _, s := range states {
		state := newMapping(0)
		putText(state, "enter", s.Enter)
		putText(state, "update", s.Update)
		putText(state, "exit", s.Exit)
		if s.To != nil {
			put(state, "to", textList(s.To))
		}
		if s.Lock != 0 {
			put(state, "lock", duration(s.Lock))
		}
		if s.Duration != 0 {
			put(state, "duration", duration(s.Duration))
		}
		putText(state, "next", s.Next)
		if s.Final {
			put(state, "final", plain("true"))
		}
		putStates(state, s.Initial, s.States)
		put(section, s.Name, state)
	}
	put(parent, "states", section)
}

package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/thicket/thicket/blob"
)

// graph is a tree or a machine as boxes and arrows.
type graph struct {
	title string
	boxes []string
	edges []edge
}

type edge struct {
	from, to int
	label    string
}

func graphs(s *blob.Store) []graph {
	var all []graph
	for _, t := range s.Trees() {
		g := graph{title: t.Name(), boxes: Nodes(t)}
		for i := range t.Len() {
			for c, child := range t.Children(i) {
				g.edges = append(g.edges, edge{i, child, edgeLabel(t.Node(i).Type, c, t.Node(child).Weight)})
			}
		}
		all = append(all, g)
	}
	for _, m := range s.Machines() {
		g := graph{title: "machine " + m.Name()}
		for i := range m.Len() {
			state := m.State(i)
			g.boxes = append(g.boxes, describeState(m, i))
			if state.Parent != blob.None {
				g.edges = append(g.edges, edge{int(state.Parent), i, "holds"})
			}
			if state.Next != blob.None {
				g.edges = append(g.edges, edge{i, int(state.Next), "next"})
			}
			for _, to := range state.To {
				g.edges = append(g.edges, edge{i, int(to), ""})
			}
		}
		all = append(all, g)
	}
	return all
}

func edgeLabel(parent blob.Kind, child int, weight float64) string {
	switch {
	case parent == blob.KindGuard && child == 0:
		return "test"
	case parent == blob.KindFinally && child == 1:
		return "clean-up"
	case weight != 1:
		return fmt.Sprint("weight ", weight)
	}
	return ""
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "<", "&lt;", ">", "&gt;")

// DOT writes one Graphviz graph, with a cluster for each tree and machine.
func DOT(w io.Writer, s *blob.Store) error {
	quote := func(text string) string { return `"` + dotEscapes.Replace(Printable(text)) + `"` }
	out := bytes.NewBufferString("digraph thicket {\n  ordering=out;\n  node [shape=box, style=rounded];\n")
	for n, g := range graphs(s) {
		fmt.Fprintf(out, "  subgraph cluster_%d {\n    label=%s;\n", n, quote(g.title))
		for i, box := range g.boxes {
			fmt.Fprintf(out, "    n%d_%d [label=%s];\n", n, i, quote(box))
		}
		for _, e := range g.edges {
			fmt.Fprintf(out, "    n%d_%d -> n%[1]d_%[3]d", n, e.from, e.to)
			if e.label != "" {
				fmt.Fprintf(out, " [label=%s]", quote(e.label))
			}
			out.WriteString(";\n")
		}
		out.WriteString("  }\n")
	}
	out.WriteString("}\n")
	_, err := out.WriteTo(w)
	return err
}

// Mermaid writes one flowchart, with a subgraph for each tree and machine.
func Mermaid(w io.Writer, s *blob.Store) error {
	out := bytes.NewBufferString("flowchart TD\n")
	for n, g := range graphs(s) {
		fmt.Fprintf(out, "  subgraph g%d[%s]\n", n, mermaidText(g.title))
		for i, box := range g.boxes {
			fmt.Fprintf(out, "    n%d_%d[%s]\n", n, i, mermaidText(box))
		}
		for _, e := range g.edges {
			arrow := "-->"
			if e.label != "" {
				arrow += "|" + mermaidText(e.label) + "|"
			}
			fmt.Fprintf(out, "    n%d_%d %s n%[1]d_%[4]d\n", n, e.from, arrow, e.to)
		}
		out.WriteString("  end\n")
	}
	_, err := out.WriteTo(w)
	return err
}

// mermaidText lets through only what is no markup to Mermaid, HTML or Markdown.
func mermaidText(text string) string {
	var b strings.Builder
	for _, r := range Printable(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _.,=-", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return `"` + b.String() + `"`
}

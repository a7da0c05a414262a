package debug

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/value"
)

var resultNames = [...]string{"halted", value.Success: "success", value.Failure: "failure", value.Running: "running"}

// String returns the recorded frames as text.
func (w *Watch) String() string {
	var out strings.Builder
	for _, f := range w.Since(0) {
		f.write(&out)
	}
	return out.String()
}

func (f *Frame) write(out *strings.Builder) {
	fmt.Fprintf(out, "frame %d at %v", f.Number, f.Time)
	switch {
	case f.Gone:
		out.WriteString(": the agent is gone\n")
		return
	case !slices.ContainsFunc(f.Visits, func(v Visit) bool { return v.Result != 0 }):
		out.WriteString(": not ticked")
	}
	out.WriteByte('\n')
	for _, leaf := range f.Halted {
		fmt.Fprintf(out, "  %s: halted in its former tree\n", leaf)
	}
	depths := [][]int{depthsOf(f.Tree, 0)}
	for _, c := range f.Calls {
		depths = append(depths, depthsOf(c.Tree, depths[c.Call][c.Node]+1))
	}
	for _, v := range f.Visits {
		fmt.Fprintf(out, "%*s%s: %s", 2+2*depths[v.Call][v.Node], "", NodeTitle(f.TreeAt(v.Call), v.Node), resultNames[v.Result])
		if v.Reason != "" {
			fmt.Fprintf(out, " (%s)", v.Reason)
		}
		out.WriteByte('\n')
	}
	var variables []string
	for _, v := range f.Variables {
		if v.Call != 0 {
			v.Name += " in " + f.TreeAt(v.Call).Name()
		}
		variables = append(variables, v.Name+" = "+v.Value)
	}
	var faults []string
	for _, fault := range f.Faults {
		if !slices.ContainsFunc(f.Visits, func(v Visit) bool { return v.Reason == fault.Text }) {
			faults = append(faults, fault.Text)
		}
	}
	line := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(out, "  %s: %s\n", title, strings.Join(items, ", "))
		}
	}
	line("faults", faults)
	line("variables", variables)
	line("signals", f.Signals)
	line("permits", f.Permits)
	line("intents", f.Intents)
	line("body", f.Body)
}

// NodeTitle names a node in a line of text.
func NodeTitle(tree *blob.Tree, node int) string {
	n := tree.Node(node)
	title := strings.TrimSpace(n.Type.String() + " " + tree.Data(n.DataID).Name)
	if label := tree.Source(node).Label; label != "" {
		return fmt.Sprintf("%s %q", title, label)
	}
	return title
}

// Expression returns the node's main setting as text, or "" if it has none.
func Expression(tree *blob.Tree, node int) string {
	if value := tree.Data(tree.Node(node).DataID).Value; value.Op != blob.OpNone {
		return syntax.Format(value)
	}
	return ""
}

// Caption is [NodeTitle] with the expression of a node that has no label.
func Caption(tree *blob.Tree, node int) string {
	if tree.Source(node).Label != "" || tree.Node(node).Type == blob.KindParallel {
		return NodeTitle(tree, node)
	}
	return strings.TrimSpace(NodeTitle(tree, node) + " " + Expression(tree, node))
}

func depthsOf(tree *blob.Tree, root int) []int {
	depths := make([]int, tree.Len())
	depths[0] = root
	for i := range depths {
		for child := tree.Node(i).ChildStart; child != blob.None; child = tree.Node(int(child)).NextSibling {
			depths[child] = depths[i] + 1
		}
	}
	return depths
}

package program

import (
	"fmt"

	"github.com/thicket/thicket/blob"
)

// Where names a node for a message.
func Where(tree *blob.Tree, node int) string {
	n, source := tree.Node(node), tree.Source(node)
	text := fmt.Sprintf("tree %q, node %d (%s", tree.Name(), node, n.Type)
	if name := tree.Data(n.DataID).Name; name != "" {
		text += " " + name
	}
	if source.Label != "" {
		text += fmt.Sprintf(", %q", source.Label)
	}
	if position := source.Position.String(); position != "" {
		text = position + ": " + text
	}
	return text + ")"
}

// Title names a node in a report. It leaves out the position, which saves do not hold.
func (p *Program) Title(n *Node) string {
	text := n.Kind.String()
	if name := p.Tree.Data(p.Tree.Node(int(n.Index)).DataID).Name; name != "" {
		text += " " + name
	}
	if label := p.Tree.Source(int(n.Index)).Label; label != "" {
		return fmt.Sprintf("node %d (%s, %q)", n.Index, text, label)
	}
	// Nobody knows a node by its number, so say which labelled branch it is in.
	for above := n.Parent; above != nil; above = above.Parent {
		if label := p.Tree.Source(int(above.Index)).Label; label != "" {
			return fmt.Sprintf("node %d (%s, in %q)", n.Index, text, label)
		}
	}
	return fmt.Sprintf("node %d (%s)", n.Index, text)
}

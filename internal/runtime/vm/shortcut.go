package vm

// In most frames some agents change from one action to another. With many trees,
// the nodes of those two are seldom in the cache, so the plainest case keeps what
// it needs in a small table.

// shortcut stands for a node without children that lies in the root's lane, and
// whose halt concerns no ancestor.
type shortcut struct {
	// call is nil for any other node.
	call *Call
	end  func(Agent, Outcome)
}

func (p *Program) findShortcuts() {
	p.shortcuts = make([]shortcut, len(p.nodes))
	for i := range p.nodes {
		n := &p.nodes[i]
		if n.leaf != nil && n.children == nil && n.lane == 0 && n.unwind == nil && n.resumer == nil && len(n.leaf.Params.Inputs) == 0 {
			p.shortcuts[i] = shortcut{call: n.leaf.calls[0], end: n.leaf.End}
		}
	}
}

// shortcutTo returns the shortcut to a node, or nil.
func (b *Block) shortcutTo(node uint16) *shortcut {
	if all := b.Program.shortcuts; int(node) < len(all) && all[node].call != nil && b.Trace == nil {
		return &all[node]
	}
	return nil
}

package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
)

// Plan takes agents from one program to an edited version of it. This file works
// out what lasts while nothing runs, planroute.go who can go on, and planmove.go
// applies both to a record.
type Plan struct {
	From, To *Program
	// Losses lists what To has no place for.
	Losses []*Loss

	// partners has To's node for each of From's, or nil, and origins is its reverse.
	partners, origins []*node
	// copies and widenings carry the variables and the kept cells.
	copies, widenings []stretch
	// signals has To's mailbox for each of From's, or nil.
	signals     []*mailbox
	signalsLost []*Loss
	places      []rememberedPlace
	// routes and heirs are indexed by From's nodes, and filled when an agent needs them.
	routes []*route
	heirs  [][]*node
}

// Loss is a value that a [Plan] drops.
type Loss struct {
	What string
	// Agents counts those that have lost it.
	Agents int

	// With a size, the storage counts as lost where it differs from a new record's.
	// Without, it is lost by all, unless the move counts it.
	offset, size uint32
	counted      bool
}

// stretch is some bytes in both records.
type stretch struct{ from, to, size uint32 }

// rememberedPlace is a node of From that has a bookmark. to is nil if that cannot be kept.
type rememberedPlace struct {
	from, to *node
	loss     *Loss
}

// NewPlan is given the new index of each old node and variable, or [blob.None].
// Both programs must be in one library.
func NewPlan(from, to *Program, nodes, variables []int32) *Plan {
	p := &Plan{
		From: from, To: to, partners: make([]*node, len(from.nodes)), origins: make([]*node, len(to.nodes)),
		routes: make([]*route, len(from.nodes)), heirs: make([][]*node, len(from.nodes)),
	}
	for old, index := range nodes {
		if index != blob.None {
			p.partners[old], p.origins[index] = &to.nodes[index], &from.nodes[old]
		}
	}
	p.planVariables(variables)
	p.planKeyed()
	for i := range from.nodes {
		p.planKept(&from.nodes[i], p.partners[i])
	}
	return p
}

func (p *Plan) copy(from, to, size uint32) {
	if last := len(p.copies) - 1; last >= 0 {
		if c := &p.copies[last]; c.from+c.size == from && c.to+c.size == to {
			c.size += size
			return
		}
	}
	p.copies = append(p.copies, stretch{from: from, to: to, size: size})
}

func (p *Plan) lose(loss Loss, format string, args ...any) *Loss {
	loss.What = fmt.Sprintf("tree %q: ", p.From.Tree.Name()) + fmt.Sprintf(format, args...)
	p.Losses = append(p.Losses, &loss)
	return &loss
}

// Misfit says why a variable cannot take over a value of that type, or "" if it can. It may be nil.
func (v *Variable) Misfit(had blob.Type) string {
	switch {
	case v == nil:
		return "is gone"
	case v.Shared != nil:
		return "is now shared"
	case !v.Type.Accepts(had):
		return fmt.Sprintf("has changed from %s to %s", had, v.Type)
	}
	return ""
}

func (p *Plan) planVariables(matches []int32) {
	for i, old := range p.From.Variables {
		var v *Variable
		if matches[i] != blob.None {
			v = p.To.Variables[matches[i]]
		}
		switch why := v.Misfit(old.Type); {
		case old.Shared != nil:
			if v != nil && v.Shared == nil {
				p.lose(Loss{}, "variable %q is no longer shared", old.Name)
			}
		case why != "":
			p.lose(Loss{}, "variable %q %s", old.Name, why)
		case v.Type != old.Type:
			p.widenings = append(p.widenings, stretch{from: old.Offset, to: v.Offset})
		default:
			p.copy(old.Offset, v.Offset, v.size())
		}
	}
}

func (p *Plan) planKeyed() {
	cells := map[string]*Cell{}
	for _, cell := range p.To.Kept {
		cells[cell.Key] = cell
	}
	for _, old := range p.From.Kept {
		switch cell := cells[old.Key]; {
		case old.Key == "" || old.Offset == p.From.lastTick:
		case cell != nil:
			p.copy(old.Offset, cell.Offset, old.Size)
		case !strings.HasPrefix(old.Key, signalPrefix):
			p.lose(Loss{offset: old.Offset, size: old.Size}, "%s is gone", old.Key)
		}
	}
	for _, signal := range p.From.Signals {
		m, loss := p.To.mailbox(signal), (*Loss)(nil)
		if m == nil {
			loss = p.lose(Loss{counted: true}, "signal %q is no longer tested", signal)
		}
		p.signals, p.signalsLost = append(p.signals, m), append(p.signalsLost, loss)
	}
}

// planKept plans what a node holds between its runs. Its partner may be nil.
func (p *Plan) planKept(n, partner *node) {
	if n.bookmark != 0 {
		place := rememberedPlace{from: n, loss: p.lose(Loss{counted: true}, "the remembered place in %s is gone", p.From.title(n))}
		if partner != nil && partner.bookmark != 0 && partner.resumer == p.partners[n.resumer.index] {
			place.to = partner
		}
		p.places = append(p.places, place)
	}
	switch leaf := n.leaf; {
	case n.memory != nil && n.keys == nil && partner == nil:
		p.lose(Loss{offset: n.memory.Offset, size: n.memory.Size}, "%s is gone", p.From.title(n))
	case leaf != nil && leaf.KeepMemory && leaf.MemoryOffset != 0:
		if partner != nil && p.memoryObstacle(n, partner) == "" {
			p.copy(leaf.MemoryOffset, partner.leaf.MemoryOffset, leaf.Memory.Size)
		} else if !leaf.Quiet {
			p.lose(Loss{offset: leaf.MemoryOffset, size: leaf.Memory.Size}, "the memory of %s is gone", p.From.title(n))
		}
	case partner == nil:
	case n.memory != nil && n.keys == nil:
		p.copy(n.memory.Offset, partner.memory.Offset, n.memory.Size)
	case n.kind == blob.KindGuard && n.value.given && partner.value.given:
		p.copy(n.at, partner.at, 8)
		p.copy(n.extra, partner.extra, 1)
	case n.kind == blob.KindResumable && partner.bookmarks != nil:
		p.copy(n.at, partner.at, 8)
		if n.extra != 0 && partner.extra != 0 {
			p.copy(n.extra, partner.extra, 1)
		}
	}
}

// memoryObstacle says why a leaf's partner cannot go on with its memory, or "".
func (p *Plan) memoryObstacle(n, partner *node) string {
	was, is := n.leaf, partner.leaf
	switch {
	case was.changed || was.KeepMemory != is.KeepMemory || was.Memory.Size != is.Memory.Size || !slices.Equal(was.Memory.Fields, is.Memory.Fields):
		return "has other memory or options now"
	case was.Memory.Size == 0:
		return ""
	}
	// A custom parent's memory may well hold the position of a child.
	for i, heir := range p.heirsOf(n) {
		if i >= len(partner.children) || heir != nil && heir != partner.children[i] {
			return "has memory, and its children have changed places"
		}
	}
	return ""
}

// heirsOf returns, for each child of a matched node, the child of its partner
// that holds what is left of it, or nil.
func (p *Plan) heirsOf(n *node) []*node {
	if p.heirs[n.index] != nil {
		return p.heirs[n.index]
	}
	parent, heirs := p.partners[n.index], make([]*node, len(n.children))
	for i, child := range n.children {
		for _, heir := range p.partners[child.index:child.end] {
			if heir != nil && heir != parent && parent.contains(heir.index) {
				heirs[i] = parent.children[parent.positionOf(heir.index)]
				break
			}
		}
	}
	p.heirs[n.index] = heirs
	return heirs
}

// positionOf returns the position of the child whose subtree holds a descendant.
func (n *node) positionOf(descendant uint16) int {
	after, _ := slices.BinarySearchFunc(n.children, int(descendant)+1, func(child *node, index int) int { return int(child.index) - index })
	return after - 1
}

// title names a node in a report. It leaves out the position, which saves do not hold.
func (p *Program) title(n *node) string {
	text := n.kind.String()
	if name := p.Tree.Data(p.Tree.Node(int(n.index)).DataID).Name; name != "" {
		text += " " + name
	}
	if label := p.Tree.Source(int(n.index)).Label; label != "" {
		return fmt.Sprintf("node %d (%s, %q)", n.index, text, label)
	}
	// Nobody knows a node by its number, so say which labelled branch it is in.
	for above := n.parent; above != nil; above = above.parent {
		if label := p.Tree.Source(int(above.index)).Label; label != "" {
			return fmt.Sprintf("node %d (%s, in %q)", n.index, text, label)
		}
	}
	return fmt.Sprintf("node %d (%s)", n.index, text)
}

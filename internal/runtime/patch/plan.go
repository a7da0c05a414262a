// Package patch takes an agent's record from one program to an edited version of it.
// Package match pairs their nodes. A [Plan] works out what lasts while nothing runs, and
// once for each cursor who can go on. Each agent then costs a few copies.
package patch

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/match"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Plan takes agents from one program to an edited version of it.
type Plan struct {
	From, To *program.Program
	// Losses lists what To has no place for, and SignalsLost has those of From's signals.
	Losses      []*Loss
	SignalsLost map[value.Symbol]*Loss
	// Retuned pairs the variables that follow a new default: the tree never writes them.
	Retuned [][2]*value.Variable

	// partners has To's node for each of From's, or nil, and origins is its reverse.
	partners, origins []*program.Node
	// copies and widenings carry the variables and the kept cells.
	copies, widenings []stretch
	places            []rememberedPlace
	// routes and heirs are indexed by From's nodes, and filled when an agent needs them.
	routes []*route
	heirs  [][]*program.Node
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
	from, to *program.Node
	loss     *Loss
}

// NewPlan matches two versions of a tree.
func NewPlan(from, to *program.Program) *Plan {
	p := &Plan{
		From: from, To: to, partners: make([]*program.Node, len(from.Nodes)), origins: make([]*program.Node, len(to.Nodes)),
		routes: make([]*route, len(from.Nodes)), heirs: make([][]*program.Node, len(from.Nodes)), SignalsLost: map[value.Symbol]*Loss{},
	}
	matched := match.Trees(from.Tree, to.Tree)
	for old, index := range matched.Nodes {
		if index != blob.None {
			p.partners[old], p.origins[index] = &to.Nodes[index], &from.Nodes[old]
		}
	}
	p.planVariables(matched.Variables)
	p.planKeyed()
	for i := range from.Nodes {
		p.planKept(&from.Nodes[i], p.partners[i])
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

func (p *Plan) planVariables(matches []int32) {
	for i, old := range p.From.Variables {
		var v *value.Variable
		if matches[i] != blob.None {
			v = p.To.Variables[matches[i]]
		}
		if v != nil && v.Type.Accepts(old.Type) && (v.Shared == nil) == (old.Shared == nil) && !v.Written && !old.Written &&
			!v.Default.Same(old.Default.Convert(old.Type, v.Type), v.Type) {
			p.Retuned = append(p.Retuned, [2]*value.Variable{old, v})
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
			p.copy(old.Offset, v.Offset, v.Size())
		}
	}
}

// planKept plans what a node holds between its runs. Its partner may be nil.
func (p *Plan) planKept(n, partner *program.Node) {
	if n.Bookmark != 0 {
		place := rememberedPlace{from: n, loss: p.lose(Loss{counted: true}, "the remembered place in %s is gone", p.From.Title(n))}
		if partner != nil && partner.Bookmark != 0 && partner.Resumer == p.partners[n.Resumer.Index] {
			place.to = partner
		}
		p.places = append(p.places, place)
	}
	ownCounter := n.Counter != nil && n.Counter.Key == 0
	switch leaf := n.Leaf; {
	case ownCounter && partner == nil:
		p.lose(Loss{offset: n.Counter.Offset, size: n.Counter.Size}, "%s is gone", p.From.Title(n))
	case leaf != nil && leaf.KeepMemory && leaf.MemoryOffset != 0:
		if partner != nil && p.memoryObstacle(n, partner) == "" {
			p.copy(leaf.MemoryOffset, partner.Leaf.MemoryOffset, leaf.Memory.Size)
		} else if !leaf.Quiet {
			p.lose(Loss{offset: leaf.MemoryOffset, size: leaf.Memory.Size}, "the memory of %s is gone", p.From.Title(n))
		}
	case partner == nil:
	case ownCounter:
		p.copy(n.Counter.Offset, partner.Counter.Offset, n.Counter.Size)
	case n.Since != 0 && partner.Since != 0 && (!n.Remembers || partner.Bookmarks != nil):
		p.copy(n.Since, partner.Since, 8)
		if n.Flag != 0 && partner.Flag != 0 {
			p.copy(n.Flag, partner.Flag, 1)
		}
	}
	if ownCounter && partner != nil && n.LastDraw != nil && partner.LastDraw != nil {
		p.copy(n.LastDraw.Offset, partner.LastDraw.Offset, n.LastDraw.Size)
	}
}

// memoryObstacle says why a leaf's partner cannot go on with its memory, or "".
func (p *Plan) memoryObstacle(n, partner *program.Node) string {
	was, is := n.Leaf, partner.Leaf
	switch {
	case was.Changed || was.KeepMemory != is.KeepMemory || was.Memory.Size != is.Memory.Size || !slices.Equal(was.Memory.Fields, is.Memory.Fields):
		return "has other memory or options now"
	case was.Memory.Size == 0:
		return ""
	}
	// A custom parent's memory may well hold the position of a child.
	for i, heir := range p.heirsOf(n) {
		if i >= len(partner.Children) || heir != nil && heir != partner.Children[i] {
			return "has memory, and its children have changed places"
		}
	}
	return ""
}

// heirsOf returns, for each child of a matched node, the child of its partner
// that holds what is left of it, or nil.
func (p *Plan) heirsOf(n *program.Node) []*program.Node {
	if p.heirs[n.Index] != nil {
		return p.heirs[n.Index]
	}
	parent, heirs := p.partners[n.Index], make([]*program.Node, len(n.Children))
	for i, child := range n.Children {
		for _, heir := range p.partners[child.Index:child.End] {
			if heir != nil && heir != parent && parent.Contains(heir.Index) {
				heirs[i] = parent.Children[parent.PositionOf(heir.Index)]
				break
			}
		}
	}
	p.heirs[n.Index] = heirs
	return heirs
}

// planKeyed notes the keyed cells and the signals that To has no use for. A callee may use any.
// The others belong to the agent, whatever its tree, so the plan need not carry them.
func (p *Plan) planKeyed() {
	if p.To.Calls() {
		return
	}
	for _, old := range p.From.Kept {
		if old.Key != 0 && old.Key != program.LastTickKey && p.To.Keyed(old.Key) == nil {
			p.lose(Loss{offset: old.Offset, size: old.Size}, "%s is gone", old.Key)
		}
	}
	for _, n := range p.From.Receivers {
		if !p.To.Receives(n.Symbol) && p.SignalsLost[n.Symbol] == nil {
			p.SignalsLost[n.Symbol] = p.lose(Loss{counted: true}, "signal %q is no longer tested", n.Name)
		}
	}
}

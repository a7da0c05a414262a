package reference

import (
	"maps"
	"slices"

	"github.com/thicket/thicket/blob"
)

// former is the state that an agent has left in a tree.
type former struct {
	program *Program
	cells   []int64
}

// Take moves an agent from another tree to this one. It is halted, and keeps its
// time, its random stream, its signals and keys, and its variables by name and
// type. The rest is there again when it returns.
func (p *Program) Take(from *Program, slot Slot) Slot {
	slot, left := p.admit(from, slot)
	a := p.Agent(slot)
	for _, f := range a.former {
		if f.program == p {
			copy(a.cells, f.cells)
		} else {
			p.carryVariables(f, a.cells)
		}
	}
	a.former = slices.DeleteFunc(a.former, func(f former) bool { return f.program == p || f.program == from })
	if p.carryVariables(left, a.cells); from.leavesBehind(p) {
		a.former = append(a.former, left)
	}
	return slot
}

// Follow is Take for a new version of the agent's tree, which has no node of the old.
func (p *Program) Follow(from *Program, slot Slot) Slot {
	slot, left := p.admit(from, slot)
	a := p.Agent(slot)
	p.carryVariables(left, a.cells)
	a.DropUnused()
	return slot
}

// DropUnused follows any reload of the agent's tree. An agent with no tree to return
// to loses the signals and keys that its own has no use for.
func (a *Agent) DropUnused() {
	maps.DeleteFunc(a.shared, func(k key, _ *shared) bool { return len(a.former) == 0 && !a.root.keeps(k) })
}

// FollowFormer is Follow for what the agent has left in an old version of a tree.
func (a *Agent) FollowFormer(to *Program) {
	for i, f := range a.former {
		if f.program != to && f.program.Name() == to.Name() {
			a.former[i] = former{program: to, cells: slices.Clone(to.initial)}
			to.carryVariables(f, a.former[i].cells)
		}
	}
}

// admit halts an agent, and gives it a slot here with what it has in any tree.
func (p *Program) admit(from *Program, slot Slot) (Slot, former) {
	from.Release(slot)
	old := from.Agent(slot)
	if !from.knowsLastTick() {
		old.CountAsTicked()
	}
	slot = p.Spawn(old.Entity)
	a := p.Agent(slot)
	*a.header = *old.header
	a.rootCallees = p.newCallees()
	if a.tempo != nil {
		p.system.tempos[a.tempo] = true
	}
	return slot, former{program: from, cells: slices.Clone(old.cells)}
}

func (p *Program) carryVariables(from former, cells []int64) {
	for name, v := range p.variables {
		if was := from.program.variables[name]; v.like(was) {
			v.store(cells, was.load(from.cells))
		}
	}
}

func (v *Variable) like(other *Variable) bool {
	return other != nil && other.Type == v.Type && other.shared == nil && v.shared == nil
}

func (p *Program) anyNode(match func(*node) bool) bool {
	for i := range p.nodes {
		if match(&p.nodes[i]) {
			return true
		}
	}
	return false
}

// knowsLastTick says whether anything in the tree can ask when the agent ticked before.
func (p *Program) knowsLastTick() bool {
	return p.calls || p.anyNode(func(n *node) bool { return n.code.Timed || n.key.kind == blob.KindSignal && n.value.given })
}

// leavesBehind says whether the tree keeps something that no name takes along to another.
func (p *Program) leavesBehind(to *Program) bool {
	for name, v := range p.variables {
		if v.shared == nil && !v.like(to.variables[name]) {
			return true
		}
	}
	return p.anyNode((*node).lasts)
}

// lasts says whether the node keeps something of its own between its runs.
func (n *node) lasts() bool {
	switch n.kind {
	case blob.KindCooldown, blob.KindLimit:
		return n.data.Name == "" || n.upper.given
	case blob.KindGuard:
		return n.value.given
	}
	return n.kind == blob.KindResumable
}

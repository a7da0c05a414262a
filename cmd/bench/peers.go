package main

import (
	"strconv"

	gobt "github.com/joeycumines/go-behaviortree"
	b3 "github.com/magicsea/behavior3go"
	"github.com/magicsea/behavior3go/composites"
	"github.com/magicsea/behavior3go/config"
	"github.com/magicsea/behavior3go/core"

	"github.com/thicket/thicket/test/workload"
	"github.com/thicket/thicket/test/workload/trees"
)

// The peers' names as engines.
const (
	goBehaviortree = "go-behaviortree"
	behavior3go    = "behavior3go"
)

var peers = map[string]func(*workload.World) (workload.Engine, error){goBehaviortree: sharedTrees, behavior3go: blackboards}

func newRunner(s workload.Setup) (*workload.Runner, error) {
	if peer := peers[s.Engine]; peer != nil {
		return workload.NewWith(s, peer)
	}
	return workload.New(s)
}

// agent is the one that a peer is ticking.
type agent struct {
	senses *workload.Senses
	out    *workload.Out
}

// ladder builds the workloads' tree from a peer's nodes.
type ladder[Node any] struct {
	selector, sequence func(children ...Node) Node
	below              func(sense int, limit float32) Node
	act                func(k uint32) Node
	actions            uint32
}

func (l *ladder[Node]) build(depth int) Node {
	if depth == 0 {
		l.actions++
		return l.act(l.actions)
	}
	var rungs []Node
	for i, limit := range trees.Limits {
		rungs = append(rungs, l.sequence(l.below(3*(depth-1)+i, limit), l.build(depth-1)))
	}
	return l.selector(append(rungs, l.build(depth-1))...)
}

// sharedTrees is go-behaviortree at its fastest: one stateless tree for each kind of agent.
func sharedTrees(w *workload.World) (workload.Engine, error) {
	current, roots := &agent{}, make([]gobt.Node, w.Trees())
	for tree := range roots {
		roots[tree] = statelessTree(current, w.Depth())
	}
	var failure error
	tickAll := w.OneByOne(func(senses *workload.Senses, out *workload.Out, handle *workload.Handle) {
		current.senses, current.out = senses, out
		if _, err := roots[handle.Tree].Tick(); err != nil {
			failure = err
		}
	})
	return workload.Engine{
		Start:  func(agent, tree int) { w.Handle(agent).Tree = uint16(tree) },
		Update: func() error { tickAll(); return failure },
	}, nil
}

func statelessTree(current *agent, depth int) gobt.Node {
	return (&ladder[gobt.Node]{
		selector: func(children ...gobt.Node) gobt.Node { return gobt.New(gobt.Selector, children...) },
		sequence: func(children ...gobt.Node) gobt.Node { return gobt.New(gobt.Sequence, children...) },
		below: func(sense int, limit float32) gobt.Node {
			return gobt.New(func([]gobt.Node) (gobt.Status, error) {
				if current.senses.V[sense] < limit {
					return gobt.Success, nil
				}
				return gobt.Failure, nil
			})
		},
		act: func(k uint32) gobt.Node {
			return gobt.New(func([]gobt.Node) (gobt.Status, error) {
				current.out.Switch(k)
				return gobt.Running, nil
			})
		},
	}).build(depth)
}

type b3Below struct {
	core.Condition
	sense int
	limit float32
}

func (n *b3Below) OnTick(tick *core.Tick) b3.Status {
	if tick.GetTarget().(*agent).senses.V[n.sense] < n.limit {
		return b3.SUCCESS
	}
	return b3.FAILURE
}

func (n *b3Below) Initialize(node *config.BTNodeCfg) {
	n.Condition.Initialize(node)
	n.sense, n.limit = node.GetPropertyAsInt("sense"), float32(node.GetProperty("limit"))
}

type b3Act struct {
	core.Action
	k uint32
}

func (n *b3Act) OnTick(tick *core.Tick) b3.Status {
	tick.GetTarget().(*agent).out.Switch(n.k)
	return b3.RUNNING
}

func (n *b3Act) Initialize(node *config.BTNodeCfg) {
	n.Action.Initialize(node)
	n.k = uint32(node.GetPropertyAsInt("k"))
}

// blackboards is behavior3go, which needs a blackboard for each agent.
func blackboards(w *workload.World) (workload.Engine, error) {
	nodes := map[string]config.BTNodeCfg{}
	add := func(name string, properties map[string]any, children ...string) string {
		id := strconv.Itoa(len(nodes))
		nodes[id] = config.BTNodeCfg{Id: id, Name: name, Properties: properties, Children: children}
		return id
	}
	root := (&ladder[string]{
		selector: func(children ...string) string { return add("Priority", nil, children...) },
		sequence: func(children ...string) string { return add("Sequence", nil, children...) },
		below: func(sense int, limit float32) string {
			return add("Below", map[string]any{"sense": float64(sense), "limit": float64(limit)})
		},
		act: func(k uint32) string { return add("Act", map[string]any{"k": float64(k)}) },
	}).build(w.Depth())
	kinds := b3.NewRegisterStructMaps()
	kinds.Register("Priority", &composites.Priority{})
	kinds.Register("Sequence", &composites.Sequence{})
	kinds.Register("Below", &b3Below{})
	kinds.Register("Act", &b3Act{})
	tree := core.NewBeTree()
	tree.Load(&config.BTTreeCfg{Root: root, Nodes: nodes}, kinds, nil)

	var boards []*core.Blackboard
	current := &agent{}
	tickAll := w.OneByOne(func(senses *workload.Senses, out *workload.Out, handle *workload.Handle) {
		current.senses, current.out = senses, out
		tree.Tick(current, boards[handle.Slot])
	})
	return workload.Engine{
		Start: func(agent, _ int) {
			w.Handle(agent).Slot = uint32(len(boards))
			boards = append(boards, core.NewBlackboard())
		},
		Update: func() error { tickAll(); return nil },
	}, nil
}

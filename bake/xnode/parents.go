package xnode

import (
	"math"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// knownParent translates a parent whose class has a kind. It returns nil if the
// node's children or fields do not fit that kind.
func (g *graph) knownParent(n *node, kind string, children []*bake.Node) *bake.Node {
	if native := kinds.Find(strings.TrimPrefix(kind, "plain_")); native != nil && native.Shape == kinds.List {
		return g.composite(n, kind, children)
	}
	if len(children) != 1 {
		return nil
	}
	child := children[0]
	switch kind {
	case kindRoot:
		return child
	case "invert", "force_success", "force_failure", "until_fail":
		return authored.Node(kind, nil, child)
	case "cooldown", "timeout", "delay":
		if d, ok := g.soleDuration(n); ok {
			return authored.Node(kind, d, child)
		}
	case kindRepeater:
		return g.repeater(n, child)
	case kindReplacer:
		return replacer(n, child)
	case kindInterrupt:
		if id, ok := n.take("id").(string); ok {
			g.note("an Interrupt runs when the agent gets the signal named by its id; the tree then starts anew")
			return authored.Node("sequence", nil, authored.Node("signal", bake.Text(id)), authored.Node("force_success", nil, child))
		}
	}
	return nil
}

func (g *graph) composite(n *node, kind string, children []*bake.Node) *bake.Node {
	kind, plain := strings.CutPrefix(kind, "plain_")
	if len(children) == 0 {
		result := "failure"
		if strings.HasSuffix(kind, "sequence") || kind == "parallel" {
			result = "success"
		}
		g.warn(n, "%q has no children, so it gives %s", n.name, result)
		return authored.Always(result)
	}
	if strings.HasSuffix(kind, "sequence") && n.take("haltOnFailure") == "0" {
		for i, child := range children {
			children[i] = authored.Node("force_success", nil, child)
		}
	}
	switch {
	case plain && g.mapping.composites != "":
	case plain && g.reactive:
		g.note("assumed reactive composites, which start from their first child in every tick, since the nodes have randomWeight")
	case plain:
		g.note("assumed composites that resume at their running child, since no node has randomWeight")
	case kind == "parallel":
		g.note("assumed that a parallel node succeeds when all its children have, and fails when any does")
		return authored.Node(kind, nil, children...).Set("fail", "any")
	case strings.HasPrefix(kind, "random"):
		g.weigh(n, children)
	}
	if plain && g.reactive {
		kind = "reactive_" + kind
	}
	return authored.Node(kind, nil, children...)
}

func (g *graph) weigh(n *node, children []*bake.Node) {
	edges := n.below[childrenRole]
	if !slices.ContainsFunc(edges, func(e edge) bool { weight, given := g.weights[e.to]; return !given || weight != 0 }) {
		g.warn(n, "every child of %q has the weight 0, so they are drawn alike", n.name)
		return
	}
	for i, e := range edges {
		if weight, given := g.weights[e.to]; given {
			// The child may have other parents.
			weighted := *children[i]
			weighted.Settings = slices.Clone(weighted.Settings)
			children[i] = weighted.Set("weight", weight)
		}
	}
}

// repeater runs its child again whatever that gave, and ends with its last result.
func (g *graph) repeater(n *node, child *bake.Node) *bake.Node {
	more := -1.0
	if len(n.fields) > 0 {
		f := n.fields[0]
		count, ok := number(f.value)
		switch {
		case !ok || len(n.fields) > 1:
			return nil
		case f.name == "repeat":
			more = count
		case count != 0 && isNamed(f.name, "count", "times", "repeatCount", "repetitions", "iterations"):
			g.note("assumed that %q of %s counts all runs of the child, failed ones too", f.name, n.typeName())
			more = count - 1
		default:
			return nil
		}
		n.fields = nil
	}
	switch again := authored.Node("force_success", nil, child); {
	case more < 0:
		return authored.Node("repeat", "forever", again)
	case more >= 1:
		return authored.Node("sequence", nil, authored.Node("repeat", int(min(more, math.MaxInt32)), again), child)
	}
	return authored.Node("sequence", nil, child)
}

// replacer maps its child's results, numbered 0 for success, 1 for failure and 2 for running.
func replacer(n *node, child *bake.Node) *bake.Node {
	results := []byte("SFR")
	names := []string{"FromSuccess", "FromFailure", "FromRunning"}
	for _, f := range n.fields {
		if from, to := slices.Index(names, f.name), slices.Index([]any{"0", "1", "2"}, f.value); from >= 0 && to >= 0 {
			results[from] = "SFR"[to]
		} else if from >= 0 {
			return nil
		}
	}
	finals := string(results[:2])
	if results[2] != 'R' && strings.Contains(finals, "R") {
		return nil
	}
	for _, name := range names {
		n.take(name)
	}
	forever := func(kind string, child *bake.Node) *bake.Node { return authored.Node(kind, "forever", child) }
	out := map[string]*bake.Node{
		"SF": authored.Node("sequence", nil, child),
		"FS": authored.Node("invert", nil, child),
		"SS": authored.Node("force_success", nil, child),
		"FF": authored.Node("force_failure", nil, child),
		"RS": authored.Node("until_fail", nil, child),
		"RF": forever("repeat", child),
		"SR": forever("retry", child),
		"FR": authored.Node("invert", nil, forever("retry", child)),
		"RR": forever("repeat", authored.Node("force_success", nil, child)),
	}[finals]
	if results[2] == 'R' {
		return out
	}
	// The second child decides only if the first is still running, and halts it.
	instead := authored.Always(map[byte]string{'S': "success", 'F': "failure"}[results[2]])
	return authored.Node("parallel", nil, out, instead).Set("succeed", "any").Set("fail", "any")
}

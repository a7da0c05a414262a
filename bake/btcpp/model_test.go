package btcpp_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/test/importtest"
)

// The translation of SKIPPED, guards and hooks is checked against a direct
// interpreter, which has the fourth status K. Every script concerns one entry x:
// a guard is "x == n", and a hook is "x := n".

type modelNode struct {
	tag      string
	children []*modelNode
	scripts  map[string]int

	running           bool
	position, skipped int
	// done is RunOnce's memory, and Precondition's.
	done bool
}

type model struct {
	random  *rand.Rand
	letters script.Script
	trees   []string
	x, tick int
	events  []string
}

const modelTicks = 12

var (
	modelTags = map[string]int{
		"Sequence": 2, "Fallback": 2, "ReactiveSequence": 2, "ReactiveFallback": 2, "Switch2": 3,
		"Inverter": 1, "ForceSuccess": 1, "ForceFailure": 1, "KeepRunningUntilFailure": 1,
		"Repeat": 1, "RetryUntilSuccessful": 1, "RunOnce": 1, "Precondition": 1, "SubTree": 1,
	}
	modelPorts = map[string]string{
		"Repeat": ` num_cycles="2"`, "RetryUntilSuccessful": ` num_attempts="2"`,
		"Switch2": ` variable="{x}" case_1="0" case_2="1"`, "Precondition": ` if="x == 1" else="SKIPPED"`,
	}
)

func (m *model) grow(depth int) (n *modelNode, xml string) {
	n = &modelNode{scripts: map[string]int{}}
	attributes := ""
	for _, name := range []string{"_skipIf", "_skipIf", "_while", "_failureIf", "_successIf", "_onSuccess", "_onFailure", "_onHalted", "_post"} {
		if _, has := n.scripts[name]; !has && m.random.IntN(6) == 0 {
			n.scripts[name] = m.random.IntN(3)
			op := ":="
			if name == "_while" || strings.HasSuffix(name, "If") {
				op = "=="
			}
			attributes += fmt.Sprintf(` %s="x %s %d"`, name, op, n.scripts[name])
		}
	}
	if depth == 0 || m.random.IntN(6) == 0 {
		n.tag = fmt.Sprint("A", len(m.letters))
		for range modelTicks {
			m.letters[n.tag] += string("SFR"[m.random.IntN(3)])
		}
		return n, "<" + n.tag + attributes + "/>"
	}
	n.tag = slices.Sorted(maps.Keys(modelTags))[m.random.IntN(len(modelTags))]
	for range modelTags[n.tag] {
		child, text := m.grow(depth - 1)
		n.children, xml = append(n.children, child), xml+text
	}
	if n.tag == "SubTree" {
		id := fmt.Sprint("T", len(m.trees))
		m.trees = append(m.trees, tree(id, xml))
		return n, fmt.Sprintf(`<SubTree ID=%q _autoremap="true"%s/>`, id, attributes)
	}
	return n, "<" + n.tag + modelPorts[n.tag] + attributes + ">" + xml + "</" + n.tag + ">"
}

func (m *model) hook(n *modelNode, name string) {
	if value, has := n.scripts[name]; has {
		m.x = value
	}
}

func (m *model) reset(n *modelNode) {
	for _, child := range n.children {
		m.halt(child)
	}
	n.running, n.position, n.skipped = false, 0, 0
}

func (m *model) halt(n *modelNode) {
	if !n.running {
		return
	}
	if m.reset(n); n.children == nil {
		m.events = append(m.events, n.tag+":halt")
	}
	m.hook(n, "_onHalted")
}

func (m *model) run(n *modelNode) (status byte) {
	holds := func(name string) bool { value, has := n.scripts[name]; return has && m.x == value && !n.running }
	value, hasWhile := n.scripts["_while"]
	switch {
	case holds("_failureIf"):
		status = 'F'
	case holds("_successIf"):
		status = 'S'
	case holds("_skipIf") || hasWhile && m.x != value:
		m.halt(n)
		status = 'K'
	default:
		status = m.step(n)
	}
	if n.running = true; status != 'R' {
		m.reset(n)
	}
	if name, finished := map[byte]string{'S': "_onSuccess", 'F': "_onFailure"}[status]; finished {
		m.hook(n, name)
		m.hook(n, "_post")
	}
	return status
}

func (m *model) step(n *modelNode) byte {
	mapped := func(to string) byte { return to[strings.IndexByte("SFRK", m.run(n.children[0]))] }
	switch n.tag {
	case "Sequence", "ReactiveSequence":
		return m.composite(n, 'S')
	case "Fallback", "ReactiveFallback":
		return m.composite(n, 'F')
	case "Repeat":
		return m.loop(n, 'S')
	case "RetryUntilSuccessful":
		return m.loop(n, 'F')
	case "Inverter":
		return mapped("FSRK")
	case "ForceSuccess":
		return mapped("SSRK")
	case "ForceFailure":
		return mapped("FFRK")
	case "KeepRunningUntilFailure":
		return mapped("RFRR")
	case "SubTree":
		return mapped("SFRK")
	case "Switch2":
		chosen := n.children[m.x]
		if previous := n.children[n.position]; previous != chosen {
			defer func(x int) { n.position = x }(m.x)
			m.halt(previous)
		}
		return m.run(chosen)
	case "RunOnce":
		if n.done {
			return 'K'
		}
		status := mapped("SFRK")
		n.done = status == 'S' || status == 'F'
		return status
	case "Precondition":
		if !n.done && m.x != 1 {
			return 'K'
		}
		status := mapped("SFRK")
		n.done = status == 'R'
		return status
	}
	letter := m.letters[n.tag][m.tick]
	m.events = append(m.events, fmt.Sprintf("%s:%s:%c", n.tag, map[bool]string{false: "start", true: "run"}[n.running], letter))
	return letter
}

func (m *model) composite(n *modelNode, goesOn byte) byte {
	if strings.HasPrefix(n.tag, "Reactive") {
		n.position, n.skipped = 0, 0
	}
	for ; n.position < len(n.children); n.position++ {
		switch status := m.run(n.children[n.position]); status {
		case 'K':
			n.skipped++
		case goesOn:
		default:
			for _, later := range n.children[n.position+1:] {
				m.halt(later)
			}
			return status
		}
	}
	if n.skipped == len(n.children) {
		return 'K'
	}
	return goesOn
}

func (m *model) loop(n *modelNode, goesOn byte) byte {
	for n.position < 2 {
		fresh := !n.children[0].running
		if status := m.run(n.children[0]); status != goesOn {
			return status
		}
		if n.position++; fresh && n.position < 2 {
			return 'R'
		}
	}
	return goesOn
}

func TestSkipsAgreeWithTheModel(t *testing.T) {
	for seed := range uint64(300) {
		m := &model{random: rand.New(rand.NewPCG(seed, 0)), letters: script.Script{}}
		// The first child changes x now and then, and never runs or stops the second.
		driver := &modelNode{tag: "D", scripts: map[string]int{"_onSuccess": 1, "_onFailure": 2}}
		for range modelTicks {
			m.letters["D"] += string("SF"[m.random.IntN(2)])
		}
		grown, xml := m.grow(1 + int(seed%4))
		root := &modelNode{tag: "ReactiveSequence", children: []*modelNode{{tag: "ForceSuccess", children: []*modelNode{driver}}, grown}}
		text := document(4, `<ReactiveSequence><ForceSuccess><D _onSuccess="x := 1" _onFailure="x := 2"/></ForceSuccess>`+xml+`</ReactiveSequence>`, m.trees...)

		var want []string
		for m.tick = range modelTicks {
			m.events = nil
			status := string(m.run(root))
			want = append(want, strings.Join(append([]string{status}, m.events...), " "))
		}
		r := read(text)
		require.NoError(t, r.Problems.Err(), text)
		require.Equal(t, want, importtest.Play(t, r.Store.Named("Main"), m.letters), "seed %d\n%s", seed, text)
	}
}

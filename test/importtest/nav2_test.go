package importtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
)

var statusOf = map[byte]bt.Status{'S': bt.Success, 'F': bt.Failure, 'R': bt.Running}

// play runs a file with actions that give a letter for each tick, and returns a line for each.
func play(g *game, text string, letters map[string]string) (lines []string) {
	tick, ticks := 0, 0
	for name, script := range letters {
		ticks = len(script)
		g.leaves.Action(name, func(bt.Agent) bt.Status {
			g.log = append(g.log, name+"="+script[tick:tick+1])
			return statusOf[script[tick]]
		}, bt.OnEnd(func(_ bt.Agent, why bt.Outcome) {
			if why == bt.Halted {
				g.log = append(g.log, "halt:"+name)
			}
		}))
	}
	g.leaves.Nav2Parents()
	g.start(text)
	for ; tick < ticks; tick++ {
		events := g.tick()
		lines = append(lines, strings.TrimSpace(strings.ToUpper(g.status().String()[:1])+" "+events))
	}
	return lines
}

func TestNav2Parents(t *testing.T) {
	type letters = map[string]string
	const gated = `<ReactiveSequence><ForceSuccess><Go _onSuccess="goal := 'a'" _onFailure="goal := 'b'"/></ForceSuccess>%s</ReactiveSequence>`
	for _, c := range []struct {
		body    string
		letters letters
		want    string
	}{
		{`<PipelineSequence><Plan/><Follow/></PipelineSequence>`, letters{"Plan": "SRRS", "Follow": "RRRS"},
			"R Plan=S Follow=R | R Plan=R Follow=R | R Plan=R Follow=R | S Plan=S Follow=S"},
		{`<PipelineSequence><RateController hz="4"><Plan/></RateController><Follow/></PipelineSequence>`, letters{"Plan": "SSSRSSS", "Follow": "RRRRRSR"},
			"R Plan=S Follow=R | R Follow=R | R Follow=R | R Plan=R Follow=R | R Plan=S Follow=R | S Follow=S | R Plan=S Follow=R"},
		{`<RecoveryNode number_of_retries="1"><Try/><Mend/></RecoveryNode>`, letters{"Try": "FFFS", "Mend": "RSFS"},
			"R Try=F Mend=R | F Mend=S Try=F | F Try=F Mend=F | S Try=S"},
		{`<RoundRobin><A/><B/></RoundRobin>`, letters{"A": "SSS", "B": "SSS"}, "S A=S | F B=S | S A=S"},
		{`<RoundRobin wrap_around="true"><A/><B/></RoundRobin>`, letters{"A": "SSFS", "B": "SFFS"}, "S A=S | S B=F A=S | F B=F A=F | S A=S"},
		{`<ReactiveSequence><Go/><PersistentSequence current_child_idx="{i}"><A/><B/></PersistentSequence></ReactiveSequence>`,
			letters{"Go": "SFSS", "A": "SSSS", "B": "RRSS"}, "R Go=S A=S B=R | F Go=F halt:B | S Go=S B=S | S Go=S A=S B=S"},
		{fmt.Sprintf(gated, `<PipelineSequence><GoalUpdatedController><Plan/></GoalUpdatedController><Follow/></PipelineSequence>`),
			letters{"Go": "SSFF", "Plan": "SSSS", "Follow": "RRRR"},
			"R Go=S Plan=S Follow=R | R Go=S Follow=R | R Go=F Plan=S Follow=R | R Go=F Follow=R"},
	} {
		assert.Equal(t, c.want, strings.Join(play(newGame(t), sequenceFile(4, c.body), c.letters), " | "), c.body)
	}
}

func TestAConcurrentParentKeepsSeveralChildrenRunning(t *testing.T) {
	g := newGame(t)
	// The game's parent takes the place of the supplied one.
	g.leaves.Parent("PipelineSequence", func(_ bt.Agent, c bt.Children) bt.Status {
		c.Tick(0)
		return c.Tick(1)
	}, bt.Concurrent())
	lines := play(g, sequenceFile(4, `<PipelineSequence><A/><B/></PipelineSequence>`), map[string]string{"A": "RRR", "B": "RRS"})
	assert.Equal(t, []string{"R A=R B=R", "R A=R B=R", "S A=R B=S halt:A"}, lines)

	g = newGame(t)
	g.leaves.Action("A", func(bt.Agent) bt.Status { return bt.Success }, bt.Concurrent())
	assert.ErrorContains(t, g.add(Main(t, Files{"t": sequenceFile(4, "<A/>")}.Load("t"))), "only a parent")
}

// modelNode is a node as BehaviorTree.CPP keeps it: its result stays until its parent resets it.
type modelNode struct {
	tag      string
	children []*modelNode
	status   byte
	at, n    int
}

type nav2Model struct {
	random  *rand.Rand
	letters map[string]string
	tick    int
	events  []string
}

const modelTicks = 20

var modelParents = []struct {
	tag, ports string
	children   int
}{
	{"PipelineSequence", "", 2}, {"PipelineSequence", "", 3}, {"NonblockingSequence", "", 2}, {"Sequence", "", 2},
	{"RecoveryNode", ` number_of_retries="2"`, 2}, {"RoundRobin", ` wrap_around="true"`, 3},
	{"RateController", ` hz="4"`, 1}, {"RateController", ` hz="4"`, 1}, {"SingleTrigger", "", 1},
	{"Parallel", ` success_threshold="2" failure_threshold="2"`, 4},
}

func (m *nav2Model) grow(depth int) (n *modelNode, text string) {
	if depth == 0 || m.random.IntN(5) == 0 {
		n = &modelNode{tag: fmt.Sprint("A", len(m.letters))}
		for range modelTicks {
			m.letters[n.tag] += string("SSSRRRF"[m.random.IntN(7)])
		}
		return n, "<" + n.tag + "/>"
	}
	kind := modelParents[m.random.IntN(len(modelParents))]
	n = &modelNode{tag: kind.tag}
	for range kind.children {
		child, inner := m.grow(depth - 1)
		n.children, text = append(n.children, child), text+inner
	}
	return n, "<" + n.tag + kind.ports + ">" + text + "</" + n.tag + ">"
}

func (m *nav2Model) reset(nodes ...*modelNode) {
	for _, n := range nodes {
		if n.status == 'R' && n.children == nil {
			m.events = append(m.events, "halt:"+n.tag)
		} else if n.status == 'R' {
			m.end(n, 0)
		}
		n.status = 0
	}
}

func (m *nav2Model) end(n *modelNode, result byte) byte {
	m.reset(n.children...)
	n.at, n.n = 0, 0
	return result
}

func (m *nav2Model) run(n *modelNode) byte {
	n.status = m.step(n)
	return n.status
}

func (m *nav2Model) step(n *modelNode) byte {
	switch n.tag {
	case "Sequence":
		for ; n.at < len(n.children); n.at++ {
			if status := m.run(n.children[n.at]); status == 'R' {
				return status
			} else if status == 'F' {
				return m.end(n, status)
			}
		}
		return m.end(n, 'S')
	case "PipelineSequence", "NonblockingSequence":
		return m.overlapping(n)
	case "Parallel":
		return m.parallel(n)
	case "RecoveryNode":
		return m.recovery(n)
	case "RoundRobin":
		for range n.children {
			status := m.run(n.children[n.at])
			if status == 'R' {
				return status
			}
			if n.at = (n.at + 1) % len(n.children); status == 'S' {
				m.reset(n.children...)
				n.n = 0
				return status
			}
			if n.n++; n.n == len(n.children) {
				break
			}
		}
		return m.end(n, 'F')
	case "RateController", "SingleTrigger":
		return m.decorator(n)
	}
	letter := m.letters[n.tag][m.tick]
	m.events = append(m.events, n.tag+"="+string(letter))
	return letter
}

func (m *nav2Model) overlapping(n *modelNode) byte {
	waits := false
	for i, child := range n.children {
		switch status := m.run(child); {
		case status == 'F':
			return m.end(n, status)
		case status == 'R' && n.tag == "NonblockingSequence":
			waits = true
		case status == 'R' && i >= n.at:
			n.at = i
			return status
		}
	}
	if waits {
		return 'R'
	}
	return m.end(n, 'S')
}

// parallel is that of format 3.
func (m *nav2Model) parallel(n *modelNode) byte {
	counts := map[byte]int{}
	for _, child := range n.children {
		if child.status == 0 || child.status == 'R' {
			m.run(child)
		}
		if counts[child.status]++; child.status != 'R' && counts[child.status] == 2 {
			return m.end(n, child.status)
		}
	}
	return 'R'
}

func (m *nav2Model) recovery(n *modelNode) byte {
	for {
		child := n.children[n.at]
		switch status := m.run(child); {
		case status == 'R':
			return status
		case n.at == 0 && (status == 'S' || n.n == 2), n.at == 1 && status == 'F':
			return m.end(n, status)
		}
		m.reset(child)
		n.at, n.n = 1-n.at, n.n+n.at
	}
}

func (m *nav2Model) decorator(n *modelNode) byte {
	child, first := n.children[0], n.status == 0
	if first {
		n.at = m.tick
	}
	switch {
	case first || child.status == 'R':
	case n.tag == "SingleTrigger":
		return 'F'
	case m.tick-n.at < 3: // 250 ms
		return 'R'
	}
	status := m.run(child)
	if status != 'R' {
		m.reset(child)
	}
	if status == 'S' {
		n.at = m.tick
	}
	return status
}

func TestNav2ParentsAgreeWithTheModel(t *testing.T) {
	for seed := range uint64(300) {
		m := &nav2Model{random: rand.New(rand.NewPCG(seed, 0)), letters: map[string]string{}}
		root, body := m.grow(1 + int(seed%3))
		var want []string
		for m.tick = range modelTicks {
			m.events = nil
			status := m.run(root)
			if status != 'R' {
				m.reset(root)
			}
			want = append(want, strings.Join(append([]string{string(status)}, m.events...), " "))
		}
		require.Equal(t, want, play(newGame(t), sequenceFile(3, body), m.letters), "seed %d: %s", seed, body)
	}
}

func TestNav2ParentsDoNotAllocate(t *testing.T) {
	g, calls := newGame(t), 0
	g.leaves.Action("A", func(bt.Agent) bt.Status { calls++; return statusOf["SRSF"[calls%4]] })
	g.leaves.Nav2Parents()
	g.start(sequenceFile(4, scripted("goal := 'a'")+`<RecoveryNode><PipelineSequence><RateController><A/></RateController>
		<GoalUpdatedController><A/></GoalUpdatedController><NonblockingSequence><SingleTrigger><A/></SingleTrigger></NonblockingSequence></PipelineSequence>
		<RoundRobin><PersistentSequence current_child_idx="{i}"><A/></PersistentSequence><A/></RoundRobin></RecoveryNode>`))
	assert.Zero(t, testing.AllocsPerRun(50, func() {
		if err := g.ai.Update(time.Second); err != nil {
			t.Error(err)
		}
	}))
	assert.Greater(t, calls, 50)
}

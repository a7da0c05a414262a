package faults

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
)

// These tests count bytes, and so run alone. Times are in the benchmarks.

func allocatedBy(fn func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// village has agents that are in a call.
func village(tb testing.TB, agents int) *game {
	g := newGame(tb, way{shape: "called"})
	g.crowd(agents, g.add("villager", "", "{selector: [{semaphore: bench, do: {wait: 1h}}, {wait: 1h}]}"))
	g.run(1)
	return g
}

// quests returns trees that each have a signal, a key, a permit and a shared variable of their own.
func quests(g *game, n int) []*blob.Tree {
	var sources []string
	for i := range n {
		sources = append(sources, fmt.Sprintf(`{name: q%d, vars: {v%[1]d: {default: 0, scope: shared}},
			root: {cooldown: 1s, key: k%[1]d, do: {semaphore: p%[1]d, do: {sequence: [{wait_for: s%[1]d}, {run: '"villager"'}]}}}}`, i))
	}
	return g.bake(sources...).Trees()
}

func (g *game) addEach(trees []*blob.Tree, release bool) {
	for _, baked := range trees {
		tree, err := g.ai.Add(baked)
		if g.ok(err); release {
			g.ok(g.ai.Release(tree))
		}
	}
}

func TestAddingATreeCostsTheSameHoweverManyThereAre(t *testing.T) {
	cost := func(trees, agents int) uint64 {
		g := village(t, agents)
		all := quests(g, trees)
		return allocatedBy(func() { g.addEach(all, false) }) / uint64(trees)
	}
	if few, many := cost(30, 10), cost(600, 2000); many > few*5/4 {
		t.Errorf("a tree takes %d bytes among 600, but %d among 30", many, few)
	}
}

func TestReleasedTreesLeaveNothingInAgents(t *testing.T) {
	growth := func(agents int) int {
		g := village(t, agents)
		before := len(g.save())
		g.addEach(quests(g, 50), true)
		return len(g.save()) - before
	}
	if one, many := growth(1), growth(100); many != one {
		t.Errorf("a save grows by %d bytes with 100 agents, but by %d with one", many, one)
	}
}

func TestASystemDoesNotPayForTheSymbolsOfTheProcess(t *testing.T) {
	cost := func(signal string) uint64 {
		return allocatedBy(func() { village(t, 1).one("", "{wait_for: "+signal+"}") })
	}
	cost("first")
	before := cost("early")
	for i := range 100_000 {
		bt.Intern(fmt.Sprint("player", i))
	}
	if after := cost("late"); after > before*5/4 {
		t.Errorf("a system takes %d bytes after 100,000 symbols, but took %d before", after, before)
	}
}

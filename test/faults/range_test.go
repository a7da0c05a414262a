package faults

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

func TestALimitCountsWhatItIsToldTo(t *testing.T) {
	// The child is halted, fails, and then always succeeds.
	const child = "{sequence: [{action: Do}, {set: {try: $try + 1}}, {switch: $try, cases: [{case: 1, wait: 1h}, {case: 2, always: failure}, {always: success}]}]}"
	for count, runs := range map[string]int{"starts": 2, "finishes": 3, "successes": 4} {
		t.Run(count, func(t *testing.T) {
			everyWay(t, func(g *game) {
				for _, key := range []string{"", "key: adds, "} {
					g.one("try: 0", "{timeout: 100ms, do: {limit: 2, "+key+"count: "+count+", do: "+child+"}}")
				}
				g.run(8)
				g.want("runs", g.count("do"), 2*runs)
			})
		})
	}
}

// gaps returns the numbers of frames that lie between two of an agent's deeds, for any agent.
func gaps(g *game, all []ecs.Entity) []int {
	seen := map[int]bool{}
	for _, e := range all {
		frames := g.frames(e, "do")
		for i := 1; i < len(frames); i++ {
			seen[frames[i]-frames[i-1]] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func TestBothEndsOfARangeCount(t *testing.T) {
	// A tree that finishes starts anew in the next frame, so these rest a frame longer than they say.
	const short, long = "[50ms, 300ms]", "[150ms, 400ms]"
	for name, root := range map[string]string{
		"timeout":        "{sequence: [{action: Do}, {timeout: " + short + ", do: {wait: 1h}}]}",
		"timer":          "{sequence: [{action: Do}, {timer: " + short + ", do: {always: success}}]}",
		"delay":          "{delay: " + short + ", do: {action: Do}}",
		"cooldown":       "{cooldown: " + long + ", do: {action: Do}}",
		"keyed cooldown": "{cooldown: " + long + ", key: rest, from: start, do: {action: Do}}",
		"in a new call":  `{run: '"shout"'}`,
		"service":        "{service: {action: Do}, every: " + long + ", do: {wait: 1h}}",
		"guard":          "{guard: {condition: Test}, every: " + long + ", do: {wait: 1h}}",
		"repeat":         "{sequence: [{action: Do}, {repeat: [2, 4], do: {always: success}}]}",
		"retry":          "{sequence: [{action: Do}, {retry: [Mob.HP + 2, Mob.HP + 4], do: {always: failure}}]}",
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				g.leaves.Condition("Test", func(a bt.Agent) bool { g.note(a, "do"); return true })
				g.addAsIs("{name: shout, root: {cooldown: " + long + ", key: rest, do: {action: Do}}}")
				all := g.crowd(8, g.add("mob", "", root))
				g.run(18)
				g.want("gaps", gaps(g, all), []int{2, 3, 4})
			})
		})
	}
}

func TestACooldownsDrawGoesWithItsKey(t *testing.T) {
	everyWay(t, func(g *game) {
		const shout = "{cooldown: [150ms, 400ms], key: rest, do: {action: Do}}"
		g.add("a", "", shout)
		g.add("b", "", shout)
		all := g.crowd(8, g.ai.Tree("a"))
		for frame := range 18 {
			for _, e := range all {
				g.ok(g.ai.SetTree(e, g.ai.Tree([]string{"a", "b"}[frame%2])))
			}
			g.run(1)
		}
		g.want("gaps", gaps(g, all), []int{2, 3, 4})
	})
}

func TestACooldownHoldsADrawWithinItsOwnRange(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		const root = "{selector: [{cooldown: LONG, key: rest, do: {action: Do, with: {n: 1}}}, {cooldown: [250ms, 300ms], key: rest, do: {action: Do}}]}"
		keyed := g.one("", strings.Replace(root, "LONG", "[1h, 2h]", 1))
		patched := g.spawn(g.add("mob", "", "{cooldown: [1h, 2h], do: {action: Do}}"))
		g.run(1)
		g.patch(g.define("mob", "", "{cooldown: [250ms, 300ms], do: {action: Do}}"))
		g.run(3)
		g.want("another node with the key is ready in", g.frames(keyed, "do"), []int{4})
		g.want("a patched node is ready in", g.frames(patched, "do"), []int{1, 4})
	})
}

package systems_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/systems"
)

// In these patterns @ stands for a node, ~ for a duration and ? for a test.
var (
	realmTests = []string{
		"{condition: Test}", "{signal: horn}", "{in_state: idle}", "{invert: {signal: bell}}",
		"{check: not $alarm}", "{check: $count > 1 or $flag}", "{check: $prey.Diary.Open > 0}",
	}
	realmDurations = []string{"0s", "200ms", "450ms", "1s", "$pause", "40s"}
	realmLeaves    = []string{
		"?", "{action: Act}", "{action: Act, with: {mood: $mood, rage: $rage, pause: $pause, aim: $aim, tide: $tide}}",
		"{action: Toil}", "{action: Poke}", "{action: March, with: {to: $home, who: $prey}}",
		"{always: running}", "{always: failure}", "{wait: ~}", "{wait: [100ms, 1s]}", "{wait_for: bell}", "{subtree: errand}",
		`{set: {flag: not $flag, count: ($count + 1) % 4, mood: '$flag ? "wild" : "calm"', tide: $tide + 1}}`,
		`{set: {rage: $rage - 0.25, pause: $pause + 10ms, home: "[1, $rage]", aim: "[1, 2, $count]", prey: self()}}`,
		"{sequence: [{cooldown: ~, key: maul, do: {action: Act}}, {chance: 0.2, do: {reset: maul}}]}",
		"{request_state: attack}", "{request_state: idle, force: true}", "{wait_state: attack}", "{wait_state: windup}",
	}
	realmParents = []string{
		"{sequence: [@, @, @]}", "{selector: [@, @]}", "{reactive_sequence: [?, @]}", "{reactive_sequence: [@, @]}",
		"{reactive_selector: [{guard: ?, do: @}, @]}", "{reactive_selector: [{guard: ?, every: ~, force: true, do: @}, @, @]}",
		"{parallel: [@, @]}", "{parallel: [@, @, @], succeed: 2}", "{parallel: [@, @], succeed: any}",
		"{random: [@, @]}", "{random_sequence: [@, @, @]}", "{random_selector: [@, @, @]}",
		"{utility: [{score: Rate, invert: @}, {score: $rage, sequence: [@]}], margin: 0.3}",
		"{custom: Rotate, children: [@, @]}", "{force_success: @}", "{force_failure: @}", "{until_fail: @}",
		"{uninterruptible: true, do: @}", "{repeat: 3, do: @}", "{repeat: 2, same_tick: true, do: @}",
		"{retry: $count, do: @}", "{retry: forever, do: @}", "{timeout: ~, do: @}", "{timer: ~, do: @}", "{delay: ~, do: @}",
		"{cooldown: ~, do: @}", "{cooldown: ~, from: start, key: maul, do: @}", "{limit: 4, do: @}", "{limit: 6, key: howl, do: @}",
		"{chance: 0.7, do: @}", "{semaphore: gate, max: 2, do: @}", "{semaphore: biters, per: $prey, max: 3, do: @}",
		"{semaphore: moods, per: $mood, max: $count, do: @}", "{semaphore: hands, scope: agent, do: @}", "{finally: @, do: @}",
	}
)

func expandPattern(dice *rand.Rand, pattern string, depth int) string {
	var out strings.Builder
	for i, c := range pattern {
		var options []string
		switch {
		case c == '~':
			options = realmDurations
		case c == '?' && !strings.HasPrefix(pattern[i:], "? \""):
			options = realmTests
		case c == '@' && depth > 0 && dice.IntN(6) > 0:
			options = realmParents
		case c == '@':
			options = realmLeaves
		default:
			out.WriteRune(c)
			continue
		}
		out.WriteString(expandPattern(dice, options[dice.IntN(len(options))], depth-1))
	}
	return out.String()
}

// drawRealm draws three trees, with the variables and the machine of the golden file.
func drawRealm(t *rapid.T, golden string) *blob.Store {
	dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "trees"), 0))
	vars := golden[strings.Index(golden, "vars:"):strings.Index(golden, "root:")]
	source := golden[strings.Index(golden, "machine:"):] +
		"---\nname: errand\nvars: {count: 1, prey: {type: entity}}\nroot: {sequence: [{set: {count: $count + 1}}, {action: Act}]}\n"
	for _, name := range []string{"a", "b", "c"} {
		source += fmt.Sprintf("---\nname: %s\n%sroot: %s\n", name, vars, expandPattern(dice, "@", rapid.IntRange(1, 5).Draw(t, "depth")))
	}
	t.Log(source)
	return bakeRealm(t, source)
}

// crewOf returns the option for that many workers, or for none the plain loop.
func crewOf(workers int) systems.Option {
	if workers == 0 {
		return systems.InOrder()
	}
	return systems.Workers(workers)
}

// checkRealms runs a property on a fixed seed, unless -rapid.seed gives another.
func checkRealms(t *testing.T, property func(*rapid.T)) {
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == "rapid.seed" })
	if !given {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, property)
}

func TestAnInterruptedRunEqualsAnUnbrokenOne(t *testing.T) {
	const agents, frames = 16, 60
	golden := string(readGoldenFile(t, "saved.bt.yaml"))
	checkRealms(t, func(t *rapid.T) {
		store, seed := drawRealm(t, golden), rapid.Uint64().Draw(t, "seed")
		cut, size := rapid.IntRange(0, frames-20).Draw(t, "cut"), systems.BlockSize(rapid.SampledFrom([]int{64, 5}).Draw(t, "block"))
		workers := rapid.IntRange(0, 1).Draw(t, "workers")

		unbroken := newRealm(t, systems.Seed(seed), size, crewOf(workers)).add(store, 0)
		unbroken.spawn(agents)
		want := unbroken.play(seed, 0, frames)[cut:]
		wantEnd := unbroken.save()
		goesOn := func(r *realm, how string) {
			for i, got := range r.play(seed, cut, frames) {
				requireSameViews(t, want[i], got, "%s, frame %d", how, cut+i)
			}
			require.Equal(t, wantEnd, r.save(), how)
			require.Equal(t, unbroken.usage(), r.usage(), how)
		}

		r := newRealm(t, systems.Seed(seed), size, crewOf(workers)).add(store, 0)
		r.spawn(agents)
		r.play(seed, 0, cut)
		var snapshot systems.Snapshot
		require.NoError(t, r.ai.Snapshot(&snapshot))
		dump, saved := r.dump(), r.save()
		goesOn(r, "after saving")
		for range 2 {
			require.NoError(t, r.rebuild(dump).ai.Rollback(&snapshot))
			goesOn(r, "after a rollback")
		}
		require.NoError(t, r.rebuild(dump).restore(saved))
		goesOn(r, "restored in place")

		fresh := newRealm(t, size, crewOf(2*workers)).add(store, rapid.IntRange(1, 3).Draw(t, "first tree")).rebuild(dump)
		defer fresh.ai.Close()
		require.NoError(t, fresh.restore(saved))
		require.Equal(t, saved, fresh.save())
		goesOn(fresh, "restored afresh")
	})
}

func requireSameViews(t require.TestingT, want, got []realmView, message ...any) {
	require.Len(t, got, len(want), message...)
	for i := range want {
		if want[i] != got[i] {
			require.Equal(t, want[i], got[i], message...)
		}
	}
}

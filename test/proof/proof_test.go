package proof

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// TestMain gives rapid a fixed seed and few checks, unless flags say otherwise.
// Under -short it runs a fifth of them.
func TestMain(m *testing.M) {
	flag.Parse()
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true"}
	flag.Visit(func(f *flag.Flag) { delete(defaults, f.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func drawTrial(t *rapid.T, s style) trial {
	trial := trial{
		seed:     rapid.Uint64().Draw(t, "seed"),
		agents:   rapid.SampledFrom([]int{70, 300, 40, 70, 600}).Draw(t, "agents"),
		frames:   30,
		thievish: s.thievish,
		rates:    rapid.Bool().Draw(t, "rates"),
		upheaval: rapid.Bool().Draw(t, "upheaval"),
		squads:   rapid.SampledFrom([]int{0, 5, 400}).Draw(t, "squads"),
		listener: rapid.Bool().Draw(t, "listener"),
	}
	if testing.Short() {
		trial.agents = min(trial.agents, 150)
	}
	s.jobs = max(s.jobs, rapid.SampledFrom([]int{0, 1, 3}).Draw(t, "jobs"))
	for i := range s.jobs {
		trial.jobs = append(trial.jobs, drawJob(t, i, s))
	}
	for i := range rapid.IntRange(1, 4).Draw(t, "trees") {
		trial.trees = append(trial.trees, drawTree(t, fmt.Sprint("tree", i), s))
	}
	return trial
}

// drawTree draws the whole tree as one value, which keeps its choices out of the log.
func drawTree(t *rapid.T, name string, s style) *blob.Tree {
	return rapid.Custom(func(t *rapid.T) grown { return grow(t, name, s, false) }).Draw(t, "tree").baked
}

// drawJob draws a tree for run nodes, which may run the jobs before it.
func drawJob(t *rapid.T, i int, s style) *blob.Tree {
	s.jobs = i
	return rapid.Custom(func(t *rapid.T) grown { return grow(t, jobName(i), s, true) }).Draw(t, "job").baked
}

func drawOptions(t *rapid.T) options {
	return options{
		workers:   rapid.SampledFrom([]int{1, 2, 8}).Draw(t, "workers"),
		blockSize: rapid.SampledFrom([]int{4096, 64, 7, 1, 333}).Draw(t, "block size"),
		shortList: rapid.SampledFrom([]int{0, 0, 1, 40, vm.MaxRows}).Draw(t, "short list"),
		inOrder:   rapid.Bool().Draw(t, "in order"),
		noSleep:   rapid.Bool().Draw(t, "no sleep"),
	}
}

// playBoth plays a trial on the system and the interpreter, and returns how
// often it found an agent asleep.
func playBoth(t require.TestingT, trial trial, o options) (sleeps int) {
	g := newGame(t, trial, o)
	g.twin = newTwin(g)
	g.play(func() {
		g.twin.compare()
		for _, a := range g.agents {
			if g.present(a) && g.inner(a).Flags&value.Asleep != 0 {
				sleeps++
			}
		}
	})
	return sleeps
}

func TestSystemEqualsInterpreter(t *testing.T) {
	var drawn []*blob.Tree
	rapid.Check(t, func(t *rapid.T) {
		trial := drawTrial(t, style{})
		playBoth(t, trial, drawOptions(t))
		drawn = append(drawn, trial.trees...)
	})
	if !testing.Short() {
		assertAllKinds(t, drawn)
	}
}

func assertAllKinds(t *testing.T, trees []*blob.Tree) {
	found := map[blob.Kind]bool{}
	for _, tree := range trees {
		for i := range tree.Len() {
			found[tree.Node(i).Type] = true
		}
	}
	for number := range 256 {
		if kind := blob.Kind(number); kinds.Of(kind) != nil {
			assert.True(t, found[kind], "no tree had a %s", kind)
		}
	}
}

func TestSleepChangesNoResult(t *testing.T) {
	sleeps, ticks := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		trial, o := drawTrial(t, style{sleepy: true}), drawOptions(t)
		trial.frames, trial.agents, o.noSleep = 80, min(trial.agents, 300), false
		sleeps, ticks = sleeps+playBoth(t, trial, o), ticks+trial.frames*trial.agents
	})
	assert.Greater(t, sleeps, ticks/10, "too few agents slept for this test to mean much")
}

func TestContestedPermits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trial, o := drawTrial(t, style{contested: true, sleepy: rapid.Bool().Draw(t, "sleepy")}), drawOptions(t)
		trial.agents = min(trial.agents, 300)
		playBoth(t, trial, o)
	})
}

func TestAPlainLoopSeesWhatEarlierAgentsDid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trial := drawTrial(t, style{thievish: true, contested: rapid.Bool().Draw(t, "contested"), sleepy: rapid.Bool().Draw(t, "sleepy")})
		trial.agents = min(trial.agents, 70)
		playBoth(t, trial, drawOptions(t))
	})
}

// sumUp hashes the frame: every event, status, shared variable and command.
func (g *game) sumUp() uint64 {
	sum := mix(mix(g.digest, uint64(g.tide.Get())), uint64(truth(g.alarm.Get()).Int))
	for _, a := range g.agents {
		for _, e := range a.events {
			sum = mix(mix(sum, uint64(e.leaf)<<16|uint64(e.what[0])<<8|uint64(e.what[1])), uint64(e.value))
		}
		if sum = mix(sum, uint64(a.entity.ID())); g.present(a) {
			sum = mix(sum, uint64(g.stateOf(a).Status()))
		}
	}
	return sum
}

// digests plays a trial, and sums up each frame.
func digests(t *rapid.T, trial trial, o options) (frames []uint64, g *game) {
	g = newGame(t, trial, o)
	g.play(func() { frames = append(frames, g.sumUp()) })
	return frames, g
}

// Every game also checks the promises of game.checkPromises. Here they are under
// the most strain.
func TestNoChoiceOfTheEngineChangesAContest(t *testing.T) {
	commands, timely, late, full := 0, 0, 0, map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		trial, o := drawTrial(t, style{contested: true, bossy: true, sleepy: rapid.Bool().Draw(t, "sleepy")}), drawOptions(t)
		trial.agents, trial.upheaval, o.workers, o.noSleep = min(trial.agents, 300), true, 1, true
		o.blockSize = min(o.blockSize, 64)
		want, g := digests(t, trial, o)
		commands, timely, late = commands+g.commands, timely+g.answers[true], late+g.answers[false]
		maps.Copy(full, g.ledger.full)
		for _, o.workers = range []int{2, 8} {
			o.noSleep = !o.noSleep
			other := drawOptions(t)
			o.blockSize, o.shortList = other.blockSize, other.shortList
			got, _ := digests(t, trial, o)
			require.Equal(t, want, got, "%+v", o)
		}
	})
	assert.NotZero(t, commands, "no command was applied")
	assert.NotZero(t, timely*late, "no answer came in time, or none too late")
	assert.True(t, len(full) == len(permitLimits) || testing.Short() && len(full) > 0, "only these were ever full: %v", full)
}

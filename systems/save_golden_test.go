package systems_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// Players have saves like these. If one of these tests fails, mend the code.

func readGoldenFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("..", "testdata", "golden", name))
	require.NoError(t, err)
	return data
}

// correctedFuture returns how a world went on in the release that saved it, with other lines
// for the entities that met one of that release's faults, or dealt with one that did. The faults:
// time passed during a pause or a stop, a low rate hid signals, a change of tree dropped keyed
// cooldowns and limits, and updates of a shared counter were lost.
func correctedFuture(t testing.TB, world string) string {
	future := string(readGoldenFile(t, world+".future"))
	for line := range strings.Lines(string(readGoldenFile(t, world+".corrections"))) {
		entity, _, _ := strings.Cut(line, ":")
		future = regexp.MustCompile(regexp.QuoteMeta(entity)+":.*\n").ReplaceAllLiteralString(future, line)
	}
	return future
}

func needEntityOne(t *testing.T) {
	if firstID != 1 {
		t.Skip("the golden file has entity 1, which this ECS reserves")
	}
}

// goldenRealm has the trees of the golden saves, and no entities.
func goldenRealm(t testing.TB) *realm {
	return newRealm(t, systems.BlockSize(64), systems.Workers(1)).add(bakeRealm(t, string(readGoldenFile(t, "saved.bt.yaml"))), 0)
}

func goldenDump(t testing.TB) (dump realmDump) {
	require.NoError(t, json.Unmarshal(readGoldenFile(t, "world.json"), &dump))
	return dump
}

func describeViews(views []realmView) string {
	var text strings.Builder
	for _, v := range views {
		fmt.Fprintf(&text, "entity %d.%d: digest %016x, node %d, %s, %s for %v\n",
			number(v.Entity), ecs.Generation(v.Entity), v.Diary.Digest, v.Node, v.Status, v.Pose, v.InPose)
	}
	return text.String()
}

// The golden world was saved after 40 frames of seed 1.
func playOnGoldenWorld(r *realm) string { return describeViews(r.play(1, 40, 100)[59]) }

func TestTheGoldenWorldGoesOnAsItDid(t *testing.T) {
	needEntityOne(t)
	r, saved := goldenRealm(t).rebuild(goldenDump(t)), readGoldenFile(t, "world.save")
	require.NoError(t, r.restore(saved))
	again := goldenRealm(t).rebuild(goldenDump(t))
	require.NoError(t, again.restore(r.save()))
	assert.Equal(t, r.save(), again.save())
	assert.Equal(t, correctedFuture(t, "world"), playOnGoldenWorld(r))
	assert.Equal(t, correctedFuture(t, "world"), playOnGoldenWorld(again), "saved anew in the present format")
}

func playOnGoldenAgent(t testing.TB, exported []byte) string {
	r := goldenRealm(t)
	r.run(3)
	prey, e := r.world.NewEntity(), r.spawn(1)[0]
	require.NoError(t, r.ai.Import(e, exported, systems.Remap(func(ecs.Entity) ecs.Entity { return prey })))
	r.run(60)
	return describeViews(r.view())
}

func TestTheGoldenAgentGoesOnAsItDid(t *testing.T) {
	assert.Equal(t, string(readGoldenFile(t, "agent.future")), playOnGoldenAgent(t, readGoldenFile(t, "agent.save")))
}

// drawsOfEveryKind lists what two agents draw, by hand and in each random node.
func drawsOfEveryKind(t testing.TB) string {
	r := newRealm(t, systems.Seed(42), systems.InOrder())
	var text strings.Builder
	label := bt.With(struct{ As string }{})
	r.leaves.Action("Log", func(a bt.Agent) bt.Status {
		fmt.Fprintf(&text, "%v entity %d: %s\n", a.Now(), a.Entity().ID(), label.Of(a).As)
		return bt.Success
	}, label)
	r.leaves.Action("Draw", func(a bt.Agent) bt.Status {
		fmt.Fprintf(&text, "%v entity %d: %d %v %d\n", a.Now(), a.Entity().ID(), a.Rand().Uint64(), a.Rand().Float64(), a.Rand().IntN(1000))
		return bt.Success
	})
	r.add(bakeRealm(t, `
root:
  sequence:
    - action: Draw
    - random: [&a {action: Log, with: {as: a}}, &b {action: Log, with: {as: b}, weight: 3}, &c {action: Log, with: {as: c}, weight: 0.5}]
    - random_sequence: [*a, *b, *c]
    - random_selector: [{invert: {action: Log, with: {as: d}}}, *a]
    - force_success: {chance: 0.5, do: {action: Log, with: {as: lucky}}}
    - wait: [100ms, 2s]
`), 0).spawn(2)
	r.run(50)
	return text.String()
}

func TestRandomDrawsArePinned(t *testing.T) {
	needEntityOne(t)
	assert.Equal(t, string(readGoldenFile(t, "draws.txt")), drawsOfEveryKind(t))
}

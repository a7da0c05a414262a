package game

import (
	"encoding/json"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
)

// edited returns the trees with a variable that nothing uses. They behave as before,
// but are no longer those that the code was generated for.
func edited(t testing.TB, store *blob.Store) *blob.Store {
	var trees []*blob.Tree
	for _, tree := range store.Trees() {
		unused := blob.Variable{Name: "zzz", Default: blob.Value{Type: blob.TypeBool}}
		spec := blob.TreeSpec{Name: tree.Name(), Variables: append(tree.Variables(), unused), Params: tree.Params(), Calls: tree.Calls()}
		for i := range tree.Len() {
			n := tree.Node(i)
			node := blob.NodeSpec{Type: n.Type, ChildCount: n.ChildCount, Weight: n.Weight, Source: tree.Source(i)}
			if n.DataID != blob.None {
				node.Data = new(tree.Data(n.DataID))
			}
			spec.Nodes = append(spec.Nodes, node)
		}
		twin, err := blob.NewTree(spec)
		require.NoError(t, err)
		trees = append(trees, twin)
	}
	twins, err := blob.NewStore(trees, nil)
	require.NoError(t, err)
	return twins
}

// twins returns two colonies that differ only in how their trees are run.
func twins(t testing.TB, villages int) (compiled, interpreted *Colony) {
	compiled, err := New(Trees())
	require.NoError(t, err)
	interpreted, err = New(edited(t, Trees()))
	require.NoError(t, err)
	for _, tree := range Trees().Trees() {
		require.True(t, compiled.AI.Tree(tree.Name()).Compiled(), tree.Name())
		require.False(t, interpreted.AI.Tree(tree.Name()).Compiled(), tree.Name())
	}
	compiled.Settle(villages)
	interpreted.Settle(villages)
	return compiled, interpreted
}

// round is the number of frames from one order of the player's to the next.
const round = int(20 * time.Second / Frame)

func giveOrders(c *Colony, frame int) {
	if frame%round == round/2 {
		builders := c.Agents("builder")
		c.Muster(builders[:len(builders)/4], Pos{Y: 10})
	}
}

// worldOf returns the game's own half of a save.
func worldOf(t testing.TB, c *Colony) savedGame {
	data, err := c.Save()
	require.NoError(t, err)
	var saved savedGame
	require.NoError(t, json.Unmarshal(data, &saved))
	saved.Thicket = nil
	return saved
}

func TestCompiledAndInterpretedGiveTheSameWorld(t *testing.T) {
	compiled, interpreted := twins(t, 6)
	for frame := range 3 * round {
		for _, c := range []*Colony{compiled, interpreted} {
			giveOrders(c, frame)
			require.NoError(t, c.Step())
		}
		require.Equal(t, interpreted.AI.Stats(), compiled.AI.Stats(), "frame %d", frame)
	}
	assert.Positive(t, compiled.Tally.Hunts)
	assert.Equal(t, worldOf(t, interpreted), worldOf(t, compiled))
}

// Buffers grow in a frame that is busier than any before. So the same time is played
// twice from one save, and the second time may not allocate at all.
func TestUpdateAllocatesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	compiled, interpreted := twins(t, 12)
	for name, c := range map[string]*Colony{"compiled": compiled, "interpreted": interpreted} {
		play(t, c, 10*time.Second)
		saved, err := c.Save()
		require.NoError(t, err)
		replay := func() (mallocs uint64) {
			require.NoError(t, c.Load(saved))
			for frame := range round {
				giveOrders(c, frame)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				err := c.AI.Update(Frame)
				runtime.ReadMemStats(&after)
				require.NoError(t, err)
				mallocs += after.Mallocs - before.Mallocs
				c.Act()
			}
			return mallocs
		}
		replay()
		first := c.Tally
		assert.Zero(t, replay(), name)
		assert.Equal(t, first, c.Tally, name)
	}
}

// race lets colonies take turns frame by frame, and reports what Update and the
// game's systems take for each agent. An iteration is a round.
func race(b *testing.B, colonies map[string]*Colony) {
	updating, acting := map[string]time.Duration{}, time.Duration(0)
	playRound := func() {
		for frame := range round {
			for name, c := range colonies {
				giveOrders(c, frame)
				start := time.Now()
				err := c.AI.Update(Frame)
				updated := time.Now()
				c.Act()
				acting += time.Since(updated)
				updating[name] += updated.Sub(start)
				require.NoError(b, err)
			}
		}
	}
	playRound()
	clear(updating)
	acting = 0
	for b.Loop() {
		playRound()
	}
	var ticks float64
	for name, c := range colonies {
		ticks = float64(b.N * round * len(c.Agents("")))
		b.ReportMetric(float64(updating[name])/ticks, name+"-ns/agent")
	}
	b.ReportMetric(float64(acting)/ticks/float64(len(colonies)), "systems-ns/agent")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkUpdate compares the two in "both". The others are for profiles.
func BenchmarkUpdate(b *testing.B) {
	for _, only := range []string{"both", "compiled", "interpreted"} {
		b.Run(only, func(b *testing.B) {
			compiled, interpreted := twins(b, Villages)
			colonies := map[string]*Colony{"compiled": compiled, "interpreted": interpreted}
			if only != "both" {
				colonies = map[string]*Colony{only: colonies[only]}
			}
			race(b, colonies)
		})
	}
}

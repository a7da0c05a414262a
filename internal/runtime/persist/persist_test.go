package persist_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/persist"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

const gated = "root: {semaphore: gate, max: %d, do: {action: Work}}"

func save(t *testing.T, b *runtimetest.Bench) []byte {
	var saved bytes.Buffer
	require.NoError(t, persist.Save(b.System, &saved))
	return saved.Bytes()
}

func TestAReloadLeavesOneVersion(t *testing.T) {
	for mode, want := range map[persist.ReloadMode]string{persist.AtOnce: "1 ends, 1 starts, 2 starts", persist.InPlace: "2 starts"} {
		b := runtimetest.NewBench(t)
		b.Populate(fmt.Sprintf(gated, 1), 2)
		b.Step()
		require.NoError(t, persist.Reload(b.System, nil, runtimetest.Bake(t, fmt.Sprintf(gated, 2)).Trees(), mode))
		assert.Equal(t, want, b.Step())
		assert.Equal(t, []*trees.Version{b.Tree("main").Current()}, b.Live)
		assert.Equal(t, [2]int{2, 2}, b.Used())
	}
}

func TestAPatchWithOneMistakeChangesNoTree(t *testing.T) {
	const source = "name: main\nroot: {action: %s}\n---\nname: other\nroot: {action: %s}"
	b := runtimetest.NewBench(t)
	b.Populate(fmt.Sprintf(source, "Work", "Work"), 1)
	b.Step()
	before := save(t, b)
	require.ErrorContains(t, persist.Patch(b.System, runtimetest.Bake(t, fmt.Sprintf(source, "Note", "Typo"))), "Typo")
	assert.Equal(t, before, save(t, b))
	assert.Empty(t, b.Step())
}

func TestGoingBackRunsNoHookAndRestoresThePermits(t *testing.T) {
	b := runtimetest.NewBench(t)
	agents := b.Populate(fmt.Sprintf(gated, 1), 2)
	b.Step()
	saved, snapshot := save(t, b), persist.Snapshot{}
	require.NoError(t, snapshot.Take(b.System))
	for _, back := range []func() error{
		func() error { return persist.Restore(b.System, bytes.NewReader(saved), persist.LoadOptions{}) },
		func() error { return snapshot.Rollback(b.System) },
	} {
		require.NoError(t, b.Stop(agents[0]))
		require.Equal(t, "1 ends, 2 starts", b.Step())
		require.NoError(t, back())
		assert.Equal(t, time.Second, b.Now())
		assert.Empty(t, b.Step())
		assert.Equal(t, [2]int{2, 1}, b.Used())
	}
}

func TestReadingAdoptsNoAgent(t *testing.T) {
	b := runtimetest.NewBench(t)
	e := b.Populate(fmt.Sprintf(gated, 1), 1)[0]
	save(t, b)
	require.NoError(t, new(persist.Snapshot).Take(b.System))
	_, err := persist.Export(b.System, e)
	require.NoError(t, err)
	assert.Equal(t, [2]int{}, b.Used())
}

func TestImportedAgentsAreSpreadOverTheFramesOfTheirRate(t *testing.T) {
	from, to := runtimetest.NewBench(t), runtimetest.NewBench(t)
	traveler := from.Populate("root: {action: Note}", 1)[0]
	require.NoError(t, from.SetRate(traveler, 3))
	exported, err := persist.Export(from.System, traveler)
	require.NoError(t, err)
	for _, e := range to.Populate("root: {action: Note}", 3) {
		require.NoError(t, persist.Import(to.System, e, exported, persist.LoadOptions{}))
	}
	assert.ElementsMatch(t, []string{"1 ticks", "2 ticks", "3 ticks"}, []string{to.Step(), to.Step(), to.Step()})
}

func TestADetachedAgentGoesOnElsewhereAsFarAsPermitsAllow(t *testing.T) {
	from, to := runtimetest.NewBench(t), runtimetest.NewBench(t)
	traveler := from.Populate(fmt.Sprintf(gated, 1), 1)[0]
	from.Step()
	exported, err := persist.Detach(from.System, traveler)
	require.NoError(t, err)
	assert.Empty(t, from.Step())
	assert.Equal(t, [2]int{}, from.Used())

	for _, e := range to.Populate(fmt.Sprintf(gated, 1), 2) {
		require.NoError(t, persist.Import(to.System, e, exported, persist.LoadOptions{}))
	}
	assert.Equal(t, []sim.Restart{{Entity: value.Entity{ID: 2}, Reason: "a permit that it held is not free here"}}, to.Migrated.Restarted)
	assert.Equal(t, "2 ends", to.Step())
	assert.Equal(t, [2]int{2, 1}, to.Used())
}

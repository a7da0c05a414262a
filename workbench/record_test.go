package workbench_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/recording"
)

func replay(t *testing.T, path string) recording.Recording {
	return decode[recording.Recording](t, open(t, workbench.Config{Recording: path}).try("recording", nil))
}

func TestARecordingHoldsWhatThePageSaw(t *testing.T) {
	path := filepath.Join(t.TempDir(), "guards.btrec")
	play(t, func(t *testing.T, g *game) {
		recorder, err := workbench.Record(g.ai, path, 1<<20)
		require.NoError(t, err)
		for _, e := range g.guards {
			require.NoError(t, recorder.Add(e))
		}
		g.command("watch", object{"entity": g.guards[0].ID()})
		recorder.Remove(g.guards[2])
		g.alarmed = g.guards[0]
		require.NoError(t, g.ai.Despawn(g.guards[1]))
		require.Empty(t, g.edit("round.bt.yaml", "root: {action: Sleep}"))
		g.command("pause", nil)
		seen := g.poll(live.Query{})

		time.Sleep(time.Second)
		synctest.Wait()
		recorded := replay(t, path)
		require.Len(t, recorded.Agents, 3, "the file can be read before it is closed")
		assert.Equal(t, seen.Frames, recorded.Agents[0].Frames)
		assert.Len(t, recorded.Trees, 2)
		assert.True(t, recorded.Agents[1].Gone)
		assert.Len(t, recorded.Agents[2].Frames, 1)

		require.NoError(t, recorder.Close())
		require.NoError(t, recorder.Close())
		require.ErrorContains(t, recorder.Add(g.guards[0]), "closed")

		next, err := workbench.Record(g.ai, path, 1<<20)
		require.NoError(t, err)
		require.NoError(t, next.Close())
		assert.Equal(t, recorded, replay(t, path+".old"))
		_, err = workbench.New(workbench.Config{Recording: path})
		require.ErrorContains(t, err, "holds no frames")
	})
}

func TestARecordingKeepsTheLatestFramesWithinItsLimit(t *testing.T) {
	const limit, frames = 64 << 10, 3000
	g, path := newGame(t, folderWith(t, guardFiles)), filepath.Join(t.TempDir(), "guards.btrec")
	recorder, err := workbench.Record(g.ai, path, limit)
	require.NoError(t, err)
	require.NoError(t, recorder.Add(g.guards[0]))
	g.run(frames)
	require.NoError(t, recorder.Close())

	answer := open(t, workbench.Config{Recording: path}).try("recording", nil)
	assert.InDelta(t, 0.8*limit, answer.Body.Len(), 0.2*limit)
	kept := decode[recording.Recording](t, answer).Agents[0].Frames
	for i, frame := range kept {
		require.EqualValues(t, frames-len(kept)+1+i, frame.Number)
	}
}

func TestRecordRefusesWhatItCannotDo(t *testing.T) {
	dir := folderWith(t, guardFiles)
	g := newGame(t, dir)
	_, err := workbench.Record(g.ai, filepath.Join(dir, "round.bt.yaml"), 1<<20)
	require.ErrorContains(t, err, "will not be overwritten")
	assert.Equal(t, guardFiles["round.bt.yaml"], contents(t, dir, "round.bt.yaml"))
	_, err = workbench.Record(g.ai, filepath.Join(dir, "a.btrec"), 1000)
	require.ErrorContains(t, err, "from 64 KiB to 128 MiB")
	_, err = workbench.Record(g.ai, filepath.Join(dir, "absent", "a.btrec"), 1<<20)
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestAWriterGetsTheLatestFramesThatFit(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		var written bytes.Buffer
		recorder, err := workbench.RecordTo(g.ai, &written, 64<<10)
		require.NoError(t, err)
		require.NoError(t, recorder.Add(g.guards[0]))
		for range 10 {
			g.run(100)
			time.Sleep(time.Second)
		}
		require.NoError(t, recorder.Close())
		recorded, err := recording.Read(&written)
		require.NoError(t, err)
		frames := recorded.Agents[0].Frames
		assert.EqualValues(t, 1000, frames[len(frames)-1].Number)
		assert.EqualValues(t, 1001-len(frames), frames[0].Number)
		assert.Less(t, len(frames), 500)
	})
}

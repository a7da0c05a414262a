package workbench_test

import (
	"context"
	"encoding/json"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/workload"
	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/live"
)

// BenchmarkDebugger plays four equal games of 100,000 agents at 60 frames a
// second: without a workbench, with an idle one, with one whose page watches an
// agent, and with a breakpoint for any agent that never fires. They take turns, so
// that noise hits all alike. The ratios compare the total time in Update, which
// includes answering the page.
func BenchmarkDebugger(b *testing.B) {
	for _, run := range [][2]string{{"wolf", "batch-together"}, {"wolf", "compiled"}, {"soldier", "compiled"}} {
		b.Run(run[0]+"/"+run[1], func(b *testing.B) { benchmarkDebugger(b, run[0], run[1]) })
	}
}

func benchmarkDebugger(b *testing.B, name, engine string) {
	const agents, plain, idle, watched, trapped = 100_000, 0, 1, 2, 3
	var games [4]*workload.Runner
	for i := range games {
		var err error
		games[i], err = workload.New(workload.Setup{Workload: name, Engine: engine, Agents: agents})
		require.NoError(b, err)
		defer games[i].Close()
		require.NoError(b, games[i].Update())
	}
	open(b, workbench.Config{System: games[idle].System()})
	page := open(b, workbench.Config{System: games[watched].System()})
	tree := face.Behind(games[watched].System()).Trees()[0].Baked().Name()
	ctx, leave := context.WithCancel(b.Context())
	var browsing sync.WaitGroup
	frames := 0
	browsing.Go(func() { frames = page.follow(ctx, tree, agents/2) })
	trapper := open(b, workbench.Config{System: games[trapped].System()})
	browsing.Go(func() {
		never := object{"tree": tree, "node": 0, "scope": "any", "condition": "false", "on": true}
		answer := trapper.send(trapper.request("live/break", never).WithContext(ctx))
		assert.True(b, answer.Code == http.StatusOK || ctx.Err() != nil, answer.Body.String())
		trapper.follow(ctx, tree, 0)
	})

	runtime.GC()
	pace := time.NewTicker(time.Second / 60)
	defer pace.Stop()
	var total [4]time.Duration
	for turn := 0; b.Loop(); turn++ {
		<-pace.C
		for i := range games {
			i = (i + turn) % len(games)
			require.NoError(b, games[i].Prepare())
			start := time.Now()
			err := games[i].Update()
			total[i] += time.Since(start)
			require.NoError(b, err)
		}
	}
	leave()
	browsing.Wait()
	b.ReportMetric(float64(total[plain])/float64(b.N), "ns/op")
	b.ReportMetric(float64(total[idle])/float64(total[plain]), "idle/plain")
	b.ReportMetric(float64(total[watched])/float64(total[plain]), "watched/plain")
	b.ReportMetric(float64(total[trapped])/float64(total[plain]), "breakpoint/plain")
	b.ReportMetric(float64(frames), "frames-seen")
	assert.Equal(b, games[plain].Checksum(), games[watched].Checksum())
	assert.Equal(b, games[plain].Checksum(), games[trapped].Checksum())
}

// follow watches an agent as the page does, and returns how many frames it got.
func (b browser) follow(ctx context.Context, tree string, entity int) (frames int) {
	b.send(b.request("live/watch", object{"entity": entity}).WithContext(ctx))
	for q := (live.Query{Tree: tree, Node: -1}); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		var s live.Snapshot
		if json.Unmarshal(b.send(b.request("live/poll", q).WithContext(ctx)).Body.Bytes(), &s) != nil || s.Watched == nil {
			continue
		}
		for _, graph := range s.Graphs {
			q.Known = append(q.Known, graph.Version)
		}
		q.Session, q.After, frames = s.Watched.Session, s.Frame, frames+len(s.Frames)
	}
	return frames
}

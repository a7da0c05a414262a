package workbench_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/bake/load"
	workbench "github.com/thicket/thicket/workbench/ark"
	"github.com/thicket/thicket/workbench/internal/live"
)

// The workbench for arche has the tests of all that the two share.
func TestDebuggingAGameOnArk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := ecs.NewWorld()
		leaves := bt.NewLeaves(world)
		leaves.Action("Patrol", func(a bt.Agent) bt.Status {
			a.Explain("all is quiet")
			return bt.Running
		})
		store, err := load.Bytes("guard.bt.yaml", []byte("root: {action: Patrol}"))
		require.NoError(t, err)
		ai := systems.NewBehaviorTree(leaves)
		tree, err := ai.Add(store.Named("guard"))
		require.NoError(t, err)
		guard := ecs.NewMap[bt.BehaviorTreeState](world).NewEntity(new(tree.State()))
		bench, err := workbench.New(workbench.Config{System: ai, Map: func(plot func(workbench.Dot)) {
			plot(workbench.Dot{X: 1, Y: 2, Agent: guard})
		}})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, bench.Close()) })

		call := func(method, body string) []byte {
			r := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:7000/api/live/"+method, strings.NewReader(body))
			r.Header.Set("Authorization", "Bearer "+bench.Token())
			r.Header.Set("Origin", "http://127.0.0.1:7000")
			w, done := httptest.NewRecorder(), make(chan bool, 1)
			go func() {
				bench.ServeHTTP(w, r)
				done <- true
			}()
			for synctest.Wait(); len(done) == 0; synctest.Wait() {
				require.NoError(t, ai.Update(time.Second))
			}
			require.Equal(t, http.StatusOK, w.Code, w.Body.String())
			return w.Body.Bytes()
		}
		call("watch", fmt.Sprintf(`{"entity": %d}`, guard.ID()))
		answer := call("poll", `{"map": true}`)
		assert.Contains(t, string(answer), "all is quiet")
		var snapshot live.Snapshot
		require.NoError(t, json.Unmarshal(answer, &snapshot))
		assert.Equal(t, []live.Dot{{X: 1, Y: 2, Entity: guard.ID()}}, snapshot.Map.Dots)

		call("pause", "{}")
		assert.True(t, bench.Paused())
	})
}

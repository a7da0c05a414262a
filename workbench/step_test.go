package workbench_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/picture"
	"github.com/thicket/thicket/workbench/internal/stepper"
)

func TestSteppingAnUnsavedTree(t *testing.T) {
	b := open(t, workbench.Config{Dir: t.TempDir()})
	request := draft(newFile(t, "scout.bt.yaml", `vars: {goal: {type: vec2}}
root:
  sequence:
    - check: Health.HP > 0
    - wait_for: go
    - check: $goal.X == 4
    - {action: Walk, with: {to: $goal}}
`))
	request["tree"] = "scout"
	request["ticks"] = []stepper.Tick{
		{DT: "1s", Results: map[string]string{"Health.HP > 0": "S"}},
		{DT: "500ms", Results: map[string]string{"go": "S"}, Variables: map[string]string{"goal": "[4, 5]"}},
		{DT: "1s", Variables: map[string]string{"goal": "north"}},
	}
	run := decode[stepper.Run](t, b.try("step", request))

	assert.Equal(t, []stepper.Control{
		{Key: "Health.HP > 0", Name: "Health.HP > 0", Role: "condition", Letters: "SF", Default: "F"},
		{Key: "go", Name: "go", Role: "signal", Letters: "SF", Default: "F"},
		{Key: "Walk", Name: "Walk", Role: "action", Letters: "SFR", Default: "R"},
	}, run.Controls)
	require.Len(t, run.Frames, 2)
	assert.Contains(t, run.Frames[0].Visits, picture.Visit{Node: 2, Status: "running", Reason: "no signal go"})
	assert.Contains(t, run.Frames[1].Visits, picture.Visit{Node: 4, Status: "running"})
	assert.Equal(t, 1.5, run.Frames[1].Seconds)
	assert.Contains(t, run.Fault, `variable "goal"`)
}

func TestSteppingSurvivesEdits(t *testing.T) {
	b := open(t, workbench.Config{Dir: t.TempDir()})
	request := draft(newFile(t, "scout.bt.yaml", `vars: {foe: {type: entity}}
root:
  sequence:
    - request_state: alert
    - condition: Look
    - check: alive($foe)
    - wait_for: Go
    - action: Go
`))
	request["tree"] = "scout"
	request["ticks"] = []stepper.Tick{
		{DT: "1s", Results: map[string]string{"Look": "R"}, Variables: map[string]string{"renamed": "1", "foe": "7"}},
		{DT: "1s", Results: map[string]string{"Look": "S", "Go": "S"}},
		{DT: "1s", Results: map[string]string{"signal Go": "S"}},
	}
	run := decode[stepper.Run](t, b.try("step", request))
	require.Len(t, run.Frames, 3, run.Fault)
	assert.Contains(t, run.Frames[0].Visits, picture.Visit{Node: 2, Status: "failure"})
	assert.Contains(t, run.Frames[1].Visits, picture.Visit{Node: 4, Status: "running", Reason: "no signal Go"})
	assert.Contains(t, run.Frames[2].Visits, picture.Visit{Node: 5, Status: "running"})
	assert.Contains(t, run.Notes[0], "$renamed")
}

func TestSteppingThroughACall(t *testing.T) {
	dir := folderWith(t, map[string]string{"errand.bt.yaml": "vars: {at: [0, 0]}\nroot: {for_each: Route.Points, as: $at, do: {action: Walk}}"})
	request := draft(newFile(t, "scout.bt.yaml", "vars: {job: errand}\nroot: {run: $job}"))
	request["tree"] = "scout"
	request["ticks"] = []stepper.Tick{{DT: "1s", Results: map[string]string{"Route.Points": "3", "Walk": "S"}}}
	run := decode[stepper.Run](t, open(t, workbench.Config{Dir: dir}).try("step", request))
	require.Len(t, run.Frames, 1, run.Fault)
	assert.Equal(t, "for_each", run.Called[0].Root.Kind)
	assert.Contains(t, run.Frames[0].Visits, picture.Visit{Call: 1, Node: 0, Status: "running", Reason: "1 of 3 done"})
}

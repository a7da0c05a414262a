package patch_test

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/patch"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

func plan(t *testing.T, from, to string) *patch.Plan {
	t.Helper()
	return patch.NewPlan(runtimetest.NewGame().Compile(t, from), runtimetest.NewGame().Compile(t, to))
}

func number(p *program.Program, record unsafe.Pointer, name string) *int64 {
	return (*int64)(p.Variable(name).Address(record))
}

func TestARunningNodeKeepsItsDeadlineAndANewTimeoutStartsNow(t *testing.T) {
	p := plan(t, "root: {sequence: [{wait: 1s}, {action: Act}]}", "root: {sequence: [{condition: Test}, {timeout: 50ns, do: {wait: 1s}}, {action: Act}]}")
	old, record := p.From.NewRecord(), p.To.NewRecord()
	*value.Within[int64](old, p.From.Nodes[1].Deadline) = 777
	cursor, obstacle := p.Move(1, old, record, patch.Setting{Now: 100})
	require.Empty(t, obstacle)
	assert.EqualValues(t, 3, cursor)
	assert.EqualValues(t, 777, *value.Within[int64](record, p.To.Nodes[3].Deadline))
	assert.EqualValues(t, 150, *value.Within[int64](record, p.To.Nodes[2].Deadline))
}

func TestAnAgentThatCannotGoOnIsToldWhy(t *testing.T) {
	const from = "vars: {n: 0}\nroot: {sequence: [{condition: Test}, {action: Act}]}"
	for root, want := range map[string]string{
		"{sequence: [{condition: Test}, {wait: 1s}]}":                               "node 2 (action Act) is gone",
		"{sequence: [{condition: Test}, {restart_on: $n, do: {action: Act}}]}":      "now stands under a restart_on, which has to start first",
		"{sequence: [{condition: Test}, {finally: {action: Act}, do: {wait: 1s}}]}": "now stands where nothing stays running",
	} {
		p := plan(t, from, "vars: {n: 0}\nroot: "+root)
		cursor, obstacle := p.Move(2, p.From.NewRecord(), p.To.NewRecord(), patch.Setting{})
		assert.Contains(t, obstacle, want)
		assert.EqualValues(t, value.Nowhere, cursor)
	}
}

func TestAMoveThatFailsHoldsNoPermit(t *testing.T) {
	p := plan(t, "root: {action: Act}", "root: {semaphore: outer, do: {semaphore: inner, do: {action: Act}}}")
	p.To.Nodes[1].Semaphore.Force(0)
	_, obstacle := p.Move(0, p.From.NewRecord(), p.To.NewRecord(), patch.Setting{})
	assert.Contains(t, obstacle, "has no permit left")
	assert.Zero(t, p.To.Nodes[0].Semaphore.Out())
}

func TestVariablesAreCarriedWidenedRetunedOrReportedLost(t *testing.T) {
	p := plan(t, "vars: {tuned: 1, own: 1, written: 1, wide: 1, gone: false}\nroot: {set: {written: 5}}",
		"vars: {tuned: 2, own: 2, written: 2, wide: 1.0}\nroot: {set: {written: 5}}")
	old, record := p.From.NewRecord(), p.To.NewRecord()
	*number(p.From, old, "own"), *number(p.From, old, "wide") = 9, 3
	p.Move(value.Nowhere, old, record, patch.Setting{})
	for name, want := range map[string]value.Value{"tuned": value.OfInt(2), "own": value.OfInt(9), "written": value.OfInt(1), "wide": value.OfFloat(3)} {
		assert.Equal(t, want, p.To.Variable(name).Load(record), name)
	}
	require.Len(t, p.Losses, 1)
	assert.Equal(t, `tree "main": variable "gone" is gone`, p.Losses[0].What)
	assert.Equal(t, 1, p.Losses[0].Agents)

	p.Move(value.Nowhere, old, record, patch.Setting{Passed: []program.Argument{{Name: value.Intern("tuned")}}})
	assert.EqualValues(t, 1, *number(p.To, record, "tuned"), "what a caller has passed is no default")
}

func TestOnlyReadingsOfTheClockMoveToANewOne(t *testing.T) {
	p := runtimetest.NewGame().Compile(t, `
vars: {copy: 0s, due: 0s, span: 0s, unset: 0s}
root: {sequence: [{set: {copy: $due - 1s}}, {set: {due: now() + 1s, span: now() - $due, unset: now()}}]}
`)
	record := p.NewRecord()
	*number(p, record, "copy"), *number(p, record, "due"), *number(p, record, "span") = 10, 10, 10
	patch.MomentsOf(p, nil).Shift(p, value.Nowhere, record, 5)
	for name, want := range map[string]int64{"copy": 15, "due": 15, "span": 10, "unset": 0} {
		assert.Equal(t, want, *number(p, record, name), name)
	}
}

func TestAnotherTreeTakesOverVariablesByNameAndType(t *testing.T) {
	p := plan(t, "vars: {gold: 500, mood: 3}\nroot: {action: Act}", "vars: {gold: 0, mood: 0s}\nroot: {action: Act}")
	record := p.To.NewRecord()
	patch.CarryVariables(p.From, p.From.NewRecord(), p.To, record)
	assert.Equal(t, []int64{500, 0}, []int64{*number(p.To, record, "gold"), *number(p.To, record, "mood")})
	assert.True(t, patch.LeavesBehind(p.From, p.To, nil))
	assert.False(t, patch.LeavesBehind(p.From, p.From, nil))
}

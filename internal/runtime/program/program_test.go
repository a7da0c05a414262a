package program_test

import (
	"fmt"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

func compiled(t *testing.T, source string) *program.Program {
	t.Helper()
	return runtimetest.NewGame().Compile(t, source)
}

func TestTreesThatDifferInConstantsHaveOneShapeAndTwoDigests(t *testing.T) {
	const source = "vars: {x: 0.0}\nroot: {check: $x > %s}"
	a, b := compiled(t, fmt.Sprintf(source, "0.12345678")), compiled(t, fmt.Sprintf(source, "0.12345679"))
	assert.Equal(t, a.Shape(), b.Shape())
	assert.NotEqual(t, a.Digest(), b.Digest())
	assert.Equal(t, a.Digest(), compiled(t, fmt.Sprintf(source, "0.12345678")).Digest())
}

const lanes = "root: {sequence: [{condition: Test}, {parallel: [{wait: 1s}, {invert: {action: Act}}]}]}"

func TestRunningNodesAreListedThroughLanesDeepestFirst(t *testing.T) {
	p := compiled(t, lanes)
	record := p.NewRecord()
	running := func(first, second uint16) (nodes []int) {
		*value.Within[uint16](record, p.Nodes[3].Lane), *value.Within[uint16](record, p.Nodes[4].Lane) = first, second
		p.EachRunning(2, record, func(node int) { nodes = append(nodes, node) })
		return nodes
	}
	assert.Equal(t, []int{3, 5, 4, 2, 0}, running(3, 5))
	assert.Equal(t, []int{5, 4, 2, 0}, running(2, 5), "a child that has finished has the parallel as its cursor")
	assert.False(t, p.IsRunning(value.Nowhere, record, 0))
}

func TestACursorWhereNothingCanStayIsRefused(t *testing.T) {
	p := compiled(t, lanes)
	for cursor, valid := range map[uint16]bool{value.Nowhere: true, 2: true, 0: false, 1: false, 3: false, 6: false} {
		record := p.NewRecord()
		*value.Within[uint16](record, p.Nodes[3].Lane), *value.Within[uint16](record, p.Nodes[4].Lane) = 3, 5
		err := p.TransferRunning(&cursor, record, func(unsafe.Pointer, value.Shape) {})
		assert.Equal(t, valid, err == nil, "cursor %d", cursor)
	}
}

func TestPostponingMovesTimesAndNothingElse(t *testing.T) {
	p := compiled(t, "vars: {rest: 7ns}\nroot: {cooldown: 1s, do: {wait: $rest}}")
	record := p.NewRecord()
	*value.Within[int64](record, p.Nodes[1].Deadline) = 100
	p.Postpone(record, 5)
	assert.EqualValues(t, 105, *value.Within[int64](record, p.Nodes[1].Deadline))
	assert.EqualValues(t, int64(value.Never), *value.Within[int64](record, p.Nodes[0].Counter.Offset))
	assert.Equal(t, "7ns", p.Variable("rest").Format(record))
}

func TestPermitsAreCountedForEachKey(t *testing.T) {
	p := compiled(t, "vars: {lane: 0}\nroot: {semaphore: gate, per: $lane, max: 1, do: {action: Act}}")
	take := func(lane int64) (unsafe.Pointer, bool) {
		record := p.NewRecord()
		*(*int64)(p.Variable("lane").Address(record)) = lane
		return record, p.Nodes[0].TakePermit(record, nil)
	}
	holder, first := take(1)
	_, second := take(1)
	_, other := take(2)
	assert.Equal(t, []bool{true, false, true}, []bool{first, second, other})
	assert.Equal(t, []string{"gate for 1"}, p.DescribePermits(holder))
	p.ReturnPermits(holder)
	p.ReturnPermits(holder)
	assert.Equal(t, 1, p.Nodes[0].Semaphore.Out())
}

func TestAFieldOfMemoryMayBeRenamedButNotExchanged(t *testing.T) {
	memory := func(a, b string) []program.MemoryField { return []program.MemoryField{{Name: a}, {Name: b}} }
	assert.True(t, program.SameMemory(memory("X", "Y"), memory("X", "Z")))
	assert.False(t, program.SameMemory(memory("X", "Y"), memory("Y", "X")))
	assert.False(t, program.SameMemory(memory("X", "Y"), []program.MemoryField{{Name: "X"}, {Name: "Y", Class: value.Time}}))
}

func TestATitleNamesTheLabelledBranch(t *testing.T) {
	p := compiled(t, "root: {name: fight, invert: {action: Act}}")
	assert.Equal(t, `node 1 (action Act, in "fight")`, p.Title(&p.Nodes[1]))
}

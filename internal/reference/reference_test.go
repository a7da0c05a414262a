package reference_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/test/conformance"
)

const letters = " SFR"

// play runs one agent. Leaves whose names start with C are conditions.
func play(t *testing.T, source string, scripts map[string]string, ticks int) []conformance.Tick {
	store, err := load.Bytes("main.bt.yaml", []byte(source))
	require.NoError(t, err)
	var played []conformance.Tick
	var events []string
	leaf := func(_ *reference.Program, name string, _ []blob.Arg) (reference.Leaf, error) {
		answer := func(event string) reference.Status {
			letter := scripts[name][len(played):][:1]
			events = append(events, name+event+letter)
			return reference.Status(strings.Index(letters, letter))
		}
		if name[0] == 'C' {
			return reference.Leaf{Test: func(*reference.Agent) bool { return answer(":") == reference.Success }}, nil
		}
		return reference.Leaf{
			Act: func(a *reference.Agent) reference.Status {
				if a.Starting() {
					return answer(":start:")
				}
				return answer(":run:")
			},
			End: func(_ *reference.Agent, why reference.Status) {
				if why == reference.Halted {
					events = append(events, name+":halt")
				}
			},
		}, nil
	}
	system := reference.NewSystem(1)
	program, err := system.Add(store.Named("main"), reference.Host{Leaf: leaf})
	require.NoError(t, err)
	slot := program.Spawn(reference.NewEntity(1, 0))
	for range ticks {
		events = []string{}
		system.Advance(conformance.Step)
		status := program.Tick(slot)
		system.Commit()
		played = append(played, conformance.Tick{Status: letters[status:][:1], Events: events})
	}
	return played
}

func TestNativeTraces(t *testing.T) {
	cases, err := conformance.Read("../../testdata/traces/native-core.jsonl", "../../testdata/traces/native-full.jsonl")
	require.NoError(t, err)
	for _, c := range cases {
		require.Equal(t, c.Ticks, play(t, c.Source, c.Scripts, len(c.Ticks)), "%s\n%s", c.Name, c.Source)
	}
}

// The traces have none of these nodes.
func TestRulesBeyondTheTraces(t *testing.T) {
	for name, c := range map[string]struct {
		source  string
		scripts map[string]string
		want    []string
	}{
		"only a forced guard breaks a shield": {
			`root: {reactive_selector: [{guard: {condition: C0}, force: true, do: {action: A0}},
			  {guard: {condition: C1}, do: {action: A1}}, {uninterruptible: true, do: {action: A2}}]}`,
			map[string]string{"C0": "FFS", "C1": "FSS", "A0": "RRR", "A2": "RRR"},
			[]string{"C0:F C1:F A2:start:R R", "C0:F A2:run:R R", "C0:S A2:halt A0:start:R R"},
		},
		"every keeps a failure": {
			`root: {guard: {condition: C0}, every: 200ms, do: {action: A0}}`,
			map[string]string{"C0": "FSS", "A0": "RRR"},
			[]string{"C0:F F", "F", "C0:S A0:start:R R"},
		},
		"a rival must lead by more than the margin": {
			`{vars: {n: 0}, root: {reactive_sequence: [{set: {n: $n + 1}},
			  {utility: [{score: $n, action: A0}, {score: 1.5, action: A1}], margin: 0.5}]}}`,
			map[string]string{"A0": "RRR", "A1": "RRR"},
			[]string{"A1:start:R R", "A1:run:R R", "A1:halt A0:start:R R"},
		},
		"a permit comes back when its holder ends": {
			`root: {parallel: [{semaphore: s, do: {action: A0}}, {retry: forever, do: {semaphore: s, do: {action: A1}}}]}`,
			map[string]string{"A0": "RS", "A1": "SS"},
			[]string{"A0:start:R R", "A0:run:S A1:start:S S"},
		},
		"a shared write shows at once": {
			`{vars: {up: {type: bool, scope: shared}}, root: {sequence: [{set: {up: true}}, {check: $up}]}}`,
			nil, []string{"S"},
		},
		"a loop yields when the budget is spent": {
			`root: {repeat: 1500, same_tick: true, do: {always: success}}`,
			nil, []string{"R", "S"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, tick := range play(t, strings.ReplaceAll(c.source, "\t", " "), c.scripts, len(c.want)) {
				got = append(got, strings.Join(append(tick.Events, tick.Status), " "))
			}
			require.Equal(t, c.want, got)
		})
	}
}

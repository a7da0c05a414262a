package script_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/test/conformance"
)

func bakeMain(t *testing.T, source string) *blob.Tree {
	store, err := load.Bytes("main.bt.yaml", []byte(source))
	require.NoError(t, err)
	return store.Named("main")
}

func TestNativeTraces(t *testing.T) {
	cases, err := conformance.Read("../../testdata/traces/native-core.jsonl", "../../testdata/traces/native-full.jsonl")
	require.NoError(t, err)
	for _, c := range cases {
		ticks, err := script.Play(bakeMain(t, c.Source), c.Scripts, conformance.Step)
		require.NoError(t, err, c.Name)
		require.Equal(t, c.Ticks, ticks, "%s\n%s", c.Name, c.Source)
	}
}

func TestStandIns(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		script script.Script
		want   []string
	}{
		"a short script repeats, and parameters are ignored": {
			`{vars: {v: 1}, root: {reactive_sequence: [{condition: C, with: {x: $v}}, {action: A, with: {y: [1, a]}}]}}`,
			script.Script{"C": "SSF", "A": "R"},
			[]string{"C:S A:start:R R", "C:S A:run:R R", "C:F A:halt F"},
		},
		"a leaf is a condition only in a guard's test": {
			`root: {guard: {invert: {leaf: X}}, do: {leaf: X}}`,
			script.Script{"X": "F"}, []string{"X:F X:start:F F"},
		},
		"checks of components and untyped variables": {
			`{vars: {n: 1, port: {type: auto}}, root: {sequence: [{check: $n == 1}, {check: Health.HP > 0, name: alive}, {check: $port > 2}]}}`,
			script.Script{"alive": "S", "$port > 2": "F"}, []string{"alive:S $port > 2:F F"},
		},
		"scorers": {
			`root: {utility: [{score: Hunger, action: Eat}, {score: 5, action: Rest}]}`,
			script.Script{"Hunger": "19", "Eat": "R", "Rest": "R"},
			[]string{"Hunger:score:1 Rest:start:R R", "Hunger:score:9 Rest:halt Eat:start:R R"},
		},
		"signals": {
			`root: {sequence: [{wait_for: bell}, {signal: unscripted}]}`,
			script.Script{"bell": "FSF"}, []string{"R", "F", "R"},
		},
		"a subtree's expression goes by its own variables, or by those of one call": {
			"root: {sequence: [{subtree: use}, {subtree: use}, {action: Unreached}]}\n---\n" +
				"{name: use, params: {obj: {type: entity}}, root: {check: has($obj.Smart)}}",
			script.Script{"has($obj.Smart)": "S", "has(${use#2.obj}.Smart)": "F"}, []string{"has($obj.Smart):S has(${use#2.obj}.Smart):F F"},
		},
		"a switch takes the number of a child": {
			`root: {switch: Gear.Weapon, reactive: true, cases: [{case: bow, action: Shoot}, {action: Flee, bind: {to: Home.At}}]}`,
			script.Script{"Gear.Weapon": "12F", "Shoot": "R", "Flee": "R"}, []string{"Shoot:start:R R", "Shoot:halt Flee:start:R R", "Flee:halt F"},
		},
		"lists": {
			`{vars: {e: nil}, root: {guard: {best: Senses.Seen, as: $e, by: 1}, do: {for_each: Route.Stops, as: $e, do: {check: alive($e)}}}}`,
			script.Script{"best Senses.Seen": "SS", "Route.Stops": "2", "alive($e)": "S"},
			[]string{"best Senses.Seen:S alive($e):S R", "best Senses.Seen:S alive($e):S S"},
		},
		"a claim takes the number of elements and of their permits": {
			`{vars: {e: nil}, root: {claim: Level.Seats, permit: p, as: $e, where: alive($e), by: $e.Pos.X, max: $e.Seat.Room, do: {action: Sit}}}`,
			script.Script{"Level.Seats": "02", "$e.Seat.Room": "101", "Sit": "R"}, []string{"F", "F", "Sit:start:R R"},
		},
		"both ends of a range": {
			`root: {repeat: [Gear.Least, Gear.Most], do: {action: Hit}}`,
			script.Script{"Gear.Least": "2", "Gear.Most": "2", "Hit": "SS"}, []string{"Hit:start:S R", "Hit:start:S S"},
		},
		"settings, orders and smart objects": {
			`{vars: {at: [0, 0]}, root: {on_signal: noise, as: $at, do: {restart_on: Order.At, do: {delay: Gear.Reload, do: {run: Seat.Tree}}}}}`,
			script.Script{"noise": "SF", "Order.At": "112", "Gear.Reload": "0", "run Seat.Tree": "R"},
			[]string{"run Seat.Tree:start:R R", "run Seat.Tree:run:R R", "run Seat.Tree:halt run Seat.Tree:start:R R"},
		},
		"body nodes and custom parents": {
			`root: {custom: Mine, with: {a: 1}, children: [{in_state: idle}, {request_state: run}]}`,
			script.Script{"in_state idle": "S", "request_state run": "R"},
			[]string{"in_state idle:S request_state run:start:R R"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			ticks, err := script.Play(bakeMain(t, c.source), c.script, conformance.Step)
			require.NoError(t, err)
			var got []string
			for _, tick := range ticks {
				got = append(got, strings.Join(append(tick.Events, tick.Status), " "))
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestScriptsThatDoNotFit(t *testing.T) {
	tree := bakeMain(t, "root:\n  guard: {condition: Hungry}\n  do: {action: Wander}")
	_, err := script.Start(tree, []script.Script{{"Hungry": "S", "Wandr": "R"}, {"Hungry": "SR", "Wander": "R"}}, script.Options{})
	require.EqualError(t, err, `main.bt.yaml:2:10: agent 1: "Hungry" has 'R' at tick 1, but a condition takes S or F`)

	ticks, err := script.Play(tree, script.Script{"Hungry": "FS", "Wandr": "R"}, conformance.Step)
	require.EqualError(t, err, `main.bt.yaml:3:7: "Wander" is an action and has no script; is "Wandr" meant for it?`)
	assert.Len(t, ticks, 1, "the tick that does not reach it")
}

func TestParse(t *testing.T) {
	scripts, err := script.Parse("s.json", []byte("\ufeff[{\"A\": \"RS\"}, // second\r\n{},]"))
	require.NoError(t, err)
	assert.Equal(t, []script.Script{{"A": "RS"}, {}}, scripts)

	for text, want := range map[string]string{
		``:                     `s.json:1:1: the file ends too soon`,
		`{"A": "R"`:            `s.json:1:10: the file ends too soon`,
		`[]`:                   `s.json:1:2: the array is empty`,
		`["RS"]`:               `s.json:1:2: expected a script`,
		`{"A": ["R"]}`:         `s.json:1:7: the script of "A" must be text`,
		`{"A": ""}`:            `s.json:1:7: the script of "A" is empty`,
		"{\n\"A\": \"Rs\"}":    `s.json:2:6: "A" has 's' at tick 1`,
		`{"A": "R", "A": "S"}`: `s.json:1:12: "A" has two scripts`,
		`{"A": R}`:             `s.json:1:7: not valid JSON`,
		`{"A": "R"} {}`:        `s.json:1:12: text follows the script`,
	} {
		_, err := script.Parse("s.json", []byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestRunCallsTreesOfTheStore(t *testing.T) {
	store, err := load.Bytes("main.bt.yaml", []byte("root: {run: sit, with: {n: 2}}\n---\n{name: sit, params: {n: 1}, root: {repeat: $n, do: {action: Rest}}}"))
	require.NoError(t, err)
	run, err := script.Start(store.Named("main"), []script.Script{{"Rest": "S"}}, script.Options{Store: store})
	require.NoError(t, err)
	defer run.Close()
	for _, status := range []string{"R", "S"} {
		ticks, err := run.Step(conformance.Step)
		require.NoError(t, err)
		assert.Equal(t, []script.Tick{{Status: status, Events: []string{"Rest:start:S"}}}, ticks)
	}
}

package load_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

func mainTree(t *testing.T, source string) *blob.Tree {
	r := load.Loader{Overlay: map[string][]byte{"t": []byte(source)}}.Load("t")
	require.NoError(t, r.Problems.Err(), source)
	return r.Store.Named(r.Main)
}

func utf16Text(s string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

// Sources in one group behave alike, and those in different groups do not.
var behaviors = [][]string{
	{"root: {run: sit-down}", `root: {run: '"sit-down"'}`},
	{
		"root: {parallel: [{action: A}, {action: B}]}",
		"root: {parallel: [{action: A, disabled: false}, {subtree: missing, disabled: true}, {action: B}]}",
		"root: {parallel: [{action: A}, {subtree: s, disabled: yes}, {action: B}]}\n---\n{name: s, root: {reset: callers}}",
	},
	{
		"vars: {v: 0}\nroot: {action: A, with: {a: 1, v: $v, z: 1}}",
		"vars: {v: 0}\nroot: {action: A, with: {a: 1, z: 1}, bind: {v: $v}}",
	},
	{
		"root: {check: 'Bag.Slots[2].Count > 0'}",
		"root: {subtree: s, with: {i: 2}}\n---\n{name: s, params: {i: 0}, root: {check: 'Bag.Slots[$i].Count > 0'}}",
	},
	{
		"root: {switch: A.B, cases: [{case: 2, run: sit}, {case: [bow], wait: A.C * 2}]}",
		`{"root": {"switch": "(A.B)", "reactive": false, "cases": [{"case": [2], "run": "'sit'"}, {"case": "bow", "wait": "A.C*2"}]}}`,
	},
	{
		"vars: {m: a}\nroot: {check: $m == a}",
		"vars: {m: {default: a, values: [a, b]}}\nroot: {check: $m == a}",
	},
	{
		"root:\n  reactive_selector:\n    - action: 추격😀\n    - wait: 2s\n",
		"\ufeffname: other\r\nroot:  \t\r\n\t\r\n  ReactiveFallback:  # why\r\n    - {name: label, Action: 추격😀}\r\n    - wait: 2 s\r\n",
		"%YAML 1.2\n---\nroot: {reactive_selector: [{action: 추격😀}, {wait: 2s}]}\n...\n",
		"root: {reactive-selector: [{action: '추격😀'}, {wait: 2000ms}]}",
		"// why\n{\n\t\"root\": {\"reactive_selector\": [{\"action\": \"추격\\ud83d\\ude00\"}, /* so */ {\"wait\": \"2s\"},],},\n}",
		`{"root": {reactive_selector: [{action: 추격😀}, {wait: 2s}]}}`,
		utf16Text("\ufeffroot: {reactive_selector: [{action: 추격😀}, {wait: 2s}]}", binary.LittleEndian),
		utf16Text("root: {reactive_selector: [{action: 추격😀}, {wait: 2s}]}", binary.BigEndian),
		"root: {subtree: a}\n---\nname: a\nparams: {d: 2s}\nroot: {reactive_selector: [{action: 추격😀}, {wait: $d}]}",
	},
	{"root: {reactive_selector: [{wait: 2s}, {action: 추격😀}]}"},
	{"root: {action: No}", `root: {action: "No"}`, "root: {uninterruptible: false, do: {action: No}}"},
	{"root: {action: no}"}, {"root: {action: false}"}, {"root: {condition: No}"}, {"root: {leaf: No}"},
	{"root: {uninterruptible: true, do: {action: No}}"},
	{"root: {action: A}", "root: {action: A, with: {}}", "root: {action: A, weight: 1}"},
	{
		"root: {action: A, with: {a: 2, b: true, c: [0.5]}}", `root: {action: A, with: {c: ["0.5"], b: "true", a: "2"}}`,
		"root: {action: A, with: {<<: {a: 2.0, b: false}, b: True, c: [0.50]}}",
		"root: {subtree: s, with: {p: 2}}\n---\nname: s\nparams: {p: 1.0}\nroot: {action: A, with: {a: $p, b: true, c: [0.5]}}",
	},
	{"root: {action: A, with: {a: 007}}", `root: {action: A, with: {a: "007"}}`}, {"root: {action: A, with: {a: 7}}"},
	{"root: {action: A, with: {a: $5}}", "root: {action: A, with: {a: $$5}}"},
	{"root: {action: A, with: {a: [[1], 2]}}"}, {"root: {action: A, with: {a: [[1, 2]]}}"},
	{"root: {parallel: [{action: A}, {action: A}]}", `root: {parallel: [&a {action: A}, *a], succeed: "2", fail: all}`},
	{"root: {parallel: [{action: A}, {action: A}], succeed: any}", "root: {parallel: [{action: A}, {action: A}], succeed: 1}"},
	{"root: {parallel: [{action: A}, {action: A}], fail: any}"},
	{"root: {random: [{action: A}, {action: B}]}", "root: {random: [{action: A, weight: 1.0}, {action: B}]}"},
	{"root: {random: [{action: A, weight: 2}, {action: B}]}"},
	{"root: {random: [{action: A, weight: 0}, {action: B}]}", "root: {random: [{action: A, weight: -0.0}, {action: B}]}"},
	{"root: {sequence: [{sequence: [{action: A}]}, {action: B}]}"}, {"root: {sequence: [{sequence: [{action: A}, {action: B}]}]}"},
	{"root: {cooldown: 1s, do: {action: A}}", "root: {do: {action: A}, from: success, cooldown: 1000ms}"},
	{"root: {cooldown: 1s, from: start, do: {action: A}}"}, {"root: {cooldown: 1s, key: k, do: {action: A}}"},
	{"root: {cooldown: 1001ms, do: {action: A}}"},
	{"root: {guard: {signal: s}, do: {action: A}}", "root: {guard: {signal: s}, every: 0s, force: no, do: {action: A}}"},
	{"root: {guard: {signal: s}, force: true, do: {action: A}}"}, {"root: {guard: {signal: s}, every: 1s, do: {action: A}}"},
	{"root: {repeat: 2, same_tick: true, do: {action: A}}", `root: {repeat: "2", sameTick: "true", do: [{action: A}]}`},
	{"root: {repeat: 2, do: {action: A}}"}, {"root: {repeat: forever, do: {action: A}}"},
	{"root: {semaphore: s, do: {action: A}}", "root: {semaphore: s, max: 1, scope: shared, do: {action: A}}"},
	{"root: {semaphore: s, scope: agent, do: {action: A}}"}, {"root: {semaphore: s, max: 2, do: {action: A}}"},
	{
		"vars: {a: 0.0, b: false}\nroot: {check: $a > -1 and not $b}",
		"vars: {b: {type: bool}}\nparams: {a: {type: float, default: 0}}\nroot: {check: '( ${a}>- 1 )&& !$b'}",
		"vars: {a: 0.0, b: false}\nroot: {subtree: s, with: {x: $a, y: $b}}\n---\n" +
			"name: s\nparams: {x: 0.0, y: true, least: -1}\nroot: {check: $x > $least and not $y}",
	},
	{
		"root: {check: Foe.Distance < 3}", "root: {check: Foe.Distance < 3.0}",
		"root: {subtree: s, with: {reach: 3}}\n---\nname: s\nparams: {reach: 2.5}\nroot: {check: Foe.Distance < $reach}",
	},
	{"root: {check: Foe.Count * 2 < 3}"}, {"root: {check: Foe.Count * 2.0 < 3}"},
	{"vars: {a: 0.0}\nroot: {set: {a: $a * 2}}", "vars: {a: 0.0}\nroot: {set: {a: $a * 2.0}}"},
	{"vars: {a: 0.0, b: false}\nroot: {check: $a >= -1 and not $b}"}, {"vars: {a: 0, b: false}\nroot: {check: $a > -1 and not $b}"},
	{"vars: {a: 1.0, b: false}\nroot: {check: $a > -1 and not $b}"},
	{"vars: {a: 0.0, b: {type: bool, scope: shared}}\nroot: {check: $a > -1 and not $b}"},
	{
		"vars: {m: calm, f: 0.0, v: [0, 0]}\nroot: {set: {m: angry, f: 1, v: [1, -2]}}",
		"vars: {m: calm, f: 0.0, v: [0, 0]}\nroot: {set: {v: '[1.0, -2]', $f: 1.0, m: '\"angry\"'}}",
	},
	{
		"root: {sequence: [{subtree: s}, {subtree: s}]}\n---\nname: s\nvars: {n: 0}\nroot: {set: {n: $n + 1}}",
		`{"vars": {"s.n": 0, "s#2.n": 0}, "root": {"sequence": [{"set": {"s.n": "${s.n} + 1"}}, {"set": {"s#2.n": "${s#2.n} + 1"}}]}}`,
	},
}

func TestHashCoversBehaviorOnly(t *testing.T) {
	seen := map[blob.Hash]string{}
	for _, group := range behaviors {
		hash := mainTree(t, group[0]).Hash()
		assert.Empty(t, seen[hash], "it has the hash of %s", group[0])
		seen[hash] = group[0]
		for _, source := range group[1:] {
			assert.Equal(t, hash, mainTree(t, source).Hash(), source)
		}
	}
}

func TestMachineHashCoversBehaviorOnly(t *testing.T) {
	hash := func(source string) blob.Hash {
		store, err := load.Bytes("m", []byte(source))
		require.NoError(t, err)
		return store.Machines()[0].Hash()
	}
	const base = "machine: m\nstates: {b: {to: [a, b], lock: 1s}, a: {}}"
	assert.Equal(t, hash(base), hash("machine: n\ninitial: b\nstates: {a: , b: {lock: 1000ms, to: [b, a]}}"))
	for _, change := range [][2]string{{"1s", "2s"}, {"to: [a, b], ", ""}, {"{}", "{final: true}"}, {"{}", "{to: []}"}, {"{}", "{exit: X}"},
		{"states", "initial: a\nstates"}, {"states", "any: [a]\nstates"}} {
		assert.NotEqual(t, hash(base), hash(strings.Replace(base, change[0], change[1], 1)), change)
	}
}

package reference_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
)

func TestExpressions(t *testing.T) {
	const noValue = "no value"
	for source, want := range map[string]string{
		"Unit.Friend.Unit.Friend.Unit.HP == 9":                       "S",
		"Unit.Friend.Unit.Friend.Unit.Friend.Unit.HP == 0":           noValue,
		"has(MemberOf) and has(Unit.Friend.Unit)":                    "S",
		"has(Unit.Friend.MemberOf) or has(Unit.Seen[1].Unit)":        "F",
		"target(MemberOf).Unit.HP == 9":                              "S",
		"target(Unit.Friend.MemberOf) == nil":                        "S",
		"resource(Weather).Night":                                    noValue,
		"Unit.Seen[len(Unit.Seen) - 2].Unit.HP == 5":                 "S",
		"Unit.Points[Unit.N].Y == 4 and length(Unit.Points[1]) == 5": "S",
		"Unit.Points[Unit.N + 1].Y == 0":                             noValue,
		"Unit.Steps[0] == 0":                                         noValue,
		"Unit.Weapon == bow and Unit.Weapon in [sword, bow]":         "S",
		"Unit.Weapon in [fists, 1] or bench != Unit.Tree":            "F",
		"Unit.HP in [0.1, 3] and Unit.N in [0.5, 1]":                 "S",
		"now() == 1s": "S",
		"normalize([0, 0]) == [0, 0] and normalize([0, 2, 0]).Y == 1":     "S",
		"dot([1, 2], Unit.Points[1]) == 11":                               "S",
		"floor(-0.5) == -1 and floor(1e300) == 9223372036854775807":       "S",
		"floor(1e308 * 10 - 1e308 * 10) == 0":                             "S",
		"curve(0.75, [[0, 0], [0.5, 1], [1, 0.5]]) == 0.75":               "S",
		"curve(-1, [[0, 2], [1, 3]]) + curve(2, [[0, 2], [1, 3]]) == 5.0": "S",
	} {
		results := ""
		for _, check := range []string{source, "not (" + source + ")"} {
			s := newStage(t, "root: {check: '"+check+"'}")
			*s.me = unit{HP: 0.1, N: 1, Weapon: 2, Tree: "bench", Friend: 2, Seen: []reference.Entity{2, 7}, Points: [2]point{1: {X: 3, Y: 4}}}
			s.squad = 4
			results += s.tick()
		}
		assert.Equal(t, want, map[string]string{"SF": "S", "FS": "F", "FF": noValue}[results], source)
	}
}

// The first branch takes over while Unit.N is 1.
const interrupted = "vars: {i: 0}\nroot: {reactive_selector: [{guard: {check: Unit.N == 1}, do: {action: Do, with: {n: 9}}}, "

func TestStories(t *testing.T) {
	type changes map[int]func(*stage)
	n := func(n int) func(*stage) { return func(s *stage) { s.me.N = n } }
	steps := func(steps ...int) func(*stage) { return func(s *stage) { s.me.Steps = steps } }
	seen := func(seen ...reference.Entity) func(*stage) { return func(s *stage) { s.me.Seen = seen } }
	friend := func(e reference.Entity) func(*stage) { return func(s *stage) { s.me.Friend = e } }
	send := func(v int64) func(*stage) {
		return func(s *stage) { s.agent().Send("noise", blob.TypeInt, reference.Value{Int: v}) }
	}
	for name, c := range map[string]struct {
		source string
		// before holds what happens before the ticks, counted from 0.
		before changes
		want   string
		faults int
	}{
		"switch keeps its child": {
			source: "root: {switch: Unit.N, cases: [{case: [0, 5], action: Go, with: {n: 1}}, {case: 1, action: Do, with: {n: 2}}]}",
			before: changes{1: n(1), 3: n(2)}, want: "+1 R | 1 S | +2 S | F",
		},
		"a reactive switch halts before it starts": {
			source: "root: {switch: Unit.Weapon, reactive: true, cases: [{case: fists, action: Stay, with: {n: 1}}, {action: Stay, with: {n: 2}}]}",
			before: changes{1: func(s *stage) { s.me.Weapon = 2 }}, want: "+1 R | -1 +2 R | 2 R",
		},
		"for_each reads its list anew": {
			source: "vars: {i: 0}\nroot: {for_each: Unit.Steps, as: $i, do: {action: Do, with: {n: $i}}}",
			before: changes{1: steps(4, 5, 6), 2: steps(1, 2), 3: steps(7, 8), 4: steps(7)}, want: "S | +4 R | +2 S | +7 R | S",
		},
		"for_each in the same tick": {
			source: "vars: {i: 0}\nroot: {for_each: Unit.Steps, as: $i, same_tick: true, do: {action: Go, with: {n: $i}}}",
			before: changes{0: steps(4, 5)}, want: "+4 R | 4 +5 R | 5 S",
		},
		"best takes the first of equals, and else keeps its variable": {
			source: `vars: {e: nil}
				root: {sequence: [{force_success: {best: Unit.Seen, as: $e, where: $e.Unit.HP > Unit.N, by: $e.Unit.HP}},
				{check: '$e == Unit.Seen[2]'}]}`,
			before: changes{0: func(s *stage) { s.me.Seen = []reference.Entity{2, 7, 4, 3} }, 1: n(10)}, want: "S | S",
		},
		"a service is ticked at intervals, and halted if it runs": {
			source: "root: {service: {action: Stay, with: {n: 1}}, every: 2s, do: {action: Stay, with: {n: 2}}}",
			want:   "+1 -1 +2 R | 2 R | +1 -1 2 R",
		},
		"restart_on": {
			source: "root: {restart_on: Unit.Friend.Unit.HP, do: {action: Stay, with: {n: 1}}}",
			before: changes{0: friend(3), 1: friend(4), 2: friend(2), 3: friend(7)}, want: "+1 R | 1 R | -1 +1 R | -1 F",
		},
		"restart_on waits for an uninterruptible node": {
			source: "root: {restart_on: Unit.N, do: {sequence: [{uninterruptible: true, do: {action: Go, with: {n: 1}}}, {action: Stay, with: {n: 2}}]}}",
			before: changes{1: n(1)}, want: "+1 R | 1 +2 R | -2 +1 R",
		},
		"on_signal takes over, and a second signal waits": {
			source: "vars: {i: 0}\nroot: {reactive_selector: [{on_signal: noise, as: $i, do: {action: Go, with: {n: $i}}}, {action: Stay, with: {n: 1}}]}",
			before: changes{1: send(5), 2: send(6)}, want: "+1 R | -1 +5 R | 5 S | +6 R",
		},
		"on_signal restarts": {
			source: "vars: {i: 0}\nroot: {on_signal: noise, as: $i, restart: true, do: {action: Stay, with: {n: $i}}}",
			before: changes{1: send(5), 2: send(6)}, want: "F | +5 R | -5 +6 R | 6 R",
		},
		"an old signal is discarded": {
			source: "root: {sequence: [{wait: 1s}, {wait_for: noise, within: 1s}]}",
			before: changes{0: send(1), 3: send(1)}, want: "R | R | R | S",
		},
		"bind gives the present value, or halts": {
			source: "root: {action: Stay, bind: {n: floor(Unit.Friend.Unit.HP)}}",
			before: changes{1: friend(2), 2: friend(3), 3: friend(7)}, want: "F | +5 R | 9 R | -9 F",
		},
		"a subtree reads bind at its start": {
			source: "root: {subtree: s, bind: {p: Unit.N + 1}}\n---\nname: s\nparams: {p: 0}\nroot: {action: Go, with: {n: $p}}",
			before: changes{1: n(4)}, want: "+1 R | 1 S | +5 R",
		},
		"a setting without a value fails its node": {
			source: "root: {repeat: floor(Unit.Friend.Unit.HP), do: {wait: Unit.Friend.Unit.Pause + 1s}}",
			before: changes{1: friend(2), 2: friend(7)}, want: "F | R | F",
		},
		"resumable goes back to the element and the step": {
			source: interrupted + `{resumable: forever, do: {for_each: Unit.Steps, as: $i, do: {sequence: [
				{action: Do, with: {n: 1}}, {action: Go, with: {n: $i}}]}}}]}`,
			before: changes{0: steps(4, 5), 3: n(1), 4: n(0)}, want: "+1 +4 R | 4 R | +1 +5 R | -5 +9 S | +5 R | 5 S | +1 +4 R",
		},
		"resumable keeps counts and finished children": {
			source: interrupted + `{resumable: 1s, do: {repeat: 2, do: {parallel: [{action: Do, with: {n: 1}}, {action: Go, with: {n: 2}}]}}}]}`,
			before: changes{3: n(1), 4: n(0)}, want: "+1 +2 R | 2 R | +1 +2 R | -2 +9 S | +2 R | 2 S",
		},
		"a place expires": {
			source: interrupted + `{resumable: 1s, do: {sequence: [{action: Do, with: {n: 1}}, {action: Stay, with: {n: 2}}]}}]}`,
			before: changes{1: n(1), 3: n(0)}, want: "+1 +2 R | -2 +9 S | +9 S | +1 +2 R",
		},
		"a delay on the way back holds the place": {
			source: interrupted + `{resumable: forever, do: {delay: 1s, do: {sequence: [{action: Do, with: {n: 1}}, {action: Stay, with: {n: 2}}]}}}]}`,
			before: changes{2: n(1), 3: n(0)}, want: "R | +1 +2 R | -2 +9 S | R | +2 R",
		},
		"a guard that fails on the way back loses the place": {
			source: interrupted + `{resumable: forever, do: {retry: forever, do: {guard: {check: Unit.N == 0},
				do: {sequence: [{action: Do, with: {n: 1}}, {action: Stay, with: {n: 2}}]}}}}]}`,
			before: changes{1: n(1), 2: n(2), 3: n(0)}, want: "+1 +2 R | -2 +9 S | R | +1 +2 R",
		},
		"reset forgets a place": {
			source: `root: {reactive_selector: [{on_signal: noise, do: {sequence: [{action: Do, with: {n: 9}}, {reset: k}]}},
				{resumable: forever, key: k, do: {sequence: [{action: Do, with: {n: 1}}, {action: Stay, with: {n: 2}}]}}]}`,
			before: changes{1: send(0)}, want: "+1 +2 R | -2 +9 S | +1 +2 R",
		},
		"reset forgets the place of a resumable that has yet to be halted": {
			source: `root: {reactive_selector: [{on_signal: noise, do: {sequence: [{reset: k}, {action: Do, with: {n: 9}}]}},
				{resumable: forever, key: k, do: {sequence: [{action: Do, with: {n: 1}}, {action: Stay, with: {n: 2}}]}}]}`,
			before: changes{1: send(0)}, want: "+1 +2 R | -2 +9 S | +1 +2 R",
		},
		"a resumable that is ticked after a reset has a place again": {
			source: `root: {reactive_selector: [{on_signal: noise, do: {action: Do, with: {n: 9}}},
				{resumable: forever, key: k, do: {sequence: [{action: Do, with: {n: 1}}, {reset: k}, {action: Stay, with: {n: 2}}]}}]}`,
			before: changes{1: send(0)}, want: "+1 +2 R | -2 +9 S | +2 R",
		},
		"run passes values in and out, and has fresh variables": {
			source: `vars: {i: 1}
				root: {sequence: [{run: add, with: {sum: $i, unknown: 1}, bind: {more: Unit.N + 2}}, {action: Do, with: {n: $i}}]}
				---
				name: add
				params: {more: 0, sum: {type: int, out: true}}
				vars: {own: 0}
				root: {sequence: [{set: {own: $own + 1, sum: $sum + $more}}, {action: Go, with: {n: $own}}]}`,
			want: "+1 R | 1 +3 S | +1 R | 1 +5 S",
		},
		"run shares signals and keys, and is halted from above": {
			source: interrupted + `{sequence: [{limit: 1, key: k, do: {always: success}}, {run: Unit.Tree}]}]}
				---
				name: bench
				root: {selector: [{limit: 1, key: k, do: {always: success}}, {on_signal: noise, do: {semaphore: s, do: {action: Stay, with: {n: 1}}}}]}`,
			before: changes{0: func(s *stage) { s.me.Tree = "bench"; send(0)(s) }, 1: n(1)}, want: "+1 R | -1 +9 S",
		},
		"a called tree shields, and takes over": {
			source: `root: {reactive_selector: [{guard: {check: Unit.N == 1}, do: {run: b}}, {run: a}]}
				---
				{name: a, root: {sequence: [{uninterruptible: true, do: {action: Go, with: {n: 1}}}, {action: Stay, with: {n: 2}}]}}
				---
				{name: b, root: {action: Stay, with: {n: 3}}}`,
			before: changes{1: n(1)}, want: "+1 R | 1 +2 R | -2 +3 R",
		},
		"calls nest eight deep": {
			source: "params: {depth: 0}\nroot: {sequence: [{action: Do, with: {n: $depth}}, {run: main, bind: {depth: $depth + 1}}]}",
			want:   "+0 +1 +2 +3 +4 +5 +6 +7 +8 F", faults: 1,
		},
		"claim skips the dead, and keeps its variable without a candidate": {
			source: `vars: {e: nil}
				root: {selector: [{claim: Unit.Seen, permit: p, as: $e, do: {action: Do, with: {n: $e}}}, {action: Do, with: {n: $e}}]}`,
			before: changes{0: seen(0, 7, 3, 2), 1: seen(7, 0)}, want: "+3 S | +3 S",
		},
		"claim ends when its element dies, and its clean-up sees that": {
			source: `vars: {e: nil}
				root: {selector: [{parallel: [{claim: Unit.Seen, permit: p, as: $e, by: $e.Unit.HP,
				do: {finally: {action: Do, with: {n: $e}}, do: {action: Stay, with: {n: $e}}}},
				{set: {e: self()}}], fail: any}, {action: Do, with: {n: $e}}]}`,
			before: changes{0: seen(2, 3), 1: func(s *stage) { delete(s.units, 3) }}, want: "+3 R | -3 +3 +1 S",
		},
		"claim sets its variable in each tick, and shares permits with a semaphore": {
			source: `vars: {i: 0}
				root: {parallel: [{semaphore: p, per: Unit.N, max: 5, do: {action: Stay, with: {n: 1}}},
				{claim: Unit.Steps, permit: p, as: $i, where: $i != 6, do: {action: Stay, with: {n: $i}}},
				{claim: Unit.Steps, permit: p, as: $i, max: $i - 2, do: {action: Stay, with: {n: $i}}}]}`,
			before: changes{0: func(s *stage) { s.me.N, s.me.Steps = 4, []int{2, 4, 6, 5} }, 1: steps()}, want: "+1 +2 +4 R | 1 2 4 R",
		},
		"a limit counts starts": {
			source: interrupted + "{limit: 1, count: starts, do: {action: Stay, with: {n: 1}}}]}",
			before: changes{1: n(1), 2: n(0)}, want: "+1 R | -1 +9 S | F",
		},
		"a limit counts successes": {
			source: "root: {limit: 1, count: successes, do: {check: Unit.N == 1}}",
			before: changes{2: n(1)}, want: "F | F | S | F",
		},
		"a keyed cooldown that never drew has its lower end": {
			source: `root: {selector: [{limit: 1, do: {cooldown: 0s, key: k, do: {action: Do, with: {n: 1}}}},
				{cooldown: [2s, 1000h], key: k, do: {action: Do, with: {n: 2}}}]}`,
			want: "+1 S | F | +2 S | F | F | F",
		},
		"an end hook sees its last call": {
			source: "vars: {i: 1}\nroot: {parallel: [{action: Stay, with: {n: $i}}, {set: {i: 2}}], succeed: any}",
			want:   "+1 -1 S",
		},
		"the clean-up under restart_on sees the old value": {
			source: `vars: {i: 0}
				root: {reactive_sequence: [{set: {i: Unit.N}}, {check: $i < 9},
				{restart_on: $i, do: {finally: {action: Do, with: {n: $i}}, do: {action: Stay, with: {n: $i}}}}]}`,
			before: changes{0: n(1), 1: n(2), 2: n(9)}, want: "+1 R | -1 +1 +2 R | -2 +2 F",
		},
		"a kept pass ends with the child": {
			source: "root: {guard: {check: Unit.N == 0}, every: 1m, do: {action: Go, with: {n: 1}}}",
			before: changes{1: n(1), 3: n(0)}, want: "+1 R | 1 S | F | F",
		},
		"an agent's own permits count across calls": {
			source: "root: {semaphore: s, scope: agent, do: {run: b}}\n---\n{name: b, root: {semaphore: s, scope: agent, do: {always: success}}}",
			want:   "F",
		},
		"a pause stops timers and the ages of signals, but not now": {
			source: "root: {sequence: [{wait: 2s}, {signal: noise, within: 2s}, {check: now() == 13s}]}",
			before: changes{1: func(s *stage) {
				send(1)(s)
				s.agent().SetPaused(true)
				s.system.Advance(10 * time.Second)
				s.agent().SetPaused(false)
			}}, want: "R | R | S",
		},
		"a rate hides no signal, but a stop does": {
			source: "root: {signal: noise, within: 1s}",
			before: changes{
				1: func(s *stage) { send(1)(s); s.system.Advance(time.Minute) },
				2: func(s *stage) { send(1)(s); s.system.Advance(time.Minute); s.agent().CountAsTicked() },
			}, want: "F | S | F",
		},
		"an unknown tree is a fault": {source: "root: {run: nothing}", want: "F", faults: 1},
		"a body refuses, agrees and ends": {
			source: `root: {reactive_selector: [{guard: {in_state: idle}, do: {request_state: bite}},
				{sequence: [{invert: {request_state: idle}}, {wait_state: bite}]}]}
				---
				machine: body
				states: {idle: {exit: Rise}, bite: {to: [], states: {snap: {enter: Snap, duration: 2s, next: rest}}}, rest: {}}`,
			want: "Rise Snap S | R | S",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, c.source)
			var got []string
			for tick := range strings.Count(c.want, "|") + 1 {
				if change := c.before[tick]; change != nil {
					change(s)
				}
				got = append(got, s.tick())
			}
			assert.Equal(t, c.want, strings.Join(got, " | "))
			assert.Equal(t, c.faults, s.system.Faults)
			s.program.Release(s.slot)
			assert.Zero(t, s.system.Permits())
		})
	}
}

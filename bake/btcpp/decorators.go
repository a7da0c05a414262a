package btcpp

import (
	"math"
	"time"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

func inverter(l *lowering, e *element, s skip) *bake.Node {
	return parent("invert", l.child(e, skip{opposite(s.result), s.counter}))
}

func force(result string) translation {
	return func(l *lowering, e *element, s skip) *bake.Node {
		return l.relay(e, s, result, 1, func(inner skip) *bake.Node {
			return parent("force_"+result, l.child(e, inner))
		})
	}
}

// sameTickRepeats is how often an agent may repeat in one tick, unless the game says otherwise.
const sameTickRepeats = 1000

// loop translates Repeat and RetryUntilSuccessful, which stop at a result.
func loop(kind, name, countPort, stop string) translation {
	return func(l *lowering, e *element, s skip) *bake.Node {
		times := l.required(e, countPort)
		return l.relay(e, s, stop, 1, func(inner skip) *bake.Node {
			child := l.child(e, inner)
			if l.format3() && !times.within(math.MinInt32, -2) && !times.within(0, sameTickRepeats) {
				l.project.noteOnce(e.pos, "a %s that goes on for more than %d rounds in one tick gives running; BehaviorTree.CPP would stay in the loop", name, sameTickRepeats)
			}
			switch {
			case times.within(1, 1):
				return authored.Node(kind, 1, child)
			case !l.format3():
				return foreign(name, child).With(countPort, times.value())
			case times.within(-1, -1):
				return authored.Node(kind, "forever", child).Set("same_tick", true)
			case times.within(1, math.MaxInt32):
				return authored.Node(kind, times.n, child).Set("same_tick", true)
			}
			return foreign(name, child).With(countPort, times.value()).With("same_tick", true)
		})
	}
}

func keepRunning(l *lowering, e *element, _ skip) *bake.Node {
	return authored.Node("repeat", "forever", l.child(e, skip{result: success}))
}

const inMilliseconds = "max(%s, 0) * 1ms"

func timeout(l *lowering, e *element, s skip) *bake.Node {
	ms := l.required(e, "msec")
	if ms.within(0, 0) {
		return parent("sequence", l.child(e, s))
	}
	if l.format3() {
		l.project.noteOnce(e.pos, "a halt stops the clock of a Timeout; in BehaviorTree.CPP 3.8 it runs on")
	}
	// 0 means no limit, for which a century will do.
	return l.timed(ms, "%[1]s > 0 ? %[1]s * 1ms : 876000h", func(d any) *bake.Node {
		return authored.Node("timeout", d, l.child(e, s))
	})
}

func delay(l *lowering, e *element, s skip) *bake.Node {
	// Even with 0 ms, the child is first ticked once the timer's thread has answered.
	ms, formula := l.required(e, "delay_msec"), inMilliseconds
	if ms.within(0, 0) {
		return authored.Node("delay", time.Nanosecond, l.child(e, s))
	}
	if ms.entry != "" && mayVanish(&term{name: ms.entry}, l.lookup(ms.entry).class) {
		formula = "max(%s * 1ms, 1ns)"
	}
	return l.timed(ms, formula, func(d any) *bake.Node {
		return authored.Node("delay", d, l.child(e, s))
	})
}

func runOnceSkips(l *lowering, e *element) bool {
	return l.flag(e, "then_skip", true) || anyChildSkips(l, e)
}

func runOnce(l *lowering, e *element, s skip) *bake.Node {
	// The outcome is 0 until the child has finished, then 1 for success or 2.
	outcome := l.helper("outcome", blob.TypeInt)
	record := func(value string) []*bake.Node { return []*bake.Node{set(outcome, value)} }
	var first *bake.Node
	if anyChildSkips(l, e) {
		// A skip does not count as the one run.
		counter := l.helper("skips", blob.TypeInt)
		unlessSkipped := func(value string) []*bake.Node {
			nodes := record(bake.Var(counter) + " > 0 ? 0 : " + value)
			if s.counter != "" {
				nodes = append(nodes, set(s.counter, bake.Var(s.counter)+" + "+bake.Var(counter)))
			}
			return nodes
		}
		first = all(set(counter, "0"), after(l.child(e, skip{s.result, counter}), unlessSkipped("1"), unlessSkipped("2")))
	} else {
		first = after(l.child(e, s), record("1"), record("2"))
	}
	later := s.node()
	if !l.flag(e, "then_skip", true) {
		later = holds("%s == 1", outcome)
	}
	return foreign("IfThenElse", holds("%s == 0", outcome), first, later)
}

// gate runs child if test succeeds on its start, and else gives a result.
func gate(test, child *bake.Node, otherwise string, s skip) *bake.Node {
	switch otherwise {
	case failure:
		return all(test, child)
	case running:
		return all(await(test), child)
	}
	return foreign("IfThenElse", test, child, s.give(otherwise))
}

func precondition(l *lowering, e *element, s skip) *bake.Node {
	// Only the child's end, and no halt, makes the node test again.
	passed := l.helper("passed", blob.TypeBool)
	condition, _ := e.attr("if")
	test := parent("selector", holds("%s", passed), all(l.test(condition, true), set(passed, "true")))
	rearm := []*bake.Node{set(passed, "false")}
	return gate(test, after(l.child(e, s), rearm, rearm), l.status(e, "else", failure), s)
}

func skipUnlessUpdated(l *lowering, e *element, s skip) *bake.Node {
	return gate(wasEntryUpdated(l, e, s), l.child(e, s), skipped, s)
}

func waitValueUpdate(l *lowering, e *element, s skip) *bake.Node {
	return gate(wasEntryUpdated(l, e, s), l.child(e, s), running, s)
}

var typeEvidence = map[string]evidence{"Int": isWhole | declared, "Double": isReal, "Bool": isBool, "String": looksText}

func blackboardCheck(typ string) translation {
	return func(l *lowering, e *element, s skip) *bake.Node {
		a, hasA := e.attr("value_A")
		b, hasB := e.attr("value_B")
		test := authored.Always(failure)
		if hasA && hasB {
			left, right := l.operand(a), l.operand(b)
			op, shown := "==", typeEvidence[typ]
			if typ != "String" {
				op, shown = matches, shown|holdsNumber
			}
			l.observe(left).add(shown)
			l.observe(right).add(shown)
			if left.port && right.port && typ != "String" {
				left = &term{value: interpret(a.value)}
			}
			test = l.truth(b, l.comparing(operation(op, left, right), a, b))
		} else {
			l.warn(e.pos, "%s lacks value_A or value_B, so it never runs its child", e.tag)
		}
		return foreign("WhileDoElse", test, l.child(e, s), s.give(l.status(e, "return_on_mismatch", failure)))
	}
}

package btcpp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/base/suggest"
)

type translation func(l *lowering, e *element, s skip) *bake.Node

// builtin describes a node type that BehaviorTree.CPP has.
type builtin struct {
	// least and most bound the number of children.
	least, most int
	ports       []string
	translate   translation
	// skips says whether the node may give SKIPPED. Nil is never.
	skips func(*lowering, *element) bool
	// recent marks a name that applications were free to use before format 4.
	recent bool
}

const many = math.MaxInt

var (
	builtins       map[string]builtin
	foldedBuiltins = map[string]string{}
)

// The table is filled here because its functions refer back to it.
func init() {
	leaf := func(t translation, ports ...string) builtin { return builtin{ports: ports, translate: t} }
	decorator := func(t translation, ports ...string) builtin {
		return builtin{least: 1, most: 1, ports: ports, translate: t, skips: anyChildSkips}
	}
	control := func(t translation, ports ...string) builtin {
		return builtin{least: 1, most: many, ports: ports, translate: t, skips: allChildrenSkip}
	}
	branching := func(t translation) builtin { return builtin{least: 2, most: 3, translate: t, skips: anyBranchSkips} }
	recent := func(b builtin) builtin { b.recent = true; return b }
	skipping := func(b builtin, skips func(*lowering, *element) bool) builtin { b.skips = skips; return b }
	onPort := func(name string) func(*lowering, *element) bool {
		return func(l *lowering, e *element) bool {
			result, _ := status(e, name, "")
			return result == skipped || anyChildSkips(l, e)
		}
	}

	builtins = map[string]builtin{
		"Sequence":           control(composite("sequence", success)),
		"Fallback":           control(composite("selector", failure)),
		"ReactiveSequence":   control(composite("reactive_sequence", success)),
		"ReactiveFallback":   control(composite("reactive_selector", failure)),
		"AsyncSequence":      control(yielding("AsyncSequence", success)),
		"AsyncFallback":      control(yielding("AsyncFallback", failure)),
		"SequenceWithMemory": control(yielding("SequenceWithMemory", success)),
		"SequenceStar":       control(sequenceStar),
		"Parallel": skipping(control(parallel,
			"success_count", "failure_count", "success_threshold", "failure_threshold", "threshold"), nil),
		"ParallelAll": recent(control(parallelAll, "max_failures")),
		"IfThenElse":  branching(ifThenElse),
		"WhileDoElse": branching(whileDoElse),
		"TryCatch":    {least: 2, most: many, ports: []string{"catch_on_halt"}, translate: tryCatch, recent: true},

		"Inverter":                decorator(inverter),
		"ForceSuccess":            decorator(force(success)),
		"ForceFailure":            decorator(force(failure)),
		"Repeat":                  decorator(loop("repeat", "Repeat", "num_cycles", failure), "num_cycles"),
		"RetryUntilSuccessful":    decorator(loop("retry", "RetryUntilSuccessful", "num_attempts", success), "num_attempts"),
		"KeepRunningUntilFailure": skipping(decorator(keepRunning), nil),
		"Timeout":                 decorator(timeout, "msec"),
		"Delay":                   decorator(delay, "delay_msec"),
		"RunOnce":                 recent(skipping(decorator(runOnce, "then_skip"), runOnceSkips)),
		"Precondition":            recent(skipping(decorator(precondition, "if", "else"), onPort("else"))),
		"SkipUnlessUpdated":       recent(skipping(decorator(skipUnlessUpdated, "entry"), func(*lowering, *element) bool { return true })),
		"WaitValueUpdate":         recent(decorator(waitValueUpdate, "entry")),

		"AlwaysSuccess":   leaf(fixed(success)),
		"AlwaysFailure":   leaf(fixed(failure)),
		"SetBlackboard":   leaf(setBlackboard, "value", "output_key"),
		"UnsetBlackboard": recent(leaf(unsetBlackboard, "key")),
		"Script":          recent(leaf(script, "code")),
		"ScriptCondition": recent(leaf(scriptCondition, "code")),
		"Sleep":           recent(leaf(sleep, "msec")),
		"WasEntryUpdated": recent(leaf(wasEntryUpdated, "entry")),
	}
	builtins["RetryUntilSuccesful"] = builtins["RetryUntilSuccessful"]
	for _, typ := range []string{"Int", "Double", "String", "Bool"} {
		builtins["BlackboardCheck"+typ] = decorator(blackboardCheck(typ), "value_A", "value_B", "return_on_mismatch")
		builtins["Loop"+typ] = recent(skipping(decorator(loopOver(typ), "queue", "if_empty", "value"), func(_ *lowering, e *element) bool {
			return strings.EqualFold(e.value("if_empty"), skipped)
		}))
	}
	cases := []string{"variable", "case_1"}
	for n := 2; n <= 6; n++ {
		cases = append(cases, fmt.Sprint("case_", n))
		builtins[fmt.Sprint("Switch", n)] = builtin{least: n + 1, most: n + 1, ports: cases, translate: switchOn, skips: anyChildSkips}
	}
	for name := range builtins {
		foldedBuiltins[suggest.Fold(name)] = name
	}
}

// builtin returns the built-in type of e, unless the application has its own of that name.
func (l *lowering) builtin(e *element) (builtin, bool) {
	name, _ := typeOf(e)
	b, ok := builtins[name]
	if ok && b.recent {
		_, hasOwnPort := port(e, b.ports...)
		if !hasOwnPort && (len(ports(e)) > 0 || l.format3() && l.project.model(name) != nil) {
			return b, false
		}
	}
	return b, ok
}

// checked translates a built-in node, if it has the children that its type needs.
func (l *lowering) checked(e *element, b builtin, s skip) *bake.Node {
	name, _ := typeOf(e)
	if n := len(e.children); n < b.least || n > b.most {
		return l.refuse(e.pos, "%s takes %s, not %d", name, b.arity(), n)
	}
	for _, a := range ports(e) {
		if a.value != "" && !slices.Contains(b.ports, a.name) {
			l.warn(a.pos, "%s has no port %q%s; it is ignored", name, a.name, suggest.Hint(a.name, b.ports))
		}
	}
	return b.translate(l, e, s)
}

func (b builtin) arity() string {
	switch b.most {
	case 0:
		return "no children"
	case 1:
		return "exactly one child"
	case many:
		return fmt.Sprintf("%d or more children", b.least)
	case b.least:
		return fmt.Sprintf("exactly %d children", b.most)
	}
	return fmt.Sprintf("%d or %d children", b.least, b.most)
}

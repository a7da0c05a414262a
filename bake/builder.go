package bake

import (
	"runtime"

	"github.com/thicket/thicket/blob"
)

// build makes a node whose position is the line that called the builder.
func build(kind string, value any, children ...*Node) *Node {
	_, file, line, _ := runtime.Caller(2)
	return &Node{Kind: kind, Value: value, Children: children, Position: blob.Position{File: file, Line: line}}
}

// Condition calls a test of the game. It takes [Node.With] and [Node.Bind].
func Condition(name string) *Node { return build("condition", name) }

// Action calls an action of the game. It takes [Node.With] and [Node.Bind].
func Action(name string) *Node { return build("action", name) }

// Leaf calls what the game binds as either a condition or an action. It takes [Node.With] and [Node.Bind].
func Leaf(name string) *Node { return build("leaf", name) }

// Always gives "success", "failure" or "running".
func Always(result string) *Node { return build("always", result) }

// WaitFor runs until the agent has the signal, then consumes it and succeeds. It
// takes [Node.As] and [Node.Within].
func WaitFor(signal string) *Node { return build("wait_for", signal) }

// Signal succeeds if the agent has the signal, and consumes it. It takes [Node.As] and [Node.Within].
func Signal(name string) *Node { return build("signal", name) }

// Check succeeds if the expression is true.
func Check(expression string) *Node { return build("check", expression) }

// Reset clears the cooldown, limit or remembered place with that [Node.Key].
func Reset(key string) *Node { return build("reset", key) }

// Subtree stands for the named tree. It takes [Node.With] and [Node.Bind].
func Subtree(name string) *Node { return build("subtree", name) }

// RequestState asks the agent's body for a state. It takes [Node.Force].
func RequestState(state string) *Node { return build("request_state", state) }

// InState succeeds if the agent's body is in the state.
func InState(state string) *Node { return build("in_state", state) }

// WaitState runs until that state of the agent's body has ended.
func WaitState(state string) *Node { return build("wait_state", state) }

// Wait runs until the duration has passed.
func Wait(duration any) *Node { return build("wait", duration) }

// Between is a range, of which both ends count. It may stand for the duration or the count of a [Wait],
// a [Timeout], a [Timer], a [Delay], a [Cooldown], a [Repeat], a [Retry] and [Node.Every].
func Between(least, most any) any { return []any{least, most} }

// WaitBetween is a [Wait] that draws its duration on each start.
func WaitBetween(least, most any) *Node { return build("wait", Between(least, most)) }

// Set assigns an expression or a constant to a variable. [Node.With] adds more assignments.
func Set(variable string, value any) *Node { return build("set", nil).With(variable, value) }

// Sequence runs its children in order until one fails.
func Sequence(children ...*Node) *Node { return build("sequence", nil, children...) }

// Selector runs its children in order until one succeeds.
func Selector(children ...*Node) *Node { return build("selector", nil, children...) }

// ReactiveSequence is a [Sequence] that starts from its first child in every tick.
func ReactiveSequence(children ...*Node) *Node { return build("reactive_sequence", nil, children...) }

// ReactiveSelector is a [Selector] that starts from its first child in every tick.
func ReactiveSelector(children ...*Node) *Node { return build("reactive_selector", nil, children...) }

// Parallel runs its children side by side. It takes [Node.Succeed] and [Node.Fail].
func Parallel(children ...*Node) *Node { return build("parallel", nil, children...) }

// Random runs one child, drawn by [Node.Weight].
func Random(children ...*Node) *Node { return build("random", nil, children...) }

// RandomSelector is a [Selector] over an order drawn by [Node.Weight].
func RandomSelector(children ...*Node) *Node { return build("random_selector", nil, children...) }

// RandomSequence is a [Sequence] over an order drawn by [Node.Weight].
func RandomSequence(children ...*Node) *Node { return build("random_sequence", nil, children...) }

// Utility runs the child with the highest [Node.Score]. It takes [Node.Margin].
func Utility(children ...*Node) *Node { return build("utility", nil, children...) }

// Invert exchanges success and failure.
func Invert(child *Node) *Node { return build("invert", nil, child) }

// ForceSuccess succeeds when its child finishes.
func ForceSuccess(child *Node) *Node { return build("force_success", nil, child) }

// ForceFailure fails when its child finishes.
func ForceFailure(child *Node) *Node { return build("force_failure", nil, child) }

// UntilFail repeats its child until that fails, then succeeds.
func UntilFail(child *Node) *Node { return build("until_fail", nil, child) }

// Guard runs its child for as long as the test succeeds. It takes [Node.Every] and [Node.Force].
func Guard(test, child *Node) *Node { return build("guard", nil, test, child) }

// Uninterruptible keeps guards and reactive parents from halting its child.
func Uninterruptible(child *Node) *Node { return build("uninterruptible", true, child) }

// Repeat runs its child until it has succeeded so many times, or "forever". It takes [Node.SameTick].
func Repeat(times any, child *Node) *Node { return build("repeat", times, child) }

// Retry runs its child until it has failed so many times, or "forever". It takes [Node.SameTick].
func Retry(attempts any, child *Node) *Node { return build("retry", attempts, child) }

// Timeout halts its child and fails once the duration has passed.
func Timeout(duration any, child *Node) *Node { return build("timeout", duration, child) }

// Timer ticks its child, whatever that gives, until the duration has passed.
func Timer(duration any, child *Node) *Node { return build("timer", duration, child) }

// Delay waits, then runs its child.
func Delay(duration any, child *Node) *Node { return build("delay", duration, child) }

// Cooldown fails for a while after its child succeeded. It takes [Node.Key] and [Node.FromStart].
func Cooldown(duration any, child *Node) *Node { return build("cooldown", duration, child) }

// Limit fails once its child has finished so many times. It takes [Node.Count] and [Node.Key].
func Limit(times any, child *Node) *Node { return build("limit", times, child) }

// Chance runs its child with a probability from 0 to 1, and fails otherwise.
func Chance(probability any, child *Node) *Node { return build("chance", probability, child) }

// Semaphore holds a permit while its child runs. It takes [Node.Max], [Node.Per] and [Node.AgentScope].
func Semaphore(name string, child *Node) *Node { return build("semaphore", name, child) }

// Finally ticks cleanUp once after its child finishes or is halted.
func Finally(child, cleanUp *Node) *Node { return build("finally", nil, child, cleanUp) }

// Custom is a parent that the game wrote in Go. It takes [Node.With] and [Node.Bind].
func Custom(name string, children ...*Node) *Node { return build("custom", name, children...) }

// Switch runs the child whose [Node.Case] equals the expression, or else a last
// child that has none. It takes [Node.Reactive].
func Switch(expression string, children ...*Node) *Node {
	return build("switch", expression, children...)
}

// ForEach runs its child for each element of a list, which it puts in a
// variable such as "$at". It takes [Node.SameTick].
func ForEach(list, variable string, child *Node) *Node {
	return build("for_each", list, child).As(variable)
}

// Best leaves in a variable the element of a list for which the expression by
// is highest. It takes [Node.Where].
func Best(list, variable, by string) *Node { return build("best", list).As(variable).By(by) }

// Claim holds a permit of a semaphore for a free element of a list while its child runs, and puts
// that element in a variable. It takes [Node.Where], [Node.By] and [Node.Max].
func Claim(list, permit, variable string, child *Node) *Node {
	return build("claim", list, child).Set("permit", permit).As(variable)
}

// Service ticks service before its child's first tick, and again whenever the duration has passed.
func Service(every any, service, child *Node) *Node {
	return build("service", nil, service, child).Every(every)
}

// RestartOn starts its child anew whenever the expression's value changes.
func RestartOn(expression string, child *Node) *Node { return build("restart_on", expression, child) }

// OnSignal consumes the signal and runs its child to its end, or fails without
// it. It takes [Node.As], [Node.Within] and [Node.Restart].
func OnSignal(signal string, child *Node) *Node { return build("on_signal", signal, child) }

// Resumable remembers for a duration, or "forever", where its child was halted,
// and goes back there. It takes [Node.Key].
func Resumable(duration any, child *Node) *Node { return build("resumable", duration, child) }

// Run runs the tree that the expression names. It takes [Node.With] and [Node.Bind].
func Run(expression string) *Node { return build("run", expression) }

// Like names the template of a [Tree]. It takes [Template.With].
func Like(template string) *Template {
	return &Template{Name: template, Position: build("", nil).Position}
}

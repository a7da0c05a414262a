package kinds

import "github.com/thicket/thicket/internal/base/catalog"

// The settings that a node takes because of its parent.
var (
	Weight = Setting{Key: "weight", Type: Number, Default: "1", Help: "The child's share in a random parent's draw. With 0 it never runs."}
	Rating = Setting{Key: "score", Type: Score, Slot: SlotScores, Required: true,
		Help: "What a utility parent rates the child by: an expression or a scorer's name."}
	Case = Setting{Key: "case", Type: Values, Slot: SlotCases,
		Help: "The constant, or the list of them, for which a switch picks the child. The last child may have none."}

	ChildSettings = []*Setting{&Weight, &Rating, &Case}
)

// Disabled is a setting that any node takes.
var Disabled = flag("disabled", NoSlot, "Leaves the node, and all under it, out of the baked tree.")

var (
	allOrAny = []string{AllOf, AnyOf}
	sameTick = flag("same_tick", SlotSameTick, "Restarts the child at once, not in the next tick.")
	stateKey = Setting{Key: "key", Type: Name, Slot: SlotName, Help: "Nodes with one key share their state within an agent, and reset clears it."}
	element  = Setting{Key: "as", Type: Variable, Slot: SlotAs, Required: true, Help: "The variable that holds the element."}
	where    = Setting{Key: "where", Type: Expr, Slot: SlotWhere, Gives: "bool", Help: "What an element must pass."}
	received = Setting{Key: "as", Type: Variable, Slot: SlotAs, Help: "The variable that receives the signal's value."}
	within   = Setting{Key: "within", Type: Duration, Slot: SlotValue, Help: "Discards a signal that was sent longer ago than this."}
)

func name(help string) *Setting { return &Setting{Type: Name, Slot: SlotName, Help: help} }

func value(t Type, help string, words ...string) *Setting {
	return &Setting{Type: t, Slot: SlotValue, Help: help, Words: words}
}

func expr(gives, help string) *Setting {
	return &Setting{Type: Expr, Slot: SlotValue, Gives: gives, Help: help}
}

func flag(key string, slot Slot, help string) Setting {
	return Setting{Key: key, Type: Bool, Slot: slot, Default: "false", Help: help}
}

// The numbers are stored in .btb files and hashed, so they never change.
var table = []*Kind{
	{Key: "condition", Baked: 1, Shape: Leaf, Test: true, With: true, Value: name("The condition's name."),
		Calls: []string{catalog.Condition},
		Help:  "Calls a test of the game."},
	{Key: "action", Baked: 2, Shape: Leaf, With: true, Value: name("The action's name."),
		Calls: []string{catalog.Action, catalog.Intent},
		Help:  "Calls an action of the game, which may run for many ticks."},
	{Key: "leaf", Baked: 3, Shape: Leaf, Test: true, With: true, Value: name("The leaf's name."),
		Calls: []string{catalog.Action, catalog.Intent, catalog.Condition},
		Help:  "Calls a leaf that the game binds as either a condition or an action."},
	{Key: "always", Baked: 4, Shape: Leaf,
		Value: &Setting{Type: Choice, Slot: SlotName, Words: []string{"success", "failure", "running"}, Help: "The result."},
		Help:  "Gives a fixed result."},
	{Key: "wait", Baked: 5, Shape: Leaf, Value: value(Span, "How long, or the least and the most to draw from."),
		Help: "Runs until a duration has passed, then succeeds."},
	{Key: "wait_for", Baked: 6, Shape: Leaf, Signal: true, Value: name("The signal."), Settings: []Setting{received, within},
		Help: "Runs until the agent has a signal, then consumes it and succeeds."},
	{Key: "signal", Baked: 7, Shape: Leaf, Test: true, Signal: true, Value: name("The signal."), Settings: []Setting{received, within},
		Help: "Succeeds if the agent has a signal, and consumes it."},
	{Key: "check", Baked: 8, Shape: Leaf, Test: true, Value: expr("bool", "The expression."),
		Help: "Succeeds if an expression is true."},
	{Key: "set", Baked: 9, Shape: Leaf, Value: &Setting{Type: Assign, Slot: SlotArgs, Help: "Variables and their new values."},
		Help: "Assigns to variables, all at once, and succeeds."},
	{Key: "best", Baked: 42, Shape: Leaf, Test: true, Value: expr(Elements, "The list."), Settings: []Setting{
		element, where,
		{Key: "by", Type: Expr, Slot: SlotBy, Gives: "float", Required: true, Help: "An element's score."},
	}, Help: "Puts the element of a list with the highest score in a variable, and fails if there is none."},
	{Key: "reset", Baked: 10, Shape: Leaf, Value: name("The key."),
		Help: "Clears the cooldown, limit or remembered place with a key, and succeeds."},
	{Key: Subtree, Shape: Leaf, With: true, Value: name("The tree's name."),
		Help: "Stands for another tree, with its own state for each use."},
	{Key: "run", Baked: 47, Shape: Leaf, With: true, Value: expr("symbol", "An expression that gives the tree's name."),
		Help: "Runs a tree that is chosen while the game runs, and gives its result."},
	{Key: "request_state", Baked: 37, Shape: Leaf, Body: true, Value: name("The state."),
		Settings: []Setting{flag("force", SlotForce, "Leaves the present state even while it is locked.")},
		Help:     "Asks the agent's body for a state, and fails if it refuses."},
	{Key: "in_state", Baked: 38, Shape: Leaf, Body: true, Test: true, Value: name("The state."),
		Help: "Succeeds if the agent's body is in a state."},
	{Key: "wait_state", Baked: 39, Shape: Leaf, Body: true, Value: name("The state."),
		Help: "Runs until a state of the agent's body has ended."},

	{Key: "sequence", Baked: 11, Shape: List, Test: true, Help: "Runs its children in order until one fails."},
	{Key: "selector", Baked: 12, Shape: List, Test: true, Help: "Runs its children in order until one succeeds."},
	{Key: "reactive_sequence", Baked: 13, Shape: List, Help: "A sequence that starts from its first child in every tick."},
	{Key: "reactive_selector", Baked: 14, Shape: List, Help: "A selector that starts from its first child in every tick."},
	{Key: "parallel", Baked: 15, Shape: List, Settings: []Setting{
		{Key: "succeed", Type: Count, Slot: SlotValue, Words: allOrAny, Default: AllOf, Help: "How many children must succeed."},
		{Key: "fail", Type: Count, Slot: SlotUpper, Words: allOrAny, Default: AllOf, Help: "How many failures end it."},
	}, Help: "Runs all its children side by side."},
	{Key: "random", Baked: 16, Shape: List, ChildSetting: &Weight, Help: "Runs one child, drawn by weight."},
	{Key: "random_selector", Baked: 17, Shape: List, ChildSetting: &Weight, Help: "A selector over an order drawn by weight."},
	{Key: "random_sequence", Baked: 18, Shape: List, ChildSetting: &Weight, Help: "A sequence over an order drawn by weight."},
	{Key: "utility", Baked: 19, Shape: List, ChildSetting: &Rating, Settings: []Setting{
		{Key: "margin", Type: Number, Slot: SlotValue, Default: "0", Help: "The lead that a rival must exceed to displace the running child."},
	}, Help: "Runs the child with the highest score, and the next best if that fails."},
	{Key: "switch", Baked: 40, Shape: Cases, ChildSetting: &Case, Value: expr(Scalar, "The expression."),
		Settings: []Setting{flag("reactive", SlotReactive, "Picks in every tick, not only at the start.")},
		Help:     "Runs the child whose case equals a value."},

	{Key: "invert", Baked: 20, Shape: Wrap, Test: true, Help: "Exchanges success and failure."},
	{Key: "force_success", Baked: 21, Shape: Wrap, Help: "Succeeds when its child finishes."},
	{Key: "force_failure", Baked: 22, Shape: Wrap, Help: "Fails when its child finishes."},
	{Key: "until_fail", Baked: 23, Shape: Wrap, Help: "Repeats its child until that fails, then succeeds."},
	{Key: "guard", Baked: 24, Shape: Pair, Settings: []Setting{
		{Key: "every", Type: Span, Slot: SlotValue, ZeroIsNone: true, Help: "How long the test's result is kept."},
		flag("force", SlotForce, "Tests even while an uninterruptible node runs below."),
	}, Help: "Runs its child for as long as a test succeeds."},
	{Key: "on_signal", Baked: 45, Shape: Do, Signal: true, Value: name("The signal."), Settings: []Setting{
		received, within, flag("restart", SlotRestart, "Starts the child anew when the signal comes again."),
	}, Help: "Consumes a signal and runs its child to its end, or fails without the signal."},
	{Key: "restart_on", Baked: 44, Shape: Do, Value: expr("", "The expression."),
		Help: "Starts its child anew whenever a value changes."},
	{Key: "uninterruptible", Baked: 25, Shape: Do, Value: &Setting{Type: Bool, Help: "With false the node is only its child."},
		Help: "Keeps guards and reactive parents from halting its child."},
	{Key: "resumable", Baked: 46, Shape: Do, Value: value(Duration, "How long the place is remembered.", Forever),
		Settings: []Setting{{Key: "key", Type: Name, Slot: SlotName, Help: "Lets reset forget the place."}},
		Help:     "Remembers where its child was halted, and goes back there."},
	{Key: "repeat", Baked: 26, Shape: Do, Value: value(CountSpan, "How many successes.", Forever), Settings: []Setting{sameTick},
		Help: "Repeats its child while that succeeds."},
	{Key: "retry", Baked: 27, Shape: Do, Value: value(CountSpan, "How many attempts, with the first.", Forever), Settings: []Setting{sameTick},
		Help: "Repeats its child while that fails."},
	{Key: "for_each", Baked: 41, Shape: Do, Value: expr(Elements, "The list."), Settings: []Setting{element, sameTick},
		Help: "Runs its child for each element of a list, until it fails."},
	{Key: "timeout", Baked: 28, Shape: Do, Value: value(Span, "How long the child may run."),
		Help: "Halts its child and fails once a duration has passed."},
	{Key: "timer", Baked: 29, Shape: Do, Value: value(Span, "How long."),
		Help: "Ticks its child, whatever that gives, until a duration has passed."},
	{Key: "delay", Baked: 30, Shape: Do, Value: value(Span, "How long to wait."),
		Help: "Waits, then runs its child."},
	{Key: "cooldown", Baked: 31, Shape: Do, Value: value(Span, "How long to rest."), Settings: []Setting{
		{Key: "from", Type: Choice, Slot: SlotFromStart, Words: []string{"success", "start"}, Default: "success", Help: "What the rest is counted from."},
		stateKey,
	}, Help: "Fails for a while after its child succeeded."},
	{Key: "limit", Baked: 32, Shape: Do, Value: value(Count, "How many runs."), Settings: []Setting{
		{Key: "count", Type: Choice, Slot: SlotCount, Words: []string{"finishes", Starts, Successes}, Default: "finishes", Help: "Which runs of the child count."},
		stateKey,
	}, Help: "Fails once its child has run a number of times."},
	{Key: "chance", Baked: 33, Shape: Do, Value: value(Fraction, "The probability, from 0 to 1."),
		Help: "Runs its child with a probability, and fails otherwise."},
	{Key: "semaphore", Baked: 34, Shape: Do, Permit: true, Value: name("The semaphore's name."), Settings: []Setting{
		{Key: "max", Type: Count, Slot: SlotValue, Default: "1", Help: "How many permits there are."},
		{Key: "per", Type: Expr, Slot: SlotPer, Gives: Scalar, Help: "Keeps separate permits for each value of this variable or expression."},
		{Key: "scope", Type: Choice, Slot: SlotAgentScope, Words: []string{"shared", "agent"}, Default: "shared", Help: "Whose the permits are."},
	}, Help: "Holds a permit while its child runs, and fails if there is none."},
	{Key: "claim", Baked: 48, Shape: Do, Permit: true, Value: expr(Elements, "The list."), Settings: []Setting{
		{Key: "permit", Type: Name, Slot: SlotName, Required: true, Help: "The semaphore that counts the holders of each element."},
		{Key: "as", Type: Variable, Slot: SlotAs, Gives: Scalar, Required: true, Help: element.Help},
		where,
		{Key: "by", Type: Expr, Slot: SlotBy, Gives: "float", Help: "An element's score."},
		{Key: "max", Type: Count, Slot: SlotUpper, Default: "1", Help: "How many permits an element has."},
	}, Help: "Holds a permit for the best free element of a list while its child runs, and fails if there is none."},
	{Key: "service", Baked: 43, Shape: Pair, Settings: []Setting{
		{Key: "every", Type: Span, Slot: SlotValue, Required: true, Help: "How long the service rests between its ticks."},
	}, Help: "Ticks a node at intervals while its child runs."},
	{Key: "finally", Baked: 35, Shape: Pair, DoFirst: true, Help: "Ticks a clean-up node once after its child finishes or is halted."},
	{Key: "custom", Baked: 36, Shape: Open, With: true, Value: name("The parent's name."),
		Calls: []string{catalog.Parent},
		Help:  "A parent that the game wrote in Go."},
}

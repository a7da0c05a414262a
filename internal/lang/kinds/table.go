package kinds

import "github.com/thicket/thicket/blob"

// The settings that a node takes because of its parent.
var (
	Weight = Setting{Key: "weight", Type: Number, Default: "1", Help: "The child's share in a random parent's draw. With 0 it never runs."}
	Rating = Setting{Key: "score", Type: Score, Required: true, Help: "What a utility parent rates the child by: an expression or a scorer's name."}
)

var (
	allOrAny = []string{"all", "any"}
	forever  = []string{"forever"}
	sameTick = flag("same_tick", "Restarts the child at once, not in the next tick.")
	stateKey = Setting{Key: "key", Type: Name, Help: "Nodes with one key share their state within an agent, and reset clears it."}
)

func value(t Type, help string, words ...string) *Setting {
	return &Setting{Type: t, Help: help, Words: words}
}

func flag(key, help string) Setting {
	return Setting{Key: key, Type: Bool, Default: "false", Help: help}
}

var table = []*Kind{
	{Baked: blob.KindCondition, Shape: Leaf, Test: true, With: true, Value: value(Name, "The condition's name."),
		Help: "Calls a test of the game."},
	{Baked: blob.KindAction, Shape: Leaf, With: true, Value: value(Name, "The action's name."),
		Help: "Calls an action of the game, which may run for many ticks."},
	{Baked: blob.KindLeaf, Shape: Leaf, Test: true, With: true, Value: value(Name, "The leaf's name."),
		Help: "Calls a leaf that the game binds as either a condition or an action."},
	{Baked: blob.KindAlways, Shape: Leaf, Value: value(Choice, "The result.", "success", "failure", "running"),
		Help: "Gives a fixed result."},
	{Baked: blob.KindWait, Shape: Leaf, Value: value(Span, "How long, or the least and the most to draw from."),
		Help: "Runs until a duration has passed, then succeeds."},
	{Baked: blob.KindWaitFor, Shape: Leaf, Value: value(Name, "The signal."),
		Help: "Runs until the agent has a signal, then consumes it and succeeds."},
	{Baked: blob.KindSignal, Shape: Leaf, Test: true, Value: value(Name, "The signal."),
		Help: "Succeeds if the agent has a signal, and consumes it."},
	{Baked: blob.KindCheck, Shape: Leaf, Test: true, Value: value(Expr, "The expression."),
		Help: "Succeeds if an expression is true."},
	{Baked: blob.KindSet, Shape: Leaf, Value: value(Assign, "Variables and their new values."),
		Help: "Assigns to variables, all at once, and succeeds."},
	{Baked: blob.KindReset, Shape: Leaf, Value: value(Name, "The key."),
		Help: "Clears the cooldown or limit with a key, and succeeds."},
	{Key: Subtree, Shape: Leaf, With: true, Value: value(Name, "The tree's name."),
		Help: "Stands for another tree, with its own state for each use."},
	{Baked: blob.KindRequestState, Shape: Leaf, Value: value(Name, "The state."),
		Settings: []Setting{flag("force", "Leaves the present state even while it is locked.")},
		Help:     "Asks the agent's body for a state, and fails if it refuses."},
	{Baked: blob.KindInState, Shape: Leaf, Test: true, Value: value(Name, "The state."),
		Help: "Succeeds if the agent's body is in a state."},
	{Baked: blob.KindWaitState, Shape: Leaf, Value: value(Name, "The state."),
		Help: "Runs until a state of the agent's body has ended."},

	{Baked: blob.KindSequence, Shape: List, Test: true, Help: "Runs its children in order until one fails."},
	{Baked: blob.KindSelector, Shape: List, Test: true, Help: "Runs its children in order until one succeeds."},
	{Baked: blob.KindReactiveSequence, Shape: List, Help: "A sequence that starts from its first child in every tick."},
	{Baked: blob.KindReactiveSelector, Shape: List, Help: "A selector that starts from its first child in every tick."},
	{Baked: blob.KindParallel, Shape: List, Settings: []Setting{
		{Key: "succeed", Type: Count, Words: allOrAny, Default: "all", Help: "How many children must succeed."},
		{Key: "fail", Type: Count, Words: allOrAny, Default: "all", Help: "How many failures end it."},
	}, Help: "Runs all its children side by side."},
	{Baked: blob.KindRandom, Shape: List, ChildSetting: &Weight, Help: "Runs one child, drawn by weight."},
	{Baked: blob.KindRandomSelector, Shape: List, ChildSetting: &Weight, Help: "A selector over an order drawn by weight."},
	{Baked: blob.KindRandomSequence, Shape: List, ChildSetting: &Weight, Help: "A sequence over an order drawn by weight."},
	{Baked: blob.KindUtility, Shape: List, ChildSetting: &Rating, Settings: []Setting{
		{Key: "margin", Type: Number, Default: "0", Help: "The lead that a rival must exceed to displace the running child."},
	}, Help: "Runs the child with the highest score, and the next best if that fails."},

	{Baked: blob.KindInvert, Shape: Wrap, Test: true, Help: "Exchanges success and failure."},
	{Baked: blob.KindForceSuccess, Shape: Wrap, Help: "Succeeds when its child finishes."},
	{Baked: blob.KindForceFailure, Shape: Wrap, Help: "Fails when its child finishes."},
	{Baked: blob.KindUntilFail, Shape: Wrap, Help: "Repeats its child until that fails, then succeeds."},
	{Baked: blob.KindGuard, Shape: Pair, Settings: []Setting{
		{Key: "every", Type: Duration, Help: "How long the test's result is kept."},
		flag("force", "Tests even while an uninterruptible node runs below."),
	}, Help: "Runs its child for as long as a test succeeds."},
	{Baked: blob.KindUninterruptible, Shape: Do, Value: value(Bool, "With false the node is only its child."),
		Help: "Keeps guards and reactive parents from halting its child."},
	{Baked: blob.KindRepeat, Shape: Do, Value: value(Count, "How many successes.", forever...), Settings: []Setting{sameTick},
		Help: "Repeats its child while that succeeds."},
	{Baked: blob.KindRetry, Shape: Do, Value: value(Count, "How many attempts, with the first.", forever...), Settings: []Setting{sameTick},
		Help: "Repeats its child while that fails."},
	{Baked: blob.KindTimeout, Shape: Do, Value: value(Duration, "How long the child may run."),
		Help: "Halts its child and fails once a duration has passed."},
	{Baked: blob.KindTimer, Shape: Do, Value: value(Duration, "How long."),
		Help: "Ticks its child, whatever that gives, until a duration has passed."},
	{Baked: blob.KindDelay, Shape: Do, Value: value(Duration, "How long to wait."),
		Help: "Waits, then runs its child."},
	{Baked: blob.KindCooldown, Shape: Do, Value: value(Duration, "How long to rest."), Settings: []Setting{
		{Key: "from", Type: Choice, Words: []string{"success", "start"}, Default: "success", Help: "What the rest is counted from."},
		stateKey,
	}, Help: "Fails for a while after its child succeeded."},
	{Baked: blob.KindLimit, Shape: Do, Value: value(Count, "How many runs."), Settings: []Setting{stateKey},
		Help: "Fails once its child has finished a number of times."},
	{Baked: blob.KindChance, Shape: Do, Value: value(Fraction, "The probability, from 0 to 1."),
		Help: "Runs its child with a probability, and fails otherwise."},
	{Baked: blob.KindSemaphore, Shape: Do, Value: value(Name, "The semaphore's name."), Settings: []Setting{
		{Key: "max", Type: Count, Default: "1", Help: "How many permits there are."},
		{Key: "per", Type: Variable, Help: "Keeps separate permits for each value of this variable."},
		{Key: "scope", Type: Choice, Words: []string{"shared", "agent"}, Default: "shared", Help: "Whose the permits are."},
	}, Help: "Holds a permit while its child runs, and fails if there is none."},
	{Baked: blob.KindFinally, Shape: Pair, Help: "Ticks a clean-up node once after its child finishes or is halted."},
	{Baked: blob.KindCustom, Shape: Open, With: true, Value: value(Name, "The parent's name."),
		Help: "A parent that the game wrote in Go."},
}

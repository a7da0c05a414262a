package bake

// Weight sets the node's share in the draw of a random parent.
func (n *Node) Weight(weight any) *Node { return n.Set("weight", weight) }

// Score sets what a [Utility] parent rates the node by: an expression, or the name of a scorer.
func (n *Node) Score(score any) *Node { return n.Set("score", score) }

// Succeed sets how many children of a [Parallel] must succeed: a number, "all" or "any".
func (n *Node) Succeed(count any) *Node { return n.Set("succeed", count) }

// Fail sets how many failures end a [Parallel]: a number, "all" or "any".
func (n *Node) Fail(count any) *Node { return n.Set("fail", count) }

// Margin sets the lead that a rival must exceed to displace the running child of a [Utility].
func (n *Node) Margin(lead any) *Node { return n.Set("margin", lead) }

// Every sets how long a [Guard] keeps its test's result.
func (n *Node) Every(duration any) *Node { return n.Set("every", duration) }

// Force makes a [Guard] test above an uninterruptible node, or a [RequestState] break a lock.
func (n *Node) Force() *Node { return n.Set("force", true) }

// SameTick makes a [Repeat], a [Retry] or a [ForEach] restart its child at once.
func (n *Node) SameTick() *Node { return n.Set("same_tick", true) }

// FromStart makes a [Cooldown] count from its child's start.
func (n *Node) FromStart() *Node { return n.Set("from", "start") }

// Key makes cooldowns or limits share their state within an agent, and lets [Reset]
// clear it. It also lets [Reset] clear the place of a [Resumable].
func (n *Node) Key(key string) *Node { return n.Set("key", key) }

// Max sets how many permits a [Semaphore] has, or each element of a [Claim].
func (n *Node) Max(permits any) *Node { return n.Set("max", permits) }

// Per makes a [Semaphore] keep separate permits for each value of a variable or an
// expression, such as "$prey".
func (n *Node) Per(variable string) *Node { return n.Set("per", variable) }

// AgentScope makes the permits of a [Semaphore] the agent's own.
func (n *Node) AgentScope() *Node { return n.Set("scope", "agent") }

// Scorer is [Node.Score] for a scorer of the game's that takes parameters.
func (n *Node) Scorer(name string, with map[string]any) *Node {
	return n.Score(map[string]any{"scorer": name, "with": with})
}

// Case sets the constants for which a [Switch] picks the node.
func (n *Node) Case(constants ...any) *Node { return n.Set("case", constants) }

// Reactive makes a [Switch] pick in every tick.
func (n *Node) Reactive() *Node { return n.Set("reactive", true) }

// As names the variable, such as "$at", that receives a signal's value.
func (n *Node) As(variable string) *Node { return n.Set("as", variable) }

// Within discards a signal that was sent more than the duration ago.
func (n *Node) Within(duration any) *Node { return n.Set("within", duration) }

// Restart makes an [OnSignal] start its child anew when the signal comes again.
func (n *Node) Restart() *Node { return n.Set("restart", true) }

// Where sets the expression that an element of a [Best] or a [Claim] must pass.
func (n *Node) Where(expression string) *Node { return n.Set("where", expression) }

// By sets the score by which a [Claim] picks its element.
func (n *Node) By(expression string) *Node { return n.Set("by", expression) }

// Count sets which runs a [Limit] counts: "finishes", "starts" or "successes".
func (n *Node) Count(runs string) *Node { return n.Set("count", runs) }

// Disabled leaves the node, and all under it, out of the baked tree.
func (n *Node) Disabled() *Node { return n.Set("disabled", true) }

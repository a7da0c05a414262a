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

// SameTick makes a [Repeat] or a [Retry] restart its child at once.
func (n *Node) SameTick() *Node { return n.Set("same_tick", true) }

// FromStart makes a [Cooldown] count from its child's start.
func (n *Node) FromStart() *Node { return n.Set("from", "start") }

// Key makes cooldowns or limits share their state within an agent, and lets [Reset] clear it.
func (n *Node) Key(key string) *Node { return n.Set("key", key) }

// Max sets how many permits a [Semaphore] has.
func (n *Node) Max(permits any) *Node { return n.Set("max", permits) }

// Per makes a [Semaphore] keep separate permits for each value of a variable, such as "$prey".
func (n *Node) Per(variable string) *Node { return n.Set("per", variable) }

// AgentScope makes the permits of a [Semaphore] the agent's own.
func (n *Node) AgentScope() *Node { return n.Set("scope", "agent") }

// Scorer is [Node.Score] for a scorer of the game's that takes parameters.
func (n *Node) Scorer(name string, with map[string]any) *Node {
	return n.Score(map[string]any{"scorer": name, "with": with})
}

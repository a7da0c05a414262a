package systems

import "github.com/thicket/thicket/internal/runtime/sim"

// Option configures [NewBehaviorTree].
type Option interface{ apply(*sim.Config) }

type optionFunc func(*sim.Config)

func (f optionFunc) apply(c *sim.Config) { f(c) }

// Seed sets the number from which, with its entity, each agent's random stream
// is derived. The default is 0.
func Seed(seed uint64) Option { return optionFunc(func(c *sim.Config) { c.Seed = seed }) }

// Workers says that the leaves write only their own agent. Agents then tick together, on n
// goroutines of which the caller of Update is one, and results do not depend on n. Batch
// leaves get many agents at once. Look-ups and shared variables keep the values that they
// had when the frame began.
func Workers(n int) Option { return optionFunc(func(c *sim.Config) { c.Workers = max(n, 1) }) }

// InOrder names the default, and overrules [Workers]: a frame is a plain loop. Each agent
// finishes its tick before the next begins, in the order of the ECS's query, and sees what
// those before it did. Batch leaves get one agent at a time.
func InOrder() Option { return optionFunc(func(c *sim.Config) { c.InOrder = true }) }

// BlockSize sets the most agents that are ticked together, from 1 to 65,536. No
// game needs it: the system chooses, and results do not depend on the size as long
// as leaves write only their own agent.
func BlockSize(rows int) Option { return optionFunc(func(c *sim.Config) { c.BlockSize = rows }) }

// NoSleep ticks agents even when that can change nothing. Results are the same;
// a profile then counts every tick.
func NoSleep() Option { return optionFunc(func(c *sim.Config) { c.NoSleep = true }) }

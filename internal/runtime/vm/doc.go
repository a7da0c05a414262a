// Package vm ticks blocks of agents. It knows no ECS: a host maps the rows
// of its tables into a [Block], and supplies the leaves.
//
// # Nodes become instructions
//
// [Compile] lowers a tree to a few kinds of instructions (code.go), each of
// which names the instructions that follow it. Composites that only route leave
// nothing behind. The rule of a node kind stands once, in the function that
// lowers it, and speaks of one agent.
//
// # Two ways to run them
//
// Block.run (route.go) sends lists of agents through the instructions, so that
// no branch depends on an agent's data. A list that is too short to repay that
// is handed to Block.walk (walk.go), which takes each agent to the end of its
// tick. An agent sees the same calls either way.
//
// # Cursors and lanes
//
// Nodes are numbered in pre-order, so one number, the cursor, says everything
// that runs: the node it names and that node's ancestors. A node is starting
// when the cursor lies outside its subtree.
//
// Running passes straight up through most parents, so the node that gives it
// can move the cursor and halt what ran before, there and then. The parents
// that act on a running child (parallel, timer, custom, and finally for its
// clean-up) give that child a lane: a cursor of its own, kept in the agent's
// record. In the lane above, such a parent looks like a leaf.
//
// A [Row] carries the cursor of the current lane. Every change is written
// through to memory at once, so entering or leaving a lane only reloads it.
//
// # A tick can be suspended
//
// All that a tick remembers lies in the agent's state and record. So an agent
// that needs something shared, such as a permit, can wait at that instruction
// while the others finish, and go on when the host calls [Block.Resume].
//
// # Calls
//
// A run node ticks another program for the same rows (callee.go), with a record
// from that program's [Frames] and a second form of its code. What an agent shares
// with its callees lies in its own record, which the [Library] widens for that.
//
// # Adding a node kind
//
// Give it a row in rules.go: one function takes its settings and storage, and
// one lowers it. If it holds something while it runs, set node.onHalt. If it
// changes state or reads the world, it must use lowering.keepAwake, or agents
// will sleep through it. If it has storage that outlasts a tick, a [Plan] must carry
// that to an edited tree: see move.goOn and Plan.planKept.
//
// A small function that builds a closure for ticks is marked go:noinline. When
// the compiler inlines one, it inlines nothing into its copy of the closure.
package vm

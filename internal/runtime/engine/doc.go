// Package engine ticks blocks of agents that share a tree. It knows no ECS: a
// host finds the rows, supplies the leaves and points at the component columns.
//
// # One node for many agents
//
// [Block.Run] visits each node once with the list of rows that reach it. A node
// appends each row that finishes to its parent's list of successes or failures.
// A row that goes on running is appended to neither: it just drops out.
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
// # Adding a node kind
//
// Give it a case in compiler.configure for its settings and storage, and one in
// Block.visit that calls its rule. If it holds something while it runs, release
// that in Block.abandon. If it changes state or reads the world, it must call
// Block.stir, or agents will sleep through it.
package engine

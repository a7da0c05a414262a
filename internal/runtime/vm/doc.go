// Package vm runs programs for blocks of agents. It knows no ECS: a host maps the
// rows of its tables into a [Block], and supplies the leaves.
//
// [Link] makes a [Tree] of a program and its leaves. It packs the instructions into
// 32 bytes each, looks up their steps among the [Rules], drops those that have
// nothing to do, and fuses the commonest pairs.
//
// # Three ways to run them
//
// A walk (walk.go) takes each agent to the end of its tick before it begins the
// next. Where agents may tick together, a long list is routed (route.go): each
// instruction runs once for all rows that reach it, so that no branch depends on an
// agent's data. Generated code (native.go) is a walk that was printed as Go. An agent
// sees the same calls in each.
//
// A [Row] carries the cursor of the current lane. Every change is written through
// to memory at once, so entering or leaving a lane only reloads it.
//
// # A tick can be suspended
//
// All that a tick remembers lies in the agent's state and record. So an agent that
// needs something shared, such as a permit, can wait at that instruction while the
// others finish, and go on when the host calls [Block.Resume]. For the same reason
// the interpreter can take over from generated code at any instruction.
//
// # Calls
//
// A run node ticks another tree for the same rows (callee.go), with a record from
// that tree's [CallPool]. What an agent shares with its callees lies in the record of
// its own tree, or is attached to that.
//
// A small function that builds a closure for ticks is marked go:noinline. When
// the compiler inlines one, it inlines nothing into its copy of the closure.
package vm

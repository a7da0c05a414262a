// Package reference interprets a baked tree by plain recursion, one agent at a
// time. It shares no code with the block engine, so that tests can use it as
// their oracle, and it is the "recursive" baseline of the benchmarks.
//
//   - To bind a tree to leaves: [NewSystem], [System.Add], [Host].
//   - To run a frame: [System.Advance], [Program.Tick] for each agent, [System.Commit].
//   - To add and remove agents: [Program.Spawn], [Agent.Halt], [Program.Release].
//   - To reach variables and signals: [Program.Variable], [Agent.Raise].
//
// A tick allocates nothing. It uses a map only for a semaphore with `per`.
// Leaves that fault and the nodes of body state machines are not modelled.
package reference

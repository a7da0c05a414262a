// Package reference interprets a baked tree by plain recursion, one agent at a
// time. It shares no code with the block engine, so that tests can use it as
// their oracle, and it is the "recursive" baseline of the benchmarks.
//
//   - To bind a tree to leaves and components: [NewSystem], [System.Add], [Host], [World].
//   - To run a frame: [System.Advance], [Program.Tick] for each agent, [System.Commit].
//   - To run one as workers do: [System.Workers], and [Program.Start] in place of Tick.
//   - To give an agent its own time: [Agent.SetPaused], [Agent.SetTimeScale], [Agent.UpdateBody].
//   - To add and remove agents: [Program.Spawn], [Agent.Halt], [Program.Release].
//   - To change an agent's tree: [Program.Take], [Program.Follow].
//   - To reach variables and signals: [Program.Variable], [Agent.Raise], [Agent.Send].
//   - To give an agent a state machine: [NewBody], [Host.Body].
//
// A tick allocates only to read components, to count permits and to start a run node.
// Leaves that fault are not modelled; other faults are counted in [System.Faults].
package reference

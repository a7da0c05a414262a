// Package systems holds the systems that run each frame: [BehaviorTree] ticks
// the agents, and [Bodies] their state machines.
//
// # Running trees
//
//   - Make the system: [NewBehaviorTree], with [Seed], [Filter], [Workers].
//   - Bind trees: [BehaviorTree.AddAll]; then give entities a [Tree.State].
//   - Each frame: [BehaviorTree.Update], which reports a [Fault] in the game's code.
//
// # Steering one agent
//
//   - [BehaviorTree.Stop], [BehaviorTree.Restart], [BehaviorTree.Pause], [BehaviorTree.Resume]
//   - Another tree: [BehaviorTree.SetTree], [BehaviorTree.RunOnce].
//   - [BehaviorTree.Signal], [BehaviorTree.SetRate], [BehaviorTree.SetTimeScale]
//   - Removal: [BehaviorTree.Despawn], or the ECS's own calls.
//
// # Saving and reloading
//
//   - A saved game: [BehaviorTree.Save], [BehaviorTree.CheckSave], [BehaviorTree.Restore].
//   - Rollback: [BehaviorTree.Snapshot], [BehaviorTree.Rollback].
//   - One agent to another world: [BehaviorTree.Detach], [BehaviorTree.Import].
//   - Edited trees: [BehaviorTree.Patch], [BehaviorTree.Reload], [BehaviorTree.Release].
//   - A save from before a patch: [Migrate], [MapTree], [BehaviorTree.LastMigration].
//
// # Finding out why
//
//   - What one agent is doing: [BehaviorTree.Inspect]. The last frame's counts: [BehaviorTree.Stats].
//   - One agent's recent frames as text: [BehaviorTree.Watch].
//   - Counts and time for each node: [BehaviorTree.SetProfiling], [Tree.Profile].
//
// Call a system from one goroutine at a time, and not from its leaves.
package systems

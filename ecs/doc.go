// Package ecs holds what a game touches: Thicket's components, and the leaves
// and handles through which trees reach the game. Import it as bt, since arche
// has an ecs package too.
//
// # Components
//
//   - [BehaviorTreeState] makes an entity an agent.
//   - [Brain] shows its intents to the game's systems.
//   - [Body] holds its place in a state machine.
//
// # Writing leaves
//
// Mark plain functions with //thicket:leaf, and let thicket generate register them
// with the result of [NewLeaves]. To register a closure by hand:
//
//   - For one agent: [Leaves.Condition], [Leaves.Action], [Leaves.Scorer].
//   - For many at once: [Leaves.BatchCondition], [Leaves.BatchAction].
//   - A decorator or composite of your own: [Leaves.Parent].
//   - An action that another system carries out: [NewIntent].
//   - A state's enter, update or exit hook: [Leaves.Hook].
//   - What a leaf needs besides: [With], [Scratch], [OnEnd], [Timed].
//   - The list of leaves for the editor and the baker: [Leaves.WriteList].
//
// # Reaching data
//
//   - The agent's own components: [Read], [Write].
//   - Another entity's: [Lookup].
//   - A tree's variables: [NewVar], [NewShared].
//   - Names for expressions: [Enum], [EnumValues], [Alias], [Resource].
//
// # Changing the world
//
// A change to the world's structure is a command, applied after the
// tick in the order of the issuers' entity IDs, then of issue. A command whose
// target is dead by then is dropped.
//
//   - [Agent.Despawn], [Agent.Signal]
//   - Add or remove a component: [Edit].
//   - Create an entity: [NewSpawner].
//   - Anything else, such as damage: [NewEvent].
//
// # Order between agents
//
// Each agent finishes its tick before the next begins, and sees what earlier ones did.
// A system with Workers ticks agents together, and its leaves write only their own.
package ecs

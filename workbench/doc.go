// Package workbench is an editor and a live debugger of behavior trees, in the
// browser. The web application is embedded, and works offline.
//
//   - Add it to a game: [New] with a [Config], then [Workbench.Listen].
//   - Use a server of the game's own: [Workbench.ServeHTTP], [Workbench.Token].
//   - Freeze the whole game while the debugger pauses it: [Workbench.Paused].
//   - Keep it working in a pause menu: [Workbench.Poll].
//   - Pick agents on a map: [Config.Map], [Dot].
//   - Record agents to a file, and look at it later: [Record], [RecordTo], [Config.Recording].
//
// The game never waits for a browser: requests are answered at the start of the
// system's Update, on the game's goroutine. Whoever has the token can change the
// folder's tree files and pause the game, so leave the workbench out of releases.
//
// To read an agent's last frames as text, see [systems.BehaviorTree.Watch].
package workbench

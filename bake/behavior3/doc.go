// Package behavior3 reads the JSON of the Behavior3 editor: tree exports,
// project exports and raw projects.
//
// Package load and the thicket command already use it. To read a file by hand,
// pass a [bake.Source] to [Format.Read]. docs/importing.md lists what each node
// becomes.
package behavior3

// Package bake turns authored trees and state machines into their baked form:
// it checks them, inlines subtrees and flattens them. A game that loads .btb
// files does not need it.
//
//   - Bake tree files of any format: package [github.com/thicket/thicket/bake/load].
//   - Write a tree in Go: [Tree], with [Sequence], [Action], [Guard] and the other
//     functions that return a [Node], then [Tree.Bake]. A parameter of type any
//     takes a constant or a variable, as described at [Field].
//   - Make many trees from one: [Like].
//   - Write a state machine in Go: [Machine], then [Machine.Bake].
//   - Bake many at once, and see warnings: [Bake], [Problems].
//   - Turn baked trees back into authored ones: [Unbake].
//   - Read a source format of your own: [Format], [Source], [File].
package bake

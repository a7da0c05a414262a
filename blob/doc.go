// Package blob holds baked behavior trees and state machines: flat, verified,
// immutable, and shared wherever their behavior is equal.
//
//   - Load a .btb file: [Decode].
//   - Find a tree: [Store.Named], [Store.ByID], [Store.ByHash]; a machine: [Store.Machine].
//   - Tell whether behavior changed: [Tree.Hash], [Machine.Hash].
//   - Walk a tree: [Tree.Node], [Tree.Children], [Tree.Data], [Tree.Variables], [Tree.Source].
//   - See its parameters and its inlined subtrees: [Tree.Params], [Tree.Calls].
//   - Write a .btb file: [NewStore], [Store.Encode].
//   - Make trees in a tool of your own: [NewTree], [NewMachine]. Package bake does
//     this for tree files and the Go builder.
package blob

// Package btcpp reads the XML trees of BehaviorTree.CPP and Groot, in formats
// 3 and 4.
//
// Package load and the thicket command already use it. To read a file by hand,
// pass a [bake.Source] to [Format.Read]. docs/importing.md lists what each
// element becomes.
package btcpp

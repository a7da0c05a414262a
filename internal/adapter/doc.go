// Package adapter holds the tests that every implementation of world.World must
// pass. The implementations are in the folders below it.
package adapter

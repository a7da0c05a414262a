// Package proof holds the property tests of the whole runtime. They run random
// trees with many differently scripted agents, and compare the system with
// package reference, with itself on more workers, and with its own promises.
//
// The seed is fixed. For a long run on other cases:
//
//	go test ./test/proof -rapid.checks 2000 -rapid.seed 0
package proof

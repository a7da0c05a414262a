// Package proof holds the property tests of the whole runtime. They run random
// trees with many differently scripted agents, and compare the system with
// package reference, with itself on more workers, and with its own promises.
//
// The seed is fixed. For a long run on other cases:
//
//	go test ./test/proof -rapid.checks 2000 -rapid.seed 0
//
// One test has thicket generate compile random trees, builds a copy of this package
// with them, and compares their ticks with the interpreter's and the reference's:
//
//	go test ./test/proof -run Generated -troupes 50 -first-troupe 100
package proof

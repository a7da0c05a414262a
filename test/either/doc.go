// Package either lets one test run on both ECSs: on arche, or with the build tag
// ark on Ark.
//
//	go test ./systems
//	go test -tags ark ./systems
//
// Write the test as for arche, with these imports:
//
//	test/either/ecs       for arche's packages ecs and generic
//	test/either/bt        for Thicket's package ecs
//	test/either/systems   for systems
//	test/either/treetest  for treetest
//
// Where the two ECSs share no spelling, use these:
//
//	type MemberOf ecs.Relation  for a struct that embeds ecs.Relation
//	ecs.Generation(e)           for e.Generation()
//	ecs.OnRemoval(fn)           for a listener of the game's own
//	systems.Listener(ai)        for ai.Listener()
//
// The last three packages hold aliases, which `make generate` keeps in step with
// the public API. Package ecs is written by hand, so a test that needs more of an
// ECS adds it there for both. A test that is about one ECS imports the real
// packages. The Makefile's ON_ARK lists the packages that are tested twice.
package either

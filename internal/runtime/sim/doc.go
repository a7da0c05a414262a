// Package host runs the engine on an arche world. Packages ecs and systems are
// its public faces.
//
// A [Registry] holds what the game declares: leaves, columns and variables. A
// [System] binds trees to it and owns the clock and the agents.
//
// Each frame the system finds the world's tables (tables.go), cuts them into
// jobs, and has workers scan each job for the rows that are due (scan.go) and
// tick them. It then reclaims the storage of vanished agents (census.go) and
// applies what the leaves have queued (commands.go).
package host

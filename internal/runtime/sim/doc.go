// Package sim runs trees on a world, frame by frame. The public packages ecs and
// systems, and their twins for Ark, are its faces.
//
// A [Registry] holds what the game declares. A [System] binds trees to it, and owns
// the clock and the agents.
//
// Each frame the system finds the world's tables and cuts them into jobs (frame.go).
// Workers scan each job for the rows that are due (scan.go) and tick them (job.go).
// The system then reclaims the storage of vanished agents (census.go), and applies
// what the leaves have queued (commands.go).
package sim

// Package value holds the data that all of the runtime shares: entities, statuses
// and agents' states, symbols and random streams, variables, and the memory that
// agents own. It knows nothing of trees' rules or of frames.
package value

package blob

// Limits of a baked tree.
const (
	// MaxNodes lets a running agent keep a node's index in 16 bits. It also
	// bounds the variables of a tree and the states of a machine.
	MaxNodes = 65535
	// MaxDepth bounds the recursion of a tick. It counts the root, and applies
	// to expressions too.
	MaxDepth = 256
	// MaxCount is the largest constant of a repeat, retry, limit or semaphore.
	// It lets an agent keep a counter in 32 bits.
	MaxCount = 1<<31 - 1
)

package layout

// ResetCounter notices a world's Reset, of which neither ECS tells. Both then
// empty their table of resources, so it keeps a mark there, behind the last
// element that a resource's ID can name.
type ResetCounter struct {
	resources *[]any
	index     int
	count     uint32
}

// NewResetCounter returns a counter for the world with that table.
func NewResetCounter(resources *[]any) ResetCounter {
	*resources = append(*resources, true)
	return ResetCounter{resources: resources, index: len(*resources) - 1}
}

// Count returns the resets so far. It only reads, unless there has been another.
func (c *ResetCounter) Count() uint32 {
	if table := *c.resources; c.index >= len(table) || table[c.index] == nil {
		// The table is shorter if the game has assigned a new world to the old.
		table = append(table, make([]any, max(c.index+1-len(table), 0))...)
		table[c.index] = true
		*c.resources = table
		c.count++
	}
	return c.count
}

package compile

import (
	"maps"
	"slices"

	"github.com/thicket/thicket/internal/runtime/program"
)

// dropNeedlessWaking keeps an OpWake only where it can be a tick's first, and none
// if no tick can do without one.
func dropNeedlessWaking(c *program.Code, entry address) {
	calm := func(in *instruction) bool { return in.Op != program.OpWake }
	c.Sleeps = reachable(c, calm, entry)[program.ExitRunning]
	needed := reachable(c, calm, append(slices.Collect(maps.Values(c.Nested)), entry)...)
	for at := range c.Instructions {
		if in := &c.Instructions[at]; in.Op == program.OpWake && (!c.Sleeps || !needed[at]) {
			in.Op = program.OpJump
		}
	}
}

// tidy drops the instructions that are not needed, and puts the others in the order in which they run.
func tidy(c *program.Code) {
	eachReference(c, func(at *address) {
		for c.Instructions[*at].Op == program.OpJump {
			*at = c.Instructions[*at].Yes
		}
	})
	used := reachable(c, func(*instruction) bool { return true }, append(slices.Collect(maps.Values(c.Nested)), c.Start)...)
	moved := make([]address, len(c.Instructions))
	for exit := range program.FirstInstruction {
		moved[exit] = exit
	}
	kept := make([]instruction, program.FirstInstruction)
	for at := address(len(c.Instructions)) - 1; at >= program.FirstInstruction; at-- {
		if used[at] {
			moved[at], kept = address(len(kept)), append(kept, c.Instructions[at])
		}
	}
	c.Instructions = slices.Clone(kept)
	eachReference(c, func(at *address) { *at = moved[*at] })
}

// reachable marks where agents can get from some places, if they go on only from the instructions that pass.
func reachable(c *program.Code, passes func(*instruction) bool, from ...address) []bool {
	reached := make([]bool, len(c.Instructions))
	for len(from) > 0 {
		at := from[len(from)-1]
		from = from[:len(from)-1]
		if reached[at] {
			continue
		}
		reached[at] = true
		if in := &c.Instructions[at]; at >= program.FirstInstruction && passes(in) {
			for _, next := range in.Successors() {
				from = append(from, *next)
			}
		}
	}
	return reached
}

func eachReference(c *program.Code, update func(*address)) {
	update(&c.Start)
	for n, entry := range c.Nested {
		update(&entry)
		c.Nested[n] = entry
	}
	for at := int(program.FirstInstruction); at < len(c.Instructions); at++ {
		for _, next := range c.Instructions[at].Successors() {
			update(next)
		}
	}
}

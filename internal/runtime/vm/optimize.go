package vm

import (
	"maps"
	"slices"
	"unsafe"
)

// optimize drops the instructions that are not needed, and puts the others in
// the order in which they run.
func (c *code) optimize() {
	c.eachReference(func(at *address) {
		for *at >= firstInstruction && c.instructions[*at].opcode == opJump {
			*at = c.instructions[*at].yes
		}
	})

	used := c.reachable(append(c.entries(), c.start), func(*instruction) bool { return true })
	moved := make([]address, len(c.instructions))
	for exit := range firstInstruction {
		moved[exit] = exit
	}
	kept, aside := make([]instruction, firstInstruction), c.haltsAfterActions()
	for _, last := range []bool{false, true} {
		for at := address(len(c.instructions)) - 1; at >= firstInstruction; at-- {
			if used[at] && aside[at] == last {
				moved[at] = address(len(kept))
				kept = append(kept, c.instructions[at])
			}
		}
	}
	c.instructions = slices.Clone(kept)
	c.eachReference(func(at *address) { *at = moved[*at] })
	c.packRanges()
}

// packRanges puts the operands of all comparisons side by side.
func (c *code) packRanges() {
	var ranges []rangeTest
	for _, in := range c.instructions {
		if in.opcode == opCompare {
			ranges = append(ranges, *(*rangeTest)(in.operand))
		}
	}
	next := 0
	for at := range c.instructions {
		if in := &c.instructions[at]; in.opcode == opCompare {
			in.operand, in.column = unsafe.Pointer(&ranges[next]), ranges[next].column
			next++
		}
	}
}

// haltsAfterActions marks the halts that only actions lead to. No list waits at
// one, and most ticks do not get there, so they need not take up the cache.
func (c *code) haltsAfterActions() []bool {
	marks := make([]bool, len(c.instructions))
	for at, in := range c.instructions {
		marks[at] = in.opcode == opHalt
	}
	for at := int(firstInstruction); at < len(c.instructions); at++ {
		if in := &c.instructions[at]; in.opcode != opHalt && !in.opcode.acts() {
			for _, next := range in.successors() {
				marks[*next] = false
			}
		}
	}
	return marks
}

// dropNeedlessWaking keeps an opKeepAwake only where it can be a tick's first,
// and none if no tick can do without one.
func (c *code) dropNeedlessWaking() {
	drowsy := func(in *instruction) bool { return in.opcode != opKeepAwake }
	c.sleeps = c.reachable([]address{c.entry}, drowsy)[exitRunning]
	needed := c.reachable(c.entries(), drowsy)
	for at := range c.instructions {
		if in := &c.instructions[at]; in.opcode == opKeepAwake && (!c.sleeps || !needed[at]) {
			in.opcode = opJump
		}
	}
}

func (c *code) entries() []address { return append(slices.Collect(maps.Values(c.nested)), c.entry) }

// reachable marks where agents can get from some places, if they go on only
// from the instructions that pass.
func (c *code) reachable(from []address, passes func(*instruction) bool) []bool {
	reached := make([]bool, len(c.instructions))
	for len(from) > 0 {
		at := from[len(from)-1]
		from = from[:len(from)-1]
		if reached[at] {
			continue
		}
		reached[at] = true
		if in := &c.instructions[at]; at >= firstInstruction && passes(in) {
			for _, next := range in.successors() {
				from = append(from, *next)
			}
		}
	}
	return reached
}

func (c *code) eachReference(update func(*address)) {
	update(&c.start)
	update(&c.entry)
	for n, entry := range c.nested {
		update(&entry)
		c.nested[n] = entry
	}
	for at := int(firstInstruction); at < len(c.instructions); at++ {
		for _, next := range c.instructions[at].successors() {
			update(next)
		}
	}
}

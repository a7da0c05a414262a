package vm

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// linker makes the interpreter's code of a program's, for one of its two roles.
type linker struct {
	*Tree
	source *program.Code
	called bool
	// all has the same addresses as the source.
	all []instruction
}

func (t *Tree) link(source *program.Code, called bool) scope {
	l := linker{Tree: t, source: source, called: called, all: make([]instruction, len(source.Instructions))}
	roots := append(slices.Collect(maps.Values(source.Nested)), source.Start)
	for i, root := range roots {
		roots[i] = l.skip(root)
	}
	var native *native
	if source == t.Program.Code {
		native = t.nativeIn(called)
	}
	for at, used := range l.reach(roots, true) {
		if used {
			l.fuse(&l.all[at])
			// Generated code may hand over there, so no fusion may drop it.
			if op := source.Instructions[at].Op; native != nil && (op == program.OpScore || op == program.OpAssign) {
				roots = append(roots, address(at))
			}
		}
	}
	c := l.pack(l.reach(roots, false))
	s := scope{first: &c.instructions[0], start: c.of[source.Start], native: native, constants: t.constants, tree: t, code: c}
	if called {
		s.sleeps, s.records = true, &t.CallRecords.records
	} else {
		s.sleeps, s.mirrors, s.records = source.Sleeps, !t.Optional, &t.Pool.Records
	}
	for _, in := range c.instructions {
		s.batches, s.testsBatches = s.batches || in.opcode.batch(), s.testsBatches || in.opcode == opTestBatch
	}
	return s
}

// skip returns the first instruction from at on that has something to do.
func (l *linker) skip(at address) address {
	return l.source.Skip(at, l.called, func(in *program.Instruction) bool {
		return in.Step == program.NoteTick && l.LastTick == 0 || in.Step == program.Tend && !l.Nodes[in.Node].Leaf.NeedsTending()
	})
}

// reach marks the instructions that agents can get to, and translates them first if asked to.
func (l *linker) reach(roots []address, translate bool) []bool {
	reached := make([]bool, len(l.all))
	for from := slices.Clone(roots); len(from) > 0; {
		at := from[len(from)-1]
		if from = from[:len(from)-1]; reached[at] || at < program.FirstInstruction {
			continue
		}
		if reached[at] = true; translate {
			l.all[at] = l.translate(&l.source.Instructions[at])
		}
		for _, next := range l.all[at].successors() {
			from = append(from, *next)
		}
	}
	return reached
}

func (l *linker) translate(from *program.Instruction) instruction {
	n := &l.Nodes[from.Node]
	in := instruction{node: from.Node, yes: l.skip(from.Yes), no: l.skip(from.No), other: l.skip(from.Other)}
	switch from.Op {
	case program.OpTest:
		in.opcode, in.operand = l.Leaf(n).test()
	case program.OpAct:
		in.opcode, in.operand = l.Leaf(n).action()
	case program.OpCheck:
		in.opcode, in.operand = l.check(n, from.X)
	case program.OpAssign:
		in.opcode, in.operand = opDecide, pack(l.assigner(n, from.Assignments))
		if in.yes == in.no || !slices.ContainsFunc(from.Assignments, func(a program.Assignment) bool { return a.From.Fallible }) {
			in.opcode, in.operand = opDo, pack(regardless(unpack[decision](in.operand)))
		}
	case program.OpBest:
		in.opcode, in.operand = opDecide, pack(nodeQuestion(Rules.pickBest, n))
	case program.OpScore:
		in.opcode, in.operand = opDo, pack(l.scorer(n, from.Cell))
	case program.OpStep:
		l.step(&in, n, from)
	case program.OpExplain:
		in.opcode, in.operand = opDo, pack(explainer(n, from.Reason))
	case program.OpLane:
		in.opcode, in.other = opLane, address(n.Lane)
	case program.OpMark:
		in.opcode, in.other = opMark, address(from.Result)
	default:
		in.opcode, in.span = plainOpcodes[from.Op], spanOf(from.Span)
	}
	return in
}

var plainOpcodes = map[program.Op]opcode{
	program.OpCall: opCall, program.OpBranch: opBranch, program.OpHalt: opHalt, program.OpWake: opWake, program.OpSuspend: opSuspend,
}

// fuse lets a test take over the halt that follows its failure, as under any guard.
// It makes one instruction of a branch around some effects, so that a list stays whole.
func (l *linker) fuse(in *instruction) {
	if halt := &l.all[in.no]; in.opcode.tests() && halt.opcode == opHalt {
		in.span, in.no = halt.span, halt.yes
	}
	if in.opcode != opBranch {
		return
	}
	if all := l.effects(in.yes, in.no); all != nil {
		*in = instruction{opcode: opDoIf, node: in.node, operand: pack(inTurn(all)), span: in.span, yes: in.no}
	} else if all := l.effects(in.no, in.yes); all != nil {
		*in = instruction{opcode: opDoIf, node: in.node, operand: pack(inTurn(all)), span: in.span.Complement(), yes: in.yes}
	}
}

// effects returns those on the way from one instruction to another, if nothing else lies there.
func (l *linker) effects(from, to address) (all []effect) {
	const most = 8
	for at := from; at != to; at = l.all[at].yes {
		if l.all[at].opcode != opDo || len(all) == most {
			return nil
		}
		all = append(all, unpack[effect](l.all[at].operand))
	}
	return all
}

//go:noinline
func inTurn(all []effect) effect {
	if len(all) == 1 {
		return all[0]
	}
	return func(b *Block, r Row) Row {
		for _, apply := range all {
			r = apply(b, r)
		}
		return r
	}
}

//go:noinline
func regardless(decide decision) effect {
	return func(b *Block, r Row) Row {
		decide(b, r)
		return r
	}
}

// pack puts the instructions that are used side by side, and the operands of all
// comparisons too. The halts that only actions lead to come last: no list waits at
// one, and most ticks do not get there.
func (l *linker) pack(used []bool) *code {
	last := make([]bool, len(l.all))
	for at := range l.all {
		last[at] = l.all[at].opcode == opHalt
	}
	compared := 0
	for at := range l.all {
		if in := &l.all[at]; used[at] && in.opcode != opHalt && !in.opcode.acts() {
			compared += value.One(in.opcode == opCompare)
			for _, next := range in.successors() {
				last[*next] = false
			}
		}
	}
	c := &code{instructions: make([]instruction, program.FirstInstruction), of: make([]address, len(l.all)), nested: l.source.Nested}
	for _, late := range [...]bool{false, true} {
		for at, in := range l.all {
			if used[at] && last[at] == late {
				c.of[at], c.instructions = address(len(c.instructions)), append(c.instructions, in)
			}
		}
	}
	c.of[program.ExitSuccess], c.of[program.ExitFailure] = program.ExitSuccess, program.ExitFailure
	c.instructions = slices.Clone(c.instructions)
	ranges := make([]rangeTest, 0, compared)
	for at := int(program.FirstInstruction); at < len(c.instructions); at++ {
		in := &c.instructions[at]
		for _, next := range in.successors() {
			*next = c.of[*next]
		}
		if in.opcode == opCompare {
			ranges = append(ranges, *(*rangeTest)(in.operand))
			in.operand = unsafe.Pointer(&ranges[len(ranges)-1])
		}
	}
	for at := range c.of {
		c.of[at] = c.of[l.skip(address(at))]
	}
	return c
}

package ticks

import (
	"fmt"
	"go/token"
	"maps"
	"math"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

type address = program.Address

// role prints a family's instructions for the agents whose tree it is, or for those that call it.
//
// Each instruction becomes some statements under a label, and its ways on become
// gotos. Where the runtime says how to go on, a switch leads to the label.
type role struct {
	*family
	called bool
	// order lists the instructions that agents can reach.
	order []address
	// returns are the addresses that the switch has to know.
	returns map[address]bool
	// required are the components that need no check where they are used.
	required []*column
}

// mostNodes bounds the size of a function. Go inlines next to nothing into one of 5,000 nodes.
const mostNodes = 4400

// The labels that no instruction has.
const (
	labelDispatch  = "dispatch"
	labelInterpret = "interpret"
	labelSettle    = "settle"
	labelNext      = "next"
)

func newRole(f *family, called bool) *role {
	r := &role{family: f, called: called, returns: map[address]bool{}}
	for _, entry := range f.Code.Nested {
		r.returns[entry] = true
	}
	reached := map[address]bool{}
	for from := append(slices.Collect(maps.Keys(r.returns)), f.Code.Start); len(from) > 0; {
		at := r.skip(from[0])
		if from = from[1:]; at < program.FirstInstruction || reached[at] {
			continue
		}
		in := &f.Code.Instructions[at]
		if reached[at] = true; !r.mustInterpret(in) {
			from = append(from, r.successors(in)...)
		}
	}
	r.findRequired()
	r.order = slices.Sorted(maps.Keys(reached))
	return r
}

// skip returns the first instruction from at on that has something to do.
func (r *role) skip(at address) address {
	return r.Code.Skip(at, r.called, func(in *program.Instruction) bool {
		switch leaf := r.Nodes[in.Node].Leaf; in.Step {
		case program.NoteTick:
			return r.LastTick == 0 && !slices.ContainsFunc(r.Leaves, r.isOpaque)
		case program.Tend:
			return !leaf.NeedsTending() && !r.isOpaque(leaf)
		}
		return false
	})
}

// isOpaque reports whether only the running game knows what storage a leaf has.
func (r *role) isOpaque(leaf *program.Leaf) bool { return r.calls[leaf.Number] == nil }

// mustInterpret reports whether an instruction reads a type that the generated file cannot name.
func (r *role) mustInterpret(in *program.Instruction) bool {
	return in.Op != program.OpBest && slices.ContainsFunc(in.Expressions(&r.Nodes[in.Node]), func(x *eval.Expr) bool {
		return x.Any(func(part *eval.Expr) bool { return readsWhole(part) && r.wholeType(part) == nil })
	})
}

func label(at address) string {
	if at == program.ExitRunning {
		return labelNext
	}
	return fmt.Sprintf("i%d", uint32(at))
}

// function is some consecutive instructions. The first of a role also has its loop, and calls the others.
type function struct {
	name   string
	isMain bool
	pieces []*piece
	// targets holds the labels that it jumps to, with the addresses of those that have one.
	targets map[string]address
}

func (fn *function) has(at address) bool {
	return len(fn.pieces) > 0 && at >= fn.pieces[0].at && at <= fn.pieces[len(fn.pieces)-1].at
}

func (r *role) print(name string) {
	functions := r.cut(name)
	main := functions[0]
	main.targets[label(r.skip(r.Code.Start))] = r.skip(r.Code.Start)
	for _, fn := range functions {
		for _, at := range fn.targets {
			if at >= program.FirstInstruction && !fn.has(at) {
				r.returns[at] = true
			}
		}
	}
	if len(r.Code.Nested) > 0 || len(functions) > 1 {
		main.targets[labelDispatch] = 0
	}
	r.printMain(main, functions[1:])
	for _, fn := range functions[1:] {
		fn.targets[labelDispatch] = 0
		body := r.body(fn, nil)
		r.line("func (%s *%s) %s(%s *%s.Pass, %s %[5]s.Row, %[7]s %[5]s.Address) (%[5]s.Row, %[5]s.Address) {", r.game, r.gameType, fn.name, r.pass, r.compiled, r.row, r.at)
		declarations, pointers := r.variables(fn, body)
		r.line("%s%sgoto %s\n%s}\n", declarations, pointers, labelDispatch, body)
	}
}

// cut prints the instructions, and fills functions with them.
func (r *role) cut(name string) []*function {
	functions, nodes := []*function{{name: name, isMain: true, targets: map[string]address{}}}, 0
	cases := map[address]int{}
	for at := range r.returns {
		cases[r.skip(at)]++
	}
	for i, at := range r.order {
		p := &piece{role: r, at: at, targets: map[string]address{}}
		if i+1 < len(r.order) {
			p.following = r.order[i+1]
		}
		p.instruction()
		size := nodesIn(p.text.String()) + 1 + 3*cases[at]
		if nodes += size; nodes > mostNodes && i > 0 {
			if last := functions[len(functions)-1]; last.pieces[len(last.pieces)-1].fallsThrough {
				last.pieces[len(last.pieces)-1].say("goto %s", label(at))
				last.targets[label(at)] = at
			}
			functions, nodes = append(functions, &function{name: fmt.Sprintf("%sPart%d", name, len(functions)+1), targets: map[string]address{}}), size
		}
		fn := functions[len(functions)-1]
		fn.pieces = append(fn.pieces, p)
		maps.Copy(fn.targets, p.targets)
	}
	return functions
}

// nodesIn estimates the size of some statements as Go's compiler counts it.
func nodesIn(text string) (nodes int) {
	free := []token.Token{token.RPAREN, token.LBRACE, token.RBRACE, token.RBRACK, token.COMMA, token.SEMICOLON, token.PERIOD, token.GOTO}
	for t := range source.Tokens(text) {
		// A declaration is an assignment too.
		nodes += value.One(!slices.Contains(free, t)) + 2*value.One(t == token.DEFINE)
	}
	return nodes
}

// successors returns where generated code goes on after an instruction, and notes what the runtime may answer.
func (r *role) successors(in *program.Instruction) (all []address) {
	switch {
	case in.Op == program.OpCheck && !canBeVoid(in.X):
		return []address{in.Yes, in.No}
	case in.Op == program.OpAssign && !slices.ContainsFunc(in.Assignments, func(a program.Assignment) bool { return canBeVoid(a.From) }):
		return []address{in.Yes}
	}
	for _, next := range in.Successors() {
		at := *next
		for in.Op == program.OpAct && r.Code.Instructions[at].Op == program.OpHalt {
			at = r.Code.Instructions[at].Yes
		}
		if all = append(all, at); in.Op == program.OpAct || in.Op == program.OpCall {
			r.returns[at] = true
		}
	}
	if in.Op == program.OpAct {
		if all = append(all, in.Other); r.endsQuietly(r.Nodes[in.Node].Leaf) {
			all = append(all, in.Yes)
		}
	}
	return all
}

// endsQuietly reports whether an action is known to have no end hook.
func (r *role) endsQuietly(leaf *program.Leaf) bool { return !r.isOpaque(leaf) && !leaf.Ends }

// findRequired notes the components that the tree uses all over, and never asks for. An agent that lacks
// one is left to the interpreter, which spares all others the checks.
func (r *role) findRequired() {
	const often = 4
	uses := map[*column]int{}
	for _, c := range r.calls {
		for i := 0; c != nil && i < len(c.Func.Args); i++ {
			if arg := c.Func.Args[i]; arg.Kind == source.ComponentArg {
				uses[r.column(arg.Type)]++
			}
		}
	}
	for _, x := range r.terms {
		switch {
		case !readsWhole(x) || len(x.Args) > 0 || r.wholeType(x) == nil:
		case x.Op == blob.OpField:
			uses[r.column(r.wholeType(x))]++
		case x.Op == blob.OpHas:
			uses[r.column(r.wholeType(x))] = math.MinInt
		}
	}
	r.required = slices.DeleteFunc(slices.Clone(r.columns), func(c *column) bool { return uses[c] < often })
}

// canBeVoid reports whether an expression's statements take the way for no value.
// They leave an agent that lacks a component of its own to the interpreter.
func canBeVoid(x *eval.Expr) bool {
	return x.Any(func(part *eval.Expr) bool {
		return part.Op == blob.OpIndex || part.Op == blob.OpResource || part.Op == blob.OpField && !part.IsOwnField()
	})
}

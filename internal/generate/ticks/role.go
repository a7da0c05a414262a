package ticks

import (
	"fmt"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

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

func (r *role) printMain(main *function, parts []*function) {
	body := r.body(main, parts)
	declarations, pointers := r.variables(main, body)
	r.line("func (%s *%s) %s(%s *%s.Pass, %s %[5]s.Address) %[5]s.Address {", r.game, r.gameType, main.name, r.pass, r.compiled, r.at)
	r.line("%s := %s.Row\n%s", r.row, r.pass, declarations)
	if !r.called {
		r.line("%s, %s := %s.Lineup(), %[3]s.Opening()\nrow:", r.lineup, r.opening, r.pass)
	}
	r.out.WriteString(pointers)
	if len(r.Code.Nested) > 0 {
		r.line("if %s != 0 {\ngoto %s\n}", r.at, labelDispatch)
	}
	r.line("goto %s\n%s%s:", label(r.skip(r.Code.Start)), body, labelNext)
	if r.called {
		r.line("return 0")
	} else {
		r.printLoop(identifiersIn(body))
	}
	r.line("}\n")
}

// printLoop goes on with the next row, if that is just as plain.
func (r *role) printLoop(used map[string]bool) {
	spell := strings.NewReplacer("PASS", r.pass, "ROW", r.row, "STATE", r.state, "TREE", r.opening, "LINEUP", r.lineup, "RECORD", r.record).Replace
	unless := func(test string) { r.line("if !%s {\nreturn 0\n}", spell(test)) }
	unless("PASS.GoesOn(ROW)")
	r.line("%s", spell("ROW++\nSTATE := LINEUP.State(ROW)"))
	unless("LINEUP.Owns(ROW, STATE) || !PASS.Admits(STATE)")
	r.line("%s", spell("if !TREE.Has(STATE) {"))
	unless("PASS.Knows(STATE)")
	if r.line("%s", spell("TREE = PASS.Open(STATE)")); used[r.table] {
		r.line("%s = (*%s)(%s.Constants())", r.table, r.tableType, r.opening)
	}
	r.line("}")
	switch {
	case !r.Optional && used[r.record]:
		unless("TREE.Holds(STATE)")
		r.line("%s", spell("RECORD = TREE.Record(STATE)"))
		unless("RECORD.Agrees(STATE)")
	case !r.Optional:
		unless("TREE.Holds(STATE) || !TREE.Record(STATE).Agrees(STATE)")
	case slices.ContainsFunc(r.Leaves, r.isOpaque):
		unless("TREE.Fits(STATE)")
	default:
		unless("TREE.Lacks(STATE)")
	}
	if r.line("%s", spell("ROW = PASS.Begin(ROW, STATE)")); len(r.Code.Nested) > 0 {
		r.line("%s = 0", r.at)
	}
	r.line("goto row")
}

func identifiersIn(text string) map[string]bool {
	found := map[string]bool{}
	for t, literal := range source.Tokens(text) {
		found[literal] = found[literal] || t == token.IDENT
	}
	return found
}

// variables declares those that a function's body uses. pointers sets those that follow the row.
func (r *role) variables(fn *function, body string) (declarations, pointers string) {
	used := identifiersIn(body)
	declare := func(needed bool, format string, args ...any) {
		if needed {
			declarations += fmt.Sprintf(format+"\n", args...)
		}
	}
	for _, c := range r.columns {
		required := slices.Contains(r.required, c)
		declare(used[c.pointer] || required && fn.isMain, "%s := %s.%s.Page(%s)", c.page, r.game, c.field, r.pass)
		declare(required && fn.isMain, "if %s == nil {\nreturn %s.Decline(%s)\n}", c.page, r.pass, r.at)
		declare(used[c.pointer], "var %s *%s", c.pointer, r.Names.Type(c.component))
		switch pointing := fmt.Sprintf("%s = &%s[%s.Offset()]\n", c.pointer, c.page, r.row); {
		case used[c.pointer] && required:
			pointers += pointing
		case used[c.pointer]:
			pointers += fmt.Sprintf("if %s != nil {\n%s}\n", c.page, pointing)
		}
	}
	declare(used[r.record], "%s := %s.Record()", r.record, r.pass)
	declare(used[r.table], "%s := (*%s)(%s.Constants())", r.table, r.tableType, r.pass)
	declare(used[r.status], "var %s %s.Status", r.status, r.compiled)
	return declarations, pointers
}

// body returns a function's instructions, and what they jump to besides each other.
func (r *role) body(fn *function, parts []*function) string {
	out, tail := new(strings.Builder), r.tail(fn, parts)
	for _, p := range fn.pieces {
		if _, used := fn.targets[label(p.at)]; used {
			fmt.Fprintf(out, "%s: // %v %d\n", label(p.at), r.Nodes[r.Code.Instructions[p.at].Node].Kind, r.Code.Instructions[p.at].Node)
		}
		out.WriteString(p.text.String())
	}
	return out.String() + tail
}

// tail returns the labels of a function that belong to no instruction of its own.
func (r *role) tail(fn *function, parts []*function) string {
	var out strings.Builder
	jumps := func(label string) bool { _, used := fn.targets[label]; return used }
	for _, name := range slices.Sorted(maps.Keys(fn.targets)) {
		if at := fn.targets[name]; name == label(at) && !fn.has(at) && (at != program.ExitRunning || !fn.isMain) {
			fmt.Fprintf(&out, "%s:\n%s = %d\ngoto %s\n", name, r.at, uint32(at), labelDispatch)
			fn.targets[labelDispatch] = 0
		}
	}
	if jumps(labelInterpret) {
		fmt.Fprintf(&out, "%s:\n%s = %s.Interpret(%s)\ngoto %s\n", labelInterpret, r.at, r.pass, r.row, labelDispatch)
		fn.targets[labelDispatch] = 0
	}
	if jumps(labelSettle) {
		fmt.Fprintf(&out, "%s:\n%s, %s = %s.Settle(%[2]s, %[5]s)\n", labelSettle, r.row, r.at, r.pass, r.status)
	}
	if jumps(labelDispatch) {
		fmt.Fprintf(&out, "%s:\n", labelDispatch)
	} else if !jumps(labelSettle) {
		return out.String()
	}
	return out.String() + r.dispatch(fn, parts)
}

// dispatch returns the switch that leads from an address to its label.
func (r *role) dispatch(fn *function, parts []*function) string {
	var out strings.Builder
	cases := map[address][]string{}
	for _, at := range slices.Sorted(maps.Keys(r.returns)) {
		if at >= program.FirstInstruction {
			cases[r.skip(at)] = append(cases[r.skip(at)], strconv.Itoa(int(at)))
		}
	}
	if fn.isMain {
		fmt.Fprintf(&out, "if %s == 0 {\ngoto %s\n}\n", r.at, labelNext)
	}
	fmt.Fprintf(&out, "switch %s {\n", r.at)
	for _, at := range slices.Sorted(maps.Keys(cases)) {
		list := strings.Join(cases[at], ", ")
		switch part := slices.IndexFunc(parts, func(part *function) bool { return part.has(at) }); {
		case fn.has(at), fn.isMain && at == program.ExitRunning:
			fmt.Fprintf(&out, "case %s:\ngoto %s\n", list, label(at))
			fn.targets[label(at)] = at
		case part >= 0:
			fmt.Fprintf(&out, "case %s:\n%s, %s = %s.%s(%s, %[2]s, %[3]s)\ngoto %[7]s\n", list, r.row, r.at, r.game, parts[part].name, r.pass, labelDispatch)
		case fn.isMain:
			fmt.Fprintf(&out, "case %s:\nreturn %d\n", list, uint32(at))
		}
	}
	if fn.isMain {
		return out.String() + "}\nreturn " + r.at + "\n"
	}
	return out.String() + "}\nreturn " + r.row + ", " + r.at + "\n"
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

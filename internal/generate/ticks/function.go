package ticks

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/runtime/program"
)

// This file prints what stands around the instructions of a function: its variables, its
// switch, and the loop over the rows.

func (r *role) printMain(main *function, parts []*function) {
	body := r.body(main, parts)
	declarations, pointers := r.variables(main, body)
	r.line("func (%s *%s) %s(%s *%s.Pass, %s %[5]s.Address) %[5]s.Address {", r.game, r.gameType, main.name, r.pass, r.compiled, r.at)
	// A callee that only succeeds has no instruction.
	if !r.called || identifiersIn(pointers + body)[r.row] {
		r.line("%s := %s.Row", r.row, r.pass)
	}
	r.line("%s", declarations)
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

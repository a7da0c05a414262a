package ticks

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// piece is the statements of one instruction.
type piece struct {
	*role
	at address
	// following is the instruction that is printed next, or 0.
	following               address
	fallsThrough, announced bool
	text                    strings.Builder
	targets                 map[string]address
	// declared counts its temporaries, and void is the statement for an expression that has no value.
	declared int
	void     func()
}

func (p *piece) say(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

// jump returns a goto.
func (p *piece) jump(at address) string {
	at = p.skip(at)
	p.targets[label(at)] = at
	return "goto " + label(at)
}

// leave returns a goto for a label that no instruction has.
func (p *piece) leave(label string) string {
	p.targets[label] = program.ExitRunning
	return "goto " + label
}

func (p *piece) follows(at address) bool { return p.following != 0 && p.skip(at) == p.following }

// goOn ends the piece.
func (p *piece) goOn(at address) {
	if p.fallsThrough = p.follows(at); !p.fallsThrough {
		p.say("%s", p.jump(at))
	}
}

// fork ends the piece with a question.
func (p *piece) fork(question string, yes, no address) {
	if p.follows(yes) {
		question, yes, no = negated(question), no, yes
	}
	p.say("if %s {\n%s\n}", question, p.jump(yes))
	p.goOn(no)
}

// negated relies on operations' being in parentheses.
func negated(question string) string { return "!" + question }

// temporary returns a variable that no other statement of the piece has.
func (p *piece) temporary() string {
	if p.declared++; p.declared > len(p.temporaries) {
		p.temporaries = append(p.temporaries, p.Names.Fresh("t"))
	}
	return p.temporaries[p.declared-1]
}

// hold evaluates an expression now.
func (p *piece) hold(x string) string {
	name := p.temporary()
	p.say("%s := %s", name, x)
	return name
}

// method spells a call of one of the pass's.
func (p *piece) method(name string, args ...string) string {
	return p.pass + "." + name + "(" + strings.Join(args, ", ") + ")"
}

func (p *piece) node(n *program.Node) string { return p.method("Node", strconv.Itoa(int(n.Index))) }

// announce tells the pass which instruction the next statements belong to.
func (p *piece) announce() {
	p.announced = true
	p.say("%s.Calling = %d", p.pass, uint32(p.at))
}

func (p *piece) within(span program.Span) string {
	if span.To == span.From+1 {
		return fmt.Sprintf("%s.At(%d)", p.row, span.From)
	}
	return fmt.Sprintf("%s.In(%d, %d)", p.row, span.From, span.To)
}

// instruction prints the piece, in a block if it declares something that a goto must not pass.
func (p *piece) instruction() {
	p.statements(&p.Code.Instructions[p.at])
	if text := p.text.String(); p.declared > 0 {
		p.text.Reset()
		p.say("{\n%s}", text)
	}
}

func (p *piece) statements(in *program.Instruction) {
	n := &p.Nodes[in.Node]
	if p.mustInterpret(in) {
		p.announce()
		p.say("%s", p.leave(labelInterpret))
		return
	}
	switch in.Op {
	case program.OpTest:
		p.test(in, n)
	case program.OpAct:
		p.act(in, n)
	case program.OpCall:
		p.announce()
		p.say("%s, %s = %s\n%s", p.row, p.role.at, p.method("Call", p.row), p.leave(labelDispatch))
	case program.OpCheck:
		p.void = func() { p.say("%s", p.jump(in.Other)) }
		p.fork(p.expression(in.X), in.Yes, in.No)
	case program.OpAssign:
		p.assign(in)
	case program.OpBest:
		p.fork(p.method("Best", p.row, p.node(n)), in.Yes, in.No)
	case program.OpScore:
		p.score(in, n)
	case program.OpStep:
		p.step(in, n)
	case program.OpBranch:
		p.fork(p.within(in.Span), in.Yes, in.No)
	case program.OpHalt:
		p.say("if %s {\n%s = %s\n}", p.within(in.Span), p.row, p.method("Halt", p.row, strconv.Itoa(int(in.Node))))
		p.goOn(in.Yes)
	case program.OpLane:
		p.lane(in, n)
	case program.OpWake:
		p.say("%s", p.method("Wake", p.row))
		p.goOn(in.Yes)
	case program.OpSuspend:
		p.announce()
		p.fork(p.method("Suspends", p.row), program.ExitRunning, in.Yes)
	default:
		panic(fmt.Sprintf("ticks: no statements for the operation %d", in.Op))
	}
}

func (p *piece) assign(in *program.Instruction) {
	p.void = func() { p.say("%s", p.jump(in.No)) }
	values := make([]string, len(in.Assignments))
	for i, a := range in.Assignments {
		if values[i] = p.expression(a.From); len(values) > 1 || value.Width(a.To.Type) > 1 {
			values[i] = p.hold(values[i])
		}
	}
	for i, a := range in.Assignments {
		for axis, place := range p.places(a.To) {
			if value.Width(a.To.Type) > 1 {
				p.say("%s = %s.%c", place, values[i], "XYZ"[axis])
			} else {
				p.say("%s = %s", place, values[i])
			}
		}
	}
	p.goOn(in.Yes)
}

func (p *piece) lane(in *program.Instruction, n *program.Node) {
	switch {
	case in.Cell != 0:
		p.say("%s = %[1]s.WithCursor(*%s.Uint16(%d))", p.row, p.record, in.Cell)
	case n.Opener() == nil:
		p.say("%s = %s", p.row, p.method("RootLane", p.row))
	default:
		p.say("%s = %s", p.row, p.method("Lane", p.row, p.node(n)))
	}
	p.goOn(in.Yes)
}

// step calls the method of vm.Rules that the interpreter would, with what its signature asks for.
func (p *piece) step(in *program.Instruction, n *program.Node) {
	rule := reflect.TypeOf(vm.StepRule(in.Step))
	var args []string
	for i := 1; i < rule.NumIn(); i++ {
		switch t := rule.In(i); {
		case t == reflect.TypeFor[vm.Row]():
			args = append(args, p.row)
		case t == reflect.TypeFor[*program.Node]():
			args = append(args, p.nodeFor(in.Step, n))
		case t.Kind() != reflect.Pointer:
			args = append(args, p.expression(in.X))
		case in.Keyed && p.called:
			args = append(args, p.method("Counter", p.row, p.node(n)))
		default:
			args = append(args, fmt.Sprintf("%s.%s(%d)", p.record, source.Upper(t.Elem().Name()), in.Cell))
		}
	}
	switch call := p.method(string(in.Step), args...); {
	case in.Step.Asks():
		p.fork(call, in.Yes, in.No)
		return
	case in.Step == program.Tend && !p.isOpaque(n.Leaf):
		p.tend(n, call)
	case in.Step == program.Preempt:
		p.preempt(n, call)
	case rule.NumOut() > 0:
		p.say("%s = %s", p.row, call)
	default:
		p.say("%s", call)
	}
	p.goOn(in.Yes)
}

// own returns the pointer to one of the agent's components. An agent that lacks it is
// left to the interpreter, which has the fault for that.
func (p *piece) own(c *column) string {
	if !slices.Contains(p.required, c) {
		p.say("if %s == nil {", c.pointer)
		if !p.announced {
			p.say("%s.Calling = %d", p.pass, uint32(p.at))
		}
		p.say("%s\n}", p.leave(labelInterpret))
	}
	return c.pointer
}

// preempt calls the step only if something runs outside the action's own branches. In the root's lane the row tells that.
func (p *piece) preempt(n *program.Node, step string) {
	outermost := n.Preempt
	for outermost.Outer != nil {
		outermost = outermost.Outer
	}
	if n.Opener() != nil {
		p.say("%s = %s", p.row, step)
		return
	}
	p.say("if %s && !%s {\n%s = %s\n}", p.within(outermost.Parent.Subtree()), p.within(n.Preempt.Branch.Subtree()), p.row, step)
}

// nodeFor spells the node of a step.
func (p *piece) nodeFor(step program.Step, n *program.Node) string {
	weights := func(t *tree) (all string) {
		for _, child := range t.Nodes[n.Index].Children {
			all += fmt.Sprintln(child.Weight)
		}
		return all
	}
	if slices.Contains([]program.Step{program.Rest, program.Vacate, program.Preempt, program.HaltLanes}, step) || step == program.DrawChild && p.agreed(weights) != "" {
		return p.method("Outline", strconv.Itoa(int(n.Index)))
	}
	return p.node(n)
}

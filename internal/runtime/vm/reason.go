package vm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// reason says why a node has just given its result, by the first of its reasons that applies.
func (o observer) reason(n *program.Node, r Row, visit int) string {
	visits := o.b.Trace.Visits
	ticked := func(children program.Span) bool {
		return slices.ContainsFunc(visits[visit+1:], func(v Visit) bool {
			return v.Under == visit && v.Result != 0 && v.Node >= int(children.From) && v.Node < int(children.To)
		})
	}
	for i := range n.Reasons {
		reason := &n.Reasons[i]
		if reason.For != nil && !slices.Contains(reason.For, visits[visit].Result) ||
			reason.Unticked && ticked(n.Descendants()) || reason.Untested && ticked(n.Children[0].Here()) {
			continue
		}
		if text, ok := o.spell(reason, n, r); ok {
			return text
		}
	}
	return ""
}

// explainer carries out an OpExplain.
func explainer(n *program.Node, reason *program.Reason) effect {
	return func(b *Block, r Row) Row {
		if !(Agent{Block: b}).Traced() {
			return r
		}
		switch text, ok := (observer{b}).spell(reason, n, r); {
		case !ok:
		case slices.Contains(reason.Readings, program.ReadClamps):
			b.Trace.Visits[b.Trace.innermost()].remarks += text + "; "
		default:
			b.Trace.explain(n.Index, text)
		}
		return r
	}
}

func (o observer) spell(reason *program.Reason, n *program.Node, r Row) (_ string, applies bool) {
	defer o.mute()()
	texts := make([]any, len(reason.Readings))
	for i, reading := range reason.Readings {
		if texts[i], applies = o.read(reading, n, r, reason.Unticked); !applies {
			return "", false
		}
	}
	return fmt.Sprintf(reason.Format, texts...), true
}

// read spells a reading. scoring says that n's scorer is about to be called, and not n.
func (o observer) read(reading program.Reading, n *program.Node, r Row, scoring bool) (_ string, present bool) {
	b, record := o.b, o.b.Record(r)
	cell := func(offset uint32) int64 { return *value.Within[int64](record, offset) }
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	switch reading {
	case program.ReadTimeLeft:
		return brief(cell(n.Deadline) - b.Now), cell(n.Deadline) > b.Now
	case program.ReadKeptFor:
		return brief(cell(n.Since) - b.Now), n.Since != 0 && cell(n.Since) > b.Now
	case program.ReadHaltedAgo:
		return brief(b.Now - cell(n.Since)), cell(n.Since) != value.Never
	case program.ReadSignalAge:
		return brief(b.Now - cell(n.Sent)), true
	case program.ReadCooldownLeft:
		own, ownRecord := b.own(r)
		return brief(cooldownEnd(n, Call{Tree: own, Record: ownRecord}, record) - b.Now), true
	case program.ReadCounter:
		return number(*Rules(o).Counter(r, n)), true
	case program.ReadProgress:
		return number(cell(n.Progress)), n.Progress != 0
	case program.ReadLength:
		all, ok := Rules(o).formulas(n).list.elements(b, r)
		return number(int64(all.len)), ok
	case program.ReadAmount:
		if n.Drawn != nil {
			return n.Drawn.Format(record), true
		}
		return number(n.Amount.Plain(record).Int()), true
	case program.ReadOperands:
		return strings.Join(o.operands(n, n.Value, r, nil), ", "), true
	case program.ReadElement:
		return "$" + n.As.Name + " is " + n.As.Format(record), true
	case program.ReadCallee:
		if call, ok := b.scope.tree.CallAt(n, record); ok {
			return call.Program.Tree.Name(), true
		}
	case program.ReadVoid:
		for _, a := range n.Computed {
			if _, ok := b.scope.tree.evaluator(n, a.From)(b, r); !ok {
				return a.To.Source, true
			}
		}
	case program.ReadClamps:
		leaf := n.Leaf
		if scoring {
			leaf = n.Scorer
		}
		clamps := b.scope.tree.Code[leaf.Number].Params.Clamps(record)
		return strings.Join(clamps, "; "), clamps != nil
	case program.ReadName:
		return n.Name, true
	}
	return "", false
}

// operands lists the values of the variables and paths in an expression.
func (o observer) operands(n *program.Node, x *eval.Expr, r Row, texts []string) []string {
	if x.Text == "" {
		for _, arg := range x.Args {
			texts = o.operands(n, arg, r, texts)
		}
		return texts
	}
	text := x.Text + " is missing"
	if v, ok := o.b.scope.tree.evaluator(n, x)(o.b, r); ok {
		text = x.Text + " is " + v.Format(x.Type, x.Enum())
	}
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

func brief(nanoseconds int64) string {
	return time.Duration(nanoseconds).Round(time.Millisecond).String()
}

// Timer is time that a node has left.
type Timer struct {
	Node int
	Left time.Duration
}

// Timers returns the deadlines of the running nodes and the cooldowns, in the agent's
// own tree or in one that it has called.
func Timers(own, in Call, now int64) (timers []Timer) {
	add := func(node int, end int64) {
		if end > now {
			timers = append(timers, Timer{Node: node, Left: time.Duration(end - now)})
		}
	}
	in.EachRunning(in.Cursor, in.Record, func(node int) {
		if n := &in.Nodes[node]; n.Deadline != 0 {
			add(node, *value.Within[int64](in.Record, n.Deadline))
		}
	})
	for i := range in.Nodes {
		if n := &in.Nodes[i]; n.Counter != nil && n.Counter.Initial == value.Never {
			add(i, cooldownEnd(n, own, in.Record))
		}
	}
	return timers
}

// cooldownEnd returns when a cooldown in the tree of that record is over, or Never if it has not begun.
func cooldownEnd(n *program.Node, own Call, record unsafe.Pointer) int64 {
	read := func(cell *program.Cell) int64 {
		if cell == nil {
			return 0
		} else if cell.Key == 0 {
			return *value.Within[int64](record, cell.Offset)
		} else if counter := own.FindCounter(own.Record, cell); counter != nil {
			return *counter
		}
		return cell.Initial
	}
	if stamp := read(n.Counter); stamp != value.Never {
		return value.Later(stamp, n.CooldownLength(record, read(n.LastDraw)))
	}
	return value.Never
}

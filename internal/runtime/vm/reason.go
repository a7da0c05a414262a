package vm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// reason says why a built-in node has just given its result, from what it left
// in the record and from the visits below it. Ticks thus pay nothing for it.
func (b *Block) reason(n *node, r Row, visit int) string {
	defer b.forgetFaults(len(b.Faults), len(b.Trace.Faults))
	result, below := b.Trace.Visits[visit].Result, b.Trace.Visits[visit+1:]
	ticked := func(child int) bool {
		return slices.ContainsFunc(below, func(v Visit) bool {
			return v.Under == visit && v.Node == int(n.children[child].index) && v.Result != 0
		})
	}
	refused := result == Failure && len(n.children) == 1 && !ticked(0)
	switch n.kind {
	case blob.KindWait, blob.KindDelay, blob.KindTimer, blob.KindTimeout:
		if left := *field[int64](b, r, n.at) - b.Now; result == Running && left > 0 {
			return brief(left) + " left"
		} else if refused {
			return "timed out"
		}
	case blob.KindCooldown:
		if refused {
			return "cooling down, " + brief(b.cooldownEnd(n, r)-b.Now) + " left"
		}
	case blob.KindLimit:
		return fmt.Sprintf("%d of %d used", *b.counter(n, r), b.integer(&n.value, r))
	case blob.KindRepeat, blob.KindRetry:
		if n.value.given {
			return fmt.Sprintf("%d of %d done", *field[int64](b, r, n.at), b.integer(&n.value, r))
		}
	case blob.KindChance:
		if refused {
			return "lost the draw"
		}
	case blob.KindSemaphore:
		if refused {
			return "no permit of " + n.semaphore.Name + " is free"
		}
	case blob.KindWaitFor, blob.KindSignal:
		if result != Success {
			return "no signal " + n.signal.name.String()
		}
	case blob.KindRun:
		if f, ok := b.Program.FrameAt(int(n.index), b.Record(r)); ok {
			return f.Tree.Name()
		}
		return strings.Join(b.operands(n.test, r, nil), ", ")
	case blob.KindGuard:
		if n.value.given && !ticked(0) && *field[int64](b, r, n.at) > b.Now {
			return "keeps its last test for " + brief(*field[int64](b, r, n.at)-b.Now)
		} else if !ticked(0) {
			return "not tested: its child is uninterruptible"
		}
	case blob.KindOnSignal:
		if refused {
			return "no signal " + n.signal.name.String()
		}
	case blob.KindSwitch:
		if result == Failure && !slices.ContainsFunc(below, func(v Visit) bool { return v.Result != 0 }) {
			return "no case fits: " + strings.Join(b.operands(n.test, r, nil), ", ")
		}
	case blob.KindForEach:
		if all, ok := n.list.elements(b, r); ok {
			return fmt.Sprintf("%d of %d done", *field[int64](b, r, n.at), all.len)
		}
		return "its list has no value"
	case blob.KindBest:
		if result == Failure {
			return "no element fits"
		}
		return "$" + n.as.Name + " is " + n.as.Format(b.Record(r))
	case blob.KindService:
		if left := *field[int64](b, r, n.at) - b.Now; result == Running && left > 0 {
			return "serves again in " + brief(left)
		}
	case blob.KindCheck, blob.KindRestartOn:
		return strings.Join(b.operands(n.test, r, nil), ", ")
	}
	return ""
}

// tell gives a reason that the node's result would not show, in code with marks.
func (l *lowering) tell(n *node, reason func(*Block, Row) string, next address) address {
	if !l.marked {
		return next
	}
	return l.do(n, func(b *Block, r Row) {
		if !(Agent{Block: b}).Traced() {
			return
		}
		if text := reason(b, r); text != "" {
			b.Trace.explain(n.index, text)
		}
	}, next)
}

// Timer is time that a node has left.
type Timer struct {
	Node int
	Left time.Duration
}

// Timers returns the deadlines of the running nodes and the cooldowns, in the agent's
// own tree or in one that it has called.
func Timers(own, in Frame, now int64) (timers []Timer) {
	add := func(node int, end int64) {
		if end > now {
			timers = append(timers, Timer{Node: node, Left: time.Duration(end - now)})
		}
	}
	in.EachRunning(&State{Node: in.Cursor}, in.Record, func(node int) {
		switch n := &in.nodes[node]; n.kind {
		case blob.KindWait, blob.KindDelay, blob.KindTimer, blob.KindTimeout, blob.KindService:
			add(node, *within[int64](in.Record, n.at))
		}
	})
	for i := range in.nodes {
		n := &in.nodes[i]
		if n.kind != blob.KindCooldown {
			continue
		}
		last, duration := *within[int64](in.Record, n.memory.Offset), n.value.constant
		if n.keys != nil && own.Calls() {
			last = *within[int64](own.Record, own.commons[n.commons[0]].Offset)
		}
		if v := n.value.variable; v != nil {
			duration = int64(v.word(in.Record, 0))
		}
		if last != never {
			add(i, later(last, duration))
		}
	}
	return timers
}

// Permits describes the permits that the agent holds.
func (p *Program) Permits(record unsafe.Pointer) (held []string) {
	for _, n := range p.semaphores {
		switch {
		case !*n.holds(record):
		case n.per == nil:
			held = append(held, n.semaphore.Name)
		default:
			held = append(held, n.semaphore.Name+" for "+formatWords(n.per.Type, []uint64{n.permitKey(record)}))
		}
	}
	return held
}

// Format returns the variable's value as text.
func (v *Variable) Format(record unsafe.Pointer) string {
	if v.Enum != nil && v.Type == blob.TypeInt {
		return v.Enum.format(int64(v.word(record, 0)))
	}
	words := make([]uint64, width(v.Type))
	for axis := range words {
		words[axis] = v.word(record, axis)
	}
	return formatWords(v.Type, words)
}

func formatWords(t blob.Type, words []uint64) string {
	switch t {
	case blob.TypeBool:
		return strconv.FormatBool(words[0] != 0)
	case blob.TypeInt:
		return strconv.FormatInt(int64(words[0]), 10)
	case blob.TypeDuration:
		return time.Duration(words[0]).String()
	case blob.TypeEntity:
		return entityOf(words[0]).String()
	case blob.TypeSymbol:
		return strconv.Quote(Symbol(words[0]).String())
	case blob.TypeFloat:
		return strconv.FormatFloat(math.Float64frombits(words[0]), 'g', 6, 64)
	}
	axes := make([]string, len(words))
	for i := range words {
		axes[i] = formatWords(blob.TypeFloat, words[i:])
	}
	return "[" + strings.Join(axes, ", ") + "]"
}

func (e Entity) String() string {
	switch {
	case e.ID == 0:
		return "no entity"
	case e.Generation == 0:
		return fmt.Sprintf("entity %d", e.ID)
	}
	return fmt.Sprintf("entity %d (generation %d)", e.ID, e.Generation)
}

func brief(nanoseconds int64) string {
	return time.Duration(nanoseconds).Round(time.Millisecond).String()
}

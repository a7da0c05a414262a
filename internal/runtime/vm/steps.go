package vm

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Rules has a method for each [program.Step], and for what else generated code needs.
// A step's signature says what it works on: the row, the node, a cell of the record, or an operand.
type Rules struct{ b *Block }

// StepRule returns the method expression for a step.
func StepRule(step program.Step) any { return stepRules[step] }

var stepRules map[program.Step]any

// The table is filled in here because its functions refer to it.
func init() {
	stepRules = map[program.Step]any{
		program.FallAsleep: Rules.FallAsleep, program.NoteTick: Rules.NoteTick, program.RenewRepeats: Rules.RenewRepeats,
		program.CallsExclusive: Rules.CallsExclusive, program.Finish: Rules.Finish, program.FailCall: Rules.FailCall,

		program.Rest: Rules.Rest, program.Vacate: Rules.Vacate, program.Abandon: Rules.Abandon, program.Preempt: Rules.Preempt,
		program.PreemptCallers: Rules.PreemptCallers, program.Tend: Rules.Tend, program.HaltLanes: Rules.HaltLanes,
		program.CleanUp: Rules.CleanUp, program.Shielded: Rules.Shielded,

		program.Store: Rules.Store, program.Count: Rules.Count, program.Below: Rules.Below, program.StoreSmall: Rules.StoreSmall,
		program.CountSmall: Rules.CountSmall, program.AtLeast: Rules.AtLeast, program.StoreFlag: Rules.StoreFlag, program.IsSet: Rules.IsSet,

		program.StartTimer: Rules.StartTimer, program.Schedule: Rules.Schedule, program.Due: Rules.Due, program.Expire: Rules.Expire,
		program.Stamp: Rules.Stamp, program.Cooled: Rules.Cooled,

		program.Lucky: Rules.Lucky, program.DrawAmount: Rules.DrawAmount, program.DrawChild: Rules.DrawChild,
		program.KeepDraw: Rules.KeepDraw, program.RecallDraw: Rules.RecallDraw,
		program.ForgetTried: Rules.ForgetTried, program.TryBest: Rules.TryBest, program.TryRunning: Rules.TryRunning,
		program.MatchCase: Rules.MatchCase, program.LeaveCase: Rules.LeaveCase, program.Unchanged: Rules.Unchanged,
		program.SpendRepeat: Rules.SpendRepeat, program.HasList: Rules.HasList, program.HasElement: Rules.HasElement, program.Fetch: Rules.Fetch,

		program.SetShared: Rules.SetShared, program.Acquire: Rules.Acquire, program.Claim: Rules.Claim, program.Release: Rules.Release,
		program.Reset: Rules.Reset, program.HoldsAny: Rules.HoldsAny, program.HasSignal: Rules.HasSignal,
		program.TakeSignal: Rules.TakeSignal, program.IsFresh: Rules.IsFresh, program.Receive: Rules.Receive,

		program.WasHalted: Rules.WasHalted, program.Lapsed: Rules.Lapsed, program.TakeBookmark: Rules.TakeBookmark,
		program.SkipFinished: Rules.SkipFinished, program.KeepPlace: Rules.KeepPlace, program.Prune: Rules.Prune,
		program.Forget: Rules.Forget, program.ForgetAll: Rules.ForgetAll,
	}
}

// step gives an instruction the function that applies a step with its operands.
func (l *linker) step(in *instruction, n *program.Node, from *program.Instruction) {
	if from.Step == program.Due {
		in.opcode, in.other = opDue, address(from.Cell)
		return
	}
	at := operands{cell: from.Cell}
	if from.Keyed && l.called {
		at.keyed = n
	}
	if from.X != nil && from.X.Op == blob.OpConst {
		at.constant = from.X.Constant
	} else if from.X != nil {
		at.x = l.evaluator(n, from.X)
	}
	var ask decision
	var do effect
	switch rule := stepRules[from.Step].(type) {
	case func(Rules, Row, *program.Node) bool:
		ask = nodeQuestion(rule, n)
	case func(Rules, Row, *program.Node) Row:
		do = func(b *Block, r Row) Row { return rule(Rules{b}, r, n) }
	case func(Rules, Row, *program.Node):
		do = func(b *Block, r Row) Row { rule(Rules{b}, r, n); return r }
	case func(Rules, Row) bool:
		ask = func(b *Block, r Row) bool { return rule(Rules{b}, r) }
	case func(Rules, Row):
		do = func(b *Block, r Row) Row { rule(Rules{b}, r); return r }
	case func(Rules, Row, int64):
		do = func(b *Block, r Row) Row { rule(Rules{b}, r, at.value(b, r).Int()); return r }
	case func(Rules, Row, float64) bool:
		ask = func(b *Block, r Row) bool { return rule(Rules{b}, r, at.value(b, r).Float()) }
	default:
		ask, do = cellStep[int64](rule, &at)
		for _, bind := range [...]func(any, *operands) (decision, effect){cellStep[uint16], cellStep[uint32], cellStep[bool]} {
			if ask == nil && do == nil {
				ask, do = bind(rule, &at)
			}
		}
	}
	if in.opcode, in.operand = opDo, pack(do); ask != nil {
		in.opcode, in.operand = opDecide, pack(ask)
	}
}

//go:noinline
func nodeQuestion(rule func(Rules, Row, *program.Node) bool, n *program.Node) decision {
	return func(b *Block, r Row) bool { return rule(Rules{b}, r, n) }
}

// operands finds a step's cell and its number.
type operands struct {
	cell uint32
	// keyed is the node whose Counter the cell is, if that lies with the caller.
	keyed    *program.Node
	constant value.Value
	x        evaluator
}

func (at *operands) value(b *Block, r Row) value.Value {
	if at.x == nil {
		return at.constant
	}
	v, _ := at.x(b, r)
	return v
}

func (at *operands) address(b *Block, r Row) unsafe.Pointer {
	if at.keyed != nil {
		return unsafe.Pointer(Rules{b}.Counter(r, at.keyed))
	}
	return unsafe.Add(b.Record(r), at.cell)
}

// cellStep binds a step whose cell is a T. It gives nil twice for any other.
func cellStep[T any](rule any, at *operands) (decision, effect) {
	switch rule := rule.(type) {
	case func(Rules, *T):
		return nil, func(b *Block, r Row) Row { rule(Rules{b}, (*T)(at.address(b, r))); return r }
	case func(Rules, *T) bool:
		return func(b *Block, r Row) bool { return rule(Rules{b}, (*T)(at.address(b, r))) }, nil
	case func(Rules, *T, int64):
		return nil, func(b *Block, r Row) Row { rule(Rules{b}, (*T)(at.address(b, r)), at.value(b, r).Int()); return r }
	case func(Rules, *T, int64) bool:
		return func(b *Block, r Row) bool { return rule(Rules{b}, (*T)(at.address(b, r)), at.value(b, r).Int()) }, nil
	case func(Rules, Row, *T, int64):
		return nil, func(b *Block, r Row) Row { rule(Rules{b}, r, (*T)(at.address(b, r)), at.value(b, r).Int()); return r }
	case func(Rules, Row, *T, int64) bool:
		return func(b *Block, r Row) bool { return rule(Rules{b}, r, (*T)(at.address(b, r)), at.value(b, r).Int()) }, nil
	}
	return nil, nil
}

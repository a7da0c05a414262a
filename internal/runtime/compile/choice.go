package compile

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The composites that choose a child.

func init() {
	shuffled := rule{prepare: (*compiler).shuffled, lower: (*lowering).shuffled, resumes: true}
	rules[blob.KindRandomSequence], rules[blob.KindRandomSelector] = shuffled, shuffled
	rules[blob.KindRandom] = rule{prepare: (*compiler).choice, lower: (*lowering).random, resumes: true}
	rules[blob.KindUtility] = rule{prepare: (*compiler).utility, lower: (*lowering).utility, coexist: true}
	rules[blob.KindSwitch] = rule{prepare: (*compiler).choice, lower: (*lowering).choose, resumes: true,
		reasons: []program.Reason{refusal("no case fits: %s", program.ReadOperands)}}
}

func (c *compiler) choice(n *node) {
	c.whileTicking(smallShape, &n.Pick)
	c.settings(n)
}

func (l *lowering) random(n *node, to exits) address {
	entries := l.children(n, to)
	return l.resume(n, entries, l.do(n, program.DrawChild, l.dispatch(n, append(entries, to.failure))))
}

// A random sequence or selector draws each child when it gets there, so it has to
// store only which ones it has tried.
func (c *compiler) shuffled(n *node) {
	c.whileResuming(n, bitsShape(len(n.Children)), &n.Tried)
	c.choice(n)
}

// shuffled lowers a random sequence, or with the results exchanged a selector.
func (l *lowering) shuffled(n *node, to exits) address {
	selector := n.Kind == blob.KindRandomSelector
	to = to.invertedIf(selector)
	var entries []address
	head := l.loop(n, func(again address) address {
		entries = l.children(n, exits{success: again, failure: to.failure, running: to.running}.invertedIf(selector))
		return l.do(n, program.DrawChild, l.dispatch(n, append(entries, to.success)))
	})
	return l.resume(n, entries, l.do(n, program.ForgetTried, head))
}

// choose lowers a switch.
func (l *lowering) choose(n *node, to exits) address {
	entries := l.children(n, to)
	picked := l.do(n, program.LeaveCase, l.dispatch(n, append(slices.Clone(entries), to.failure)))
	none := l.apply(n, program.StoreSmall, n.Pick, eval.Int(int64(len(entries))), picked)
	pick := l.assign(n, n.Computed, l.do(n, program.MatchCase, picked), none)
	switch {
	case !n.Reactive:
		return l.resume(n, entries, pick)
	case n.Shields:
		return l.unlessShielded(n, l.resume(n, entries, pick), pick)
	}
	return pick
}

// A utility needs its storage during its tick only. Flag says whether it has scored its children yet.
func (c *compiler) utility(n *node) {
	c.whileTicking(bitsShape(len(n.Children)), &n.Tried)
	c.whileTicking(value.Array(uint32(len(n.Children)), 8), &n.Scores)
	c.whileTicking(flagShape, &n.Flag)
	c.choice(n)
}

func (l *lowering) utility(n *node, to exits) address {
	void := l.halt(n, n.Descendants(), to.failure)
	var tryPick, rank address
	l.loop(n, func(failed address) address {
		won := l.halt(n, n.Descendants(), to.success)
		tryPick = l.dispatch(n, append(l.children(n, exits{success: won, failure: failed, running: to.running}), to.failure))
		tryBest := l.do(n, program.TryBest, tryPick)
		rank = tryBest
		for i, child := range slices.Backward(n.Children) {
			rank = l.emit(child, instruction{Op: program.OpScore, Cell: n.Scores + 8*uint32(i), Yes: rank})
			if child.Scorer != nil {
				rank = l.explain(child, program.Reason{Unticked: true, Format: "%s", Readings: []program.Reading{program.ReadClamps}}, rank)
			}
		}
		tryNext := l.readSettings(n, tryBest, void)
		rank = l.readSettings(n, rank, void)
		if !n.Shields {
			return tryNext
		}
		rank = l.apply(n, program.StoreFlag, n.Flag, eval.Int(1), rank)
		return l.test(n, program.IsSet, n.Flag, nil, tryNext, rank)
	})
	if n.Shields {
		// A shielded agent resumes its child unscored, and is ranked only if that fails.
		resume := l.apply(n, program.StoreFlag, n.Flag, eval.Int(0), l.do(n, program.TryRunning, tryPick))
		rank = l.unlessShielded(n, resume, rank)
	}
	return l.do(n, program.ForgetTried, rank)
}

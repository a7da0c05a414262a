package engine

import "github.com/thicket/thicket/blob"

// tick runs node o for rows, and appends those that finish to s or f. It may
// update the cursors in rows, but not their order.
func (b *Block) tick(o *op, rows []Row, s, f *list) {
	if len(rows) == 0 {
		return
	}
	top := b.stack.top
	if b.observed {
		b.observe(b.Trace, o, rows, s, f)
	} else {
		b.visit(o, rows, s, f)
	}
	b.stack.top = top
}

func (b *Block) visit(o *op, rows []Row, s, f *list) {
	switch o.kind {
	case blob.KindCondition:
		b.condition(o, rows, s, f)
	case blob.KindAction, blob.KindCustom:
		b.action(o, rows, s, f)
	case blob.KindRequestState:
		b.gatedAction(o, rows, s, f)
	case blob.KindAlways:
		b.always(o, rows, s, f)
	case blob.KindWait:
		b.wait(o, rows, s)
	case blob.KindWaitFor:
		b.waitFor(o, rows, s)
	case blob.KindSignal:
		b.consumeSignal(o, rows, s, f)
	case blob.KindCheck:
		b.check(o, rows, s, f)
	case blob.KindSet:
		b.set(o, rows, s, f)
	case blob.KindReset:
		b.reset(o, rows, s)
	case blob.KindSequence:
		b.resuming(o, rows, s, f, false)
	case blob.KindSelector:
		b.resuming(o, rows, f, s, true)
	case blob.KindReactiveSequence:
		b.reactive(o, rows, s, f, false)
	case blob.KindReactiveSelector:
		b.reactive(o, rows, f, s, true)
	case blob.KindParallel:
		b.parallel(o, rows, s, f)
	case blob.KindRandom:
		b.random(o, rows, s, f)
	case blob.KindRandomSequence:
		b.shuffled(o, rows, s, f, false)
	case blob.KindRandomSelector:
		b.shuffled(o, rows, f, s, true)
	case blob.KindUtility:
		b.utility(o, rows, s, f)
	case blob.KindInvert:
		b.tick(o.children[0], rows, f, s)
	case blob.KindForceSuccess:
		b.force(o, rows, s)
	case blob.KindForceFailure:
		b.force(o, rows, f)
	case blob.KindUntilFail:
		b.untilFail(o, rows, s)
	case blob.KindGuard:
		b.guard(o, rows, s, f)
	case blob.KindUninterruptible:
		b.tick(o.children[0], rows, s, f)
	case blob.KindRepeat:
		b.loop(o, rows, s, f, false)
	case blob.KindRetry:
		b.loop(o, rows, f, s, true)
	case blob.KindTimeout:
		b.timeout(o, rows, s, f)
	case blob.KindTimer:
		b.timer(o, rows, s)
	case blob.KindDelay:
		b.delay(o, rows, s, f)
	case blob.KindCooldown:
		b.cooldown(o, rows, s, f)
	case blob.KindLimit:
		b.limit(o, rows, s, f)
	case blob.KindChance:
		b.chance(o, rows, s, f)
	case blob.KindSemaphore:
		b.semaphore(o, rows, s, f)
	case blob.KindFinally:
		b.finally(o, rows, s, f)
	}
}

// step ticks a child for a parent that goes on after one result and stops after
// the other. It goes on after a success, or after a failure if onFailure.
func (b *Block) step(child *op, rows []Row, goOn, stop *list, onFailure bool) {
	if onFailure {
		goOn, stop = stop, goOn
	}
	b.tick(child, rows, goOn, stop)
}

func (b *Block) always(o *op, rows []Row, s, f *list) {
	switch o.result {
	case Success:
		s.add(rows)
	case Failure:
		f.add(rows)
	default:
		b.rest(o, rows)
	}
}

func (b *Block) force(o *op, rows []Row, out *list) {
	others := b.list(len(rows))
	b.tick(o.children[0], rows, out, &others)
	out.add(others.rows())
}

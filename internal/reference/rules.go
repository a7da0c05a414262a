package reference

import (
	"slices"

	"github.com/thicket/thicket/blob"
)

// rule ticks one node. A node that finishes has halted its children.
type rule func(*Agent, *node) Status

// kind is all that the interpreter knows of a kind of node.
type kind struct {
	tick rule
	// cells is how many a node keeps for each agent.
	cells int
	// bind, if set, prepares a node.
	bind func(*Program, *node) error
	// onward is the result of a child on which a composite goes on or a loop repeats.
	onward Status
	// resumes says that a resumable remembers how far the node had come.
	resumes bool
}

func kindOf(k blob.Kind) kind {
	switch k {
	case blob.KindCondition:
		return kind{tick: (*Agent).condition, bind: (*Program).bindLeaf}
	case blob.KindAction, blob.KindLeaf:
		return kind{tick: (*Agent).action, bind: (*Program).bindLeaf}
	case blob.KindCustom:
		return kind{tick: settled((*Agent).custom), bind: (*Program).bindLeaf}
	case blob.KindAlways:
		return kind{tick: settled(func(_ *Agent, n *node) Status { return n.result }), bind: (*Program).bindAlways}
	case blob.KindWait:
		return kind{tick: settled((*Agent).wait), cells: 1}
	case blob.KindWaitFor:
		return kind{tick: settled((*Agent).waitFor), bind: (*Program).bindSignal}
	case blob.KindSignal:
		return kind{tick: (*Agent).signal, bind: (*Program).bindSignal}
	case blob.KindOnSignal:
		return kind{tick: settled((*Agent).onSignal), bind: (*Program).bindSignal}
	case blob.KindCheck:
		return kind{tick: (*Agent).check}
	case blob.KindSet:
		return kind{tick: (*Agent).set, bind: (*Program).bindAssignments}
	case blob.KindBest:
		return kind{tick: (*Agent).best, bind: (*Program).bindElements}
	case blob.KindReset:
		return kind{tick: (*Agent).reset, bind: (*Program).bindReset}
	case blob.KindRun:
		return kind{tick: settled((*Agent).run), bind: (*Program).bindRun}
	case blob.KindRequestState:
		return kind{tick: (*Agent).requestState, bind: (*Program).bindBody}
	case blob.KindInState:
		return kind{tick: (*Agent).inState, bind: (*Program).bindBody}
	case blob.KindWaitState:
		return kind{tick: settled((*Agent).waitState), bind: (*Program).bindBody}

	case blob.KindSequence:
		return kind{tick: (*Agent).resuming, onward: Success, resumes: true}
	case blob.KindSelector:
		return kind{tick: (*Agent).resuming, onward: Failure, resumes: true}
	case blob.KindReactiveSequence:
		return kind{tick: (*Agent).reactive, onward: Success, bind: (*Program).bindReactive}
	case blob.KindReactiveSelector:
		return kind{tick: (*Agent).reactive, onward: Failure, bind: (*Program).bindReactive}
	case blob.KindParallel:
		return kind{tick: settled((*Agent).parallel), cells: 2, bind: (*Program).bindChildSet, resumes: true}
	case blob.KindRandom:
		return kind{tick: (*Agent).random, resumes: true}
	case blob.KindRandomSelector:
		return kind{tick: (*Agent).shuffled, onward: Failure, bind: (*Program).bindChildSet, resumes: true}
	case blob.KindRandomSequence:
		return kind{tick: (*Agent).shuffled, onward: Success, bind: (*Program).bindChildSet, resumes: true}
	case blob.KindUtility:
		return kind{tick: (*Agent).utility, bind: (*Program).bindScores}
	case blob.KindSwitch:
		return kind{tick: (*Agent).choose, bind: (*Program).bindCases, resumes: true}

	case blob.KindInvert:
		return kind{tick: translating(Failure, Success)}
	case blob.KindForceSuccess:
		return kind{tick: translating(Success, Success)}
	case blob.KindForceFailure:
		return kind{tick: translating(Failure, Failure)}
	case blob.KindUntilFail:
		return kind{tick: translating(Running, Success)}
	case blob.KindUninterruptible:
		return kind{tick: translating(Success, Failure)}
	case blob.KindGuard:
		return kind{tick: settled((*Agent).guard), bind: (*Program).bindGuard}
	case blob.KindRestartOn:
		return kind{tick: settled((*Agent).restartOn), bind: (*Program).bindRestartOn}
	case blob.KindResumable:
		return kind{tick: settled((*Agent).resumable), cells: 2}
	case blob.KindRepeat:
		return kind{tick: settled((*Agent).loop), cells: 1, bind: (*Program).bindDrawn, onward: Success, resumes: true}
	case blob.KindRetry:
		return kind{tick: settled((*Agent).loop), cells: 1, bind: (*Program).bindDrawn, onward: Failure, resumes: true}
	case blob.KindForEach:
		return kind{tick: settled((*Agent).forEach), cells: 1, bind: (*Program).bindElements, resumes: true}
	case blob.KindTimeout:
		return kind{tick: settled((*Agent).timeout), cells: 1}
	case blob.KindTimer:
		return kind{tick: settled((*Agent).timer), cells: 1}
	case blob.KindDelay:
		return kind{tick: settled((*Agent).delay), cells: 1}
	case blob.KindCooldown:
		return kind{tick: settled((*Agent).cooldown), bind: (*Program).bindCooldown}
	case blob.KindLimit:
		return kind{tick: settled((*Agent).limit), bind: (*Program).bindKey}
	case blob.KindChance:
		return kind{tick: settled((*Agent).chance)}
	case blob.KindSemaphore:
		return kind{tick: settled((*Agent).withPermit), cells: 1, bind: (*Program).bindSemaphore}
	case blob.KindClaim:
		return kind{tick: settled((*Agent).claim), cells: 1, bind: (*Program).bindClaim, resumes: true}
	case blob.KindService:
		return kind{tick: settled((*Agent).service), cells: 1}
	case blob.KindFinally:
		return kind{tick: settled((*Agent).finally)}
	}
	return kind{}
}

// settled completes the rule of a node that need not know which child it is running.
func settled(tick rule) rule {
	return func(a *Agent, n *node) Status { return a.settle(n, 0, tick(a, n)) }
}

func translating(onSuccess, onFailure Status) rule {
	return func(a *Agent, n *node) Status {
		return a.settle(n, 0, translate(a.tick(n.children[0]), onSuccess, onFailure))
	}
}

func (p *Program) bindReactive(n *node) error {
	if n.shields == nil && !slices.ContainsFunc(n.children, (*node).takesOver) {
		n.rule = (*Agent).plainReactive
	}
	return nil
}

// takesOver says whether n, under a reactive selector, halts the old branch before its first action.
func (n *node) takesOver() bool { return n.kind == blob.KindGuard || n.kind == blob.KindOnSignal }

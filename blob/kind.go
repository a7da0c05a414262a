package blob

import "strconv"

// Kind says what a [Node] does. The numbers are stored in .btb files and
// hashed, so a new kind goes at the end.
type Kind uint8

// The node kinds. [Data] lists the settings that each one reads.
const (
	KindCondition Kind = iota + 1
	KindAction
	// KindLeaf is bound by the game as either a condition or an action.
	KindLeaf
	KindAlways
	KindWait
	KindWaitFor
	KindSignal
	KindCheck
	KindSet
	KindReset
	KindSequence
	KindSelector
	KindReactiveSequence
	KindReactiveSelector
	KindParallel
	KindRandom
	KindRandomSelector
	KindRandomSequence
	KindUtility
	KindInvert
	KindForceSuccess
	KindForceFailure
	KindUntilFail
	// KindGuard has two children: the test, then the guarded node.
	KindGuard
	KindUninterruptible
	KindRepeat
	KindRetry
	KindTimeout
	KindTimer
	KindDelay
	KindCooldown
	KindLimit
	KindChance
	KindSemaphore
	// KindFinally has two children: the main node, then the clean-up.
	KindFinally
	KindCustom
	KindRequestState
	KindInState
	KindWaitState
)

var kindKeys = [...]string{
	KindCondition:        "condition",
	KindAction:           "action",
	KindLeaf:             "leaf",
	KindAlways:           "always",
	KindWait:             "wait",
	KindWaitFor:          "wait_for",
	KindSignal:           "signal",
	KindCheck:            "check",
	KindSet:              "set",
	KindReset:            "reset",
	KindSequence:         "sequence",
	KindSelector:         "selector",
	KindReactiveSequence: "reactive_sequence",
	KindReactiveSelector: "reactive_selector",
	KindParallel:         "parallel",
	KindRandom:           "random",
	KindRandomSelector:   "random_selector",
	KindRandomSequence:   "random_sequence",
	KindUtility:          "utility",
	KindInvert:           "invert",
	KindForceSuccess:     "force_success",
	KindForceFailure:     "force_failure",
	KindUntilFail:        "until_fail",
	KindGuard:            "guard",
	KindUninterruptible:  "uninterruptible",
	KindRepeat:           "repeat",
	KindRetry:            "retry",
	KindTimeout:          "timeout",
	KindTimer:            "timer",
	KindDelay:            "delay",
	KindCooldown:         "cooldown",
	KindLimit:            "limit",
	KindChance:           "chance",
	KindSemaphore:        "semaphore",
	KindFinally:          "finally",
	KindCustom:           "custom",
	KindRequestState:     "request_state",
	KindInState:          "in_state",
	KindWaitState:        "wait_state",
}

// String returns the key that stands for the kind in a tree file.
func (k Kind) String() string { return nameOf(kindKeys[:], "kind", k) }

func nameOf[T ~uint8](names []string, what string, v T) string {
	if int(v) < len(names) && names[v] != "" {
		return names[v]
	}
	return what + "(" + strconv.Itoa(int(v)) + ")"
}

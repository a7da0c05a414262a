package blob

import (
	"strconv"

	"github.com/thicket/thicket/internal/lang/kinds"
)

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
	KindSwitch
	KindForEach
	KindBest
	// KindService has two children: the service, then the main node.
	KindService
	KindRestartOn
	KindOnSignal
	KindResumable
	KindRun
	KindClaim
)

// String returns the key that stands for the kind in a tree file.
func (k Kind) String() string {
	if row := kinds.Of(k); row != nil {
		return row.Key
	}
	return unnamed("kind", k)
}

func unnamed[T ~uint8](what string, v T) string { return what + "(" + strconv.Itoa(int(v)) + ")" }

func (k Kind) hasData() bool { return kinds.Of(k).May != 0 }

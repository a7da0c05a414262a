package engine

import "github.com/thicket/thicket/blob"

// rule is all that the engine knows of a node kind.
type rule struct {
	// configure, if set, gives a node its settings and its storage. The order in
	// which it asks for storage is the order in saves, so it must not change.
	configure func(*compiler, *node, blob.Data) error
	lower     func(*lowering, *node, exits) address
	// coexist says that a child can start while another runs, so that their
	// storage must not overlap.
	coexist bool
}

var rules map[blob.Kind]rule

// The table is filled in here because its functions refer to it.
func init() {
	leaf := rule{configure: (*compiler).leaf, lower: (*lowering).leaf}
	rules = map[blob.Kind]rule{
		blob.KindCondition:    leaf,
		blob.KindAction:       leaf,
		blob.KindLeaf:         leaf,
		blob.KindRequestState: leaf,
		blob.KindInState:      leaf,
		blob.KindWaitState:    leaf,
		blob.KindCustom:       {configure: (*compiler).leaf, lower: (*lowering).custom, coexist: true},

		blob.KindAlways:  {configure: (*compiler).always, lower: (*lowering).always},
		blob.KindWait:    {configure: (*compiler).wait, lower: (*lowering).wait},
		blob.KindWaitFor: {configure: (*compiler).signal, lower: (*lowering).waitFor},
		blob.KindSignal:  {configure: (*compiler).signal, lower: (*lowering).signal},
		blob.KindCheck:   {configure: (*compiler).check, lower: (*lowering).check},
		blob.KindSet:     {configure: (*compiler).set, lower: (*lowering).set},
		blob.KindReset:   {lower: (*lowering).reset},

		blob.KindSequence:         {lower: (*lowering).sequence},
		blob.KindSelector:         {lower: (*lowering).sequence},
		blob.KindReactiveSequence: {lower: (*lowering).reactive, coexist: true},
		blob.KindReactiveSelector: {lower: (*lowering).reactive, coexist: true},
		blob.KindParallel:         {configure: (*compiler).parallel, lower: (*lowering).parallel, coexist: true},
		blob.KindRandom:           {configure: (*compiler).random, lower: (*lowering).random},
		blob.KindRandomSequence:   {configure: (*compiler).shuffled, lower: (*lowering).shuffled},
		blob.KindRandomSelector:   {configure: (*compiler).shuffled, lower: (*lowering).shuffled},
		blob.KindUtility:          {configure: (*compiler).utility, lower: (*lowering).utility, coexist: true},

		blob.KindInvert:          {lower: (*lowering).invert},
		blob.KindForceSuccess:    {lower: (*lowering).forceSuccess},
		blob.KindForceFailure:    {lower: (*lowering).forceFailure},
		blob.KindUninterruptible: {lower: (*lowering).passThrough},
		blob.KindGuard:           {configure: (*compiler).guard, lower: (*lowering).guard},
		blob.KindUntilFail:       {configure: (*compiler).untilFail, lower: (*lowering).untilFail},
		blob.KindRepeat:          {configure: (*compiler).repeat, lower: (*lowering).repeat},
		blob.KindRetry:           {configure: (*compiler).repeat, lower: (*lowering).repeat},
		blob.KindTimeout:         {configure: (*compiler).deadline, lower: (*lowering).timeout},
		blob.KindTimer:           {configure: (*compiler).timer, lower: (*lowering).timer},
		blob.KindDelay:           {configure: (*compiler).wait, lower: (*lowering).delay},
		blob.KindCooldown:        {configure: (*compiler).cooldown, lower: (*lowering).cooldown},
		blob.KindLimit:           {configure: (*compiler).limit, lower: (*lowering).limit},
		blob.KindChance:          {configure: (*compiler).chance, lower: (*lowering).chance},
		blob.KindSemaphore:       {configure: (*compiler).semaphore, lower: (*lowering).semaphore},
		blob.KindFinally:         {configure: (*compiler).finally, lower: (*lowering).finally},
	}
}

package vm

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
	// resumes says that a resumable remembers how far the node had come.
	resumes bool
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
		blob.KindBest:    {configure: (*compiler).best, lower: (*lowering).best},
		blob.KindReset:   {configure: (*compiler).reset, lower: (*lowering).reset},
		blob.KindRun:     {configure: (*compiler).run, lower: (*lowering).run},

		blob.KindSequence:         {lower: (*lowering).sequence, resumes: true},
		blob.KindSelector:         {lower: (*lowering).sequence, resumes: true},
		blob.KindReactiveSequence: {lower: (*lowering).reactive, coexist: true},
		blob.KindReactiveSelector: {lower: (*lowering).reactive, coexist: true},
		blob.KindParallel:         {configure: (*compiler).parallel, lower: (*lowering).parallel, coexist: true, resumes: true},
		blob.KindRandom:           {configure: (*compiler).random, lower: (*lowering).random, resumes: true},
		blob.KindRandomSequence:   {configure: (*compiler).shuffled, lower: (*lowering).shuffled, resumes: true},
		blob.KindRandomSelector:   {configure: (*compiler).shuffled, lower: (*lowering).shuffled, resumes: true},
		blob.KindUtility:          {configure: (*compiler).utility, lower: (*lowering).utility, coexist: true},
		blob.KindSwitch:           {configure: (*compiler).choose, lower: (*lowering).choose, resumes: true},

		blob.KindInvert:          {lower: (*lowering).invert},
		blob.KindForceSuccess:    {lower: (*lowering).forceSuccess},
		blob.KindForceFailure:    {lower: (*lowering).forceFailure},
		blob.KindUninterruptible: {lower: (*lowering).passThrough},
		blob.KindGuard:           {configure: (*compiler).guard, lower: (*lowering).guard},
		blob.KindUntilFail:       {configure: (*compiler).untilFail, lower: (*lowering).untilFail},
		blob.KindRepeat:          {configure: (*compiler).repeat, lower: (*lowering).repeat, resumes: true},
		blob.KindRetry:           {configure: (*compiler).repeat, lower: (*lowering).repeat, resumes: true},
		blob.KindTimeout:         {configure: (*compiler).deadline, lower: (*lowering).timeout},
		blob.KindTimer:           {configure: (*compiler).timer, lower: (*lowering).timer},
		blob.KindDelay:           {configure: (*compiler).wait, lower: (*lowering).delay},
		blob.KindCooldown:        {configure: (*compiler).cooldown, lower: (*lowering).cooldown},
		blob.KindLimit:           {configure: (*compiler).limit, lower: (*lowering).limit},
		blob.KindChance:          {configure: (*compiler).chance, lower: (*lowering).chance},
		blob.KindSemaphore:       {configure: (*compiler).semaphore, lower: (*lowering).semaphore},
		blob.KindFinally:         {configure: (*compiler).finally, lower: (*lowering).finally},
		blob.KindForEach:         {configure: (*compiler).forEach, lower: (*lowering).forEach, resumes: true},
		blob.KindService:         {configure: (*compiler).service, lower: (*lowering).service, coexist: true},
		blob.KindRestartOn:       {configure: (*compiler).restartOn, lower: (*lowering).restartOn},
		blob.KindOnSignal:        {configure: (*compiler).signal, lower: (*lowering).onSignal},
		blob.KindResumable:       {configure: (*compiler).resumable, lower: (*lowering).resumable},
	}
}

package blob

// rule says what a node of one kind may hold.
type rule struct {
	least, most int32 // children
	// takes lists the fields of Data that may be set, and needs those that must be.
	takes, needs fields
	// setting is the type of Value and Upper, unless they are expressions.
	setting Type
	// test allows the kind in a guard's test.
	test bool
	// draws lets the children have weights.
	draws bool
}

type fields uint16

const (
	fName fields = 1 << iota
	fValue
	fUpper
	fPer
	fArgs
	fScores
	fForce
	fSameTick
	fFromStart
	fAgentScope
)

var rules = [...]rule{
	KindCondition:        {needs: fName, takes: fArgs, test: true},
	KindAction:           {needs: fName, takes: fArgs},
	KindLeaf:             {needs: fName, takes: fArgs, test: true},
	KindAlways:           {needs: fName},
	KindWait:             {needs: fValue, takes: fUpper, setting: TypeDuration},
	KindWaitFor:          {needs: fName},
	KindSignal:           {needs: fName, test: true},
	KindCheck:            {needs: fValue, test: true},
	KindSet:              {needs: fArgs},
	KindReset:            {needs: fName},
	KindSequence:         {least: 1, most: MaxNodes, test: true},
	KindSelector:         {least: 1, most: MaxNodes, test: true},
	KindReactiveSequence: {least: 1, most: MaxNodes},
	KindReactiveSelector: {least: 1, most: MaxNodes},
	KindParallel:         {least: 1, most: MaxNodes, needs: fValue | fUpper, setting: TypeInt},
	KindRandom:           {least: 1, most: MaxNodes, draws: true},
	KindRandomSelector:   {least: 1, most: MaxNodes, draws: true},
	KindRandomSequence:   {least: 1, most: MaxNodes, draws: true},
	KindUtility:          {least: 1, most: MaxNodes, needs: fValue | fScores, setting: TypeFloat},
	KindInvert:           {least: 1, most: 1, test: true},
	KindForceSuccess:     {least: 1, most: 1},
	KindForceFailure:     {least: 1, most: 1},
	KindUntilFail:        {least: 1, most: 1},
	KindGuard:            {least: 2, most: 2, takes: fValue | fForce, setting: TypeDuration},
	KindUninterruptible:  {least: 1, most: 1},
	KindRepeat:           {least: 1, most: 1, takes: fValue | fSameTick, setting: TypeInt},
	KindRetry:            {least: 1, most: 1, takes: fValue | fSameTick, setting: TypeInt},
	KindTimeout:          {least: 1, most: 1, needs: fValue, setting: TypeDuration},
	KindTimer:            {least: 1, most: 1, needs: fValue, setting: TypeDuration},
	KindDelay:            {least: 1, most: 1, needs: fValue, setting: TypeDuration},
	KindCooldown:         {least: 1, most: 1, needs: fValue, takes: fName | fFromStart, setting: TypeDuration},
	KindLimit:            {least: 1, most: 1, needs: fValue, takes: fName, setting: TypeInt},
	KindChance:           {least: 1, most: 1, needs: fValue, setting: TypeFloat},
	KindSemaphore:        {least: 1, most: 1, needs: fName | fValue, takes: fPer | fAgentScope, setting: TypeInt},
	KindFinally:          {least: 2, most: 2},
	KindCustom:           {least: 1, most: MaxNodes, needs: fName, takes: fArgs},
	KindRequestState:     {needs: fName, takes: fForce},
	KindInState:          {needs: fName, test: true},
	KindWaitState:        {needs: fName},
}

func (k Kind) valid() bool   { return k != 0 && int(k) < len(rules) }
func (k Kind) hasData() bool { return rules[k].takes|rules[k].needs != 0 }

// fields returns the set of fields that are not zero.
func (d *Data) fields() (set fields) {
	for i, present := range [...]bool{
		d.Name != "", d.Value.present(), d.Upper.present(), d.Per.present(), len(d.Args) > 0, len(d.Scores) > 0,
		d.Force, d.SameTick, d.FromStart, d.AgentScope,
	} {
		if present {
			set |= 1 << i
		}
	}
	return set
}

func (e *Expr) present() bool {
	return e.Op != OpNone || e.Const != Value{} || e.Name != "" || len(e.Args) > 0
}

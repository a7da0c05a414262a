package program

import (
	"maps"
	"slices"
)

// Step names a part of a node's rule. It is the method of that name of vm.Rules,
// which the interpreter finds in a table, and generated code calls by name.
type Step string

// Effect says what an instruction means for the agent's sleep.
//
// A tick that changed nothing, and read nothing but variables, signals and
// deadlines, will repeat itself until one of those changes. So an agent begins
// its tick asleep, and the compiler puts an OpWake before each instruction that
// speaks against that. A move of the cursor and a deadline see to it themselves.
type Effect uint8

// The effects.
const (
	// Changes is what a step counts as unless it says otherwise, which is always safe.
	Changes Effect = iota
	// ChangesIfYes is for a question that changes nothing when it says no.
	ChangesIfYes
	// Looks reads the world. That wakes nobody under a guard that keeps its test's result.
	Looks
	// Calm would do the same again in the next tick.
	Calm
)

type stepFacts struct {
	asks   bool
	effect Effect
}

var steps = map[Step]stepFacts{}

func does(name Step, effect Effect) Step {
	steps[name] = stepFacts{effect: effect}
	return name
}

func asks(name Step, effect Effect) Step {
	steps[name] = stepFacts{asks: true, effect: effect}
	return name
}

// Asks reports whether the step has two ways on.
func (s Step) Asks() bool { return steps[s].asks }

// Steps returns all steps.
func Steps() []Step { return slices.Sorted(maps.Keys(steps)) }

// The beginning and the end of a tick.
var (
	FallAsleep     = does("FallAsleep", Calm)
	NoteTick       = does("NoteTick", Calm)
	RenewRepeats   = does("RenewRepeats", Calm)
	CallsExclusive = asks("CallsExclusive", Calm)
	Finish         = does("Finish", Calm)
	FailCall       = does("FailCall", Calm)
)

// Cursors, lanes and leaves.
var (
	Rest           = does("Rest", Calm)
	Vacate         = does("Vacate", Calm)
	Abandon        = does("Abandon", Calm)
	Preempt        = does("Preempt", Calm)
	PreemptCallers = does("PreemptCallers", Calm)
	Tend           = does("Tend", Calm)
	HaltLanes      = does("HaltLanes", Calm)
	CleanUp        = does("CleanUp", Calm)
	Shielded       = asks("Shielded", Calm)
)

// Numbers in a cell.
var (
	Store      = does("Store", Calm)
	Count      = does("Count", Changes)
	Below      = asks("Below", Calm)
	StoreSmall = does("StoreSmall", Calm)
	CountSmall = does("CountSmall", Changes)
	AtLeast    = asks("AtLeast", Calm)
	StoreFlag  = does("StoreFlag", Calm)
	IsSet      = asks("IsSet", Calm)
)

// Times in a cell.
var (
	StartTimer = does("StartTimer", Calm)
	Schedule   = does("Schedule", Calm)
	Due        = asks("Due", Calm)
	Expire     = does("Expire", Changes)
	Stamp      = does("Stamp", Changes)
	Cooled     = asks("Cooled", Calm)
)

// Choices and loops.
var (
	Lucky       = asks("Lucky", Changes)
	DrawAmount  = does("DrawAmount", Changes)
	KeepDraw    = does("KeepDraw", Changes)
	RecallDraw  = does("RecallDraw", Calm)
	DrawChild   = does("DrawChild", Changes)
	ForgetTried = does("ForgetTried", Calm)
	TryBest     = does("TryBest", Calm)
	TryRunning  = does("TryRunning", Calm)
	MatchCase   = does("MatchCase", Calm)
	LeaveCase   = does("LeaveCase", Calm)
	Unchanged   = asks("Unchanged", Calm)
	SpendRepeat = asks("SpendRepeat", Calm)
	HasList     = asks("HasList", Looks)
	HasElement  = asks("HasElement", Looks)
	Fetch       = asks("Fetch", Changes)
)

// What agents share, or hold beyond their record.
var (
	SetShared  = asks("SetShared", Changes)
	Acquire    = asks("Acquire", Changes)
	Claim      = asks("Claim", Changes)
	Release    = does("Release", Calm)
	Reset      = does("Reset", Changes)
	HoldsAny   = asks("HoldsAny", Calm)
	HasSignal  = asks("HasSignal", Calm)
	TakeSignal = asks("TakeSignal", ChangesIfYes)
	IsFresh    = asks("IsFresh", Calm)
	Receive    = does("Receive", Changes)
)

// The bookmarks of a resumable.
var (
	WasHalted    = asks("WasHalted", ChangesIfYes)
	Lapsed       = asks("Lapsed", Calm)
	TakeBookmark = asks("TakeBookmark", Calm)
	SkipFinished = does("SkipFinished", Calm)
	KeepPlace    = does("KeepPlace", Calm)
	Prune        = does("Prune", Calm)
	Forget       = does("Forget", Calm)
	ForgetAll    = does("ForgetAll", Calm)
)

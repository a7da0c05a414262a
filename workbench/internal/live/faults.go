package live

import (
	"regexp"
	"slices"

	"github.com/thicket/thicket/internal/runtime/sim"
)

const keptFaults = 32

// Fault is a place where the game's code has failed, with the latest case.
type Fault struct {
	Where  string `json:"where"`
	Text   string `json:"text"`
	Stack  string `json:"stack,omitempty"`
	Entity uint32 `json:"entity"`
	Frame  uint64 `json:"frame"`
	// Frames counts those in which it failed.
	Frames int `json:"frames"`
}

// faultLog is kept whether or not a page is there, so that one can open after the fact.
type faultLog []Fault

var recovery = regexp.MustCompile(`(?s)^.*?\npanic\([^\n]*\n[^\n]*\n`)

// fromThePanic drops the frames of the recovery, so the game's own come first.
func fromThePanic(stack []byte) string { return string(recovery.ReplaceAll(stack, nil)) }

func (log *faultLog) add(f *sim.Fault, frame uint64) {
	latest := Fault{Where: f.Where, Text: f.Cause.Error(), Stack: fromThePanic(f.Stack), Entity: f.Entity.ID, Frame: frame, Frames: 1}
	i := slices.IndexFunc(*log, func(old Fault) bool { return old.Where == f.Where })
	if i < 0 {
		*log = append((*log)[max(len(*log)+1-keptFaults, 0):], latest)
		return
	}
	if old := (*log)[i]; old.Frame != frame {
		latest.Frames += old.Frames
		(*log)[i] = latest
	}
}

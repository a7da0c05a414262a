package ecs

import (
	"strconv"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Status is the result of a tick. The zero Status is no result: an agent has it
// before its first tick, and for a leaf to return it is a fault.
type Status uint8

// The results of a tick.
const (
	Success = Status(value.Success)
	Failure = Status(value.Failure)
	Running = Status(value.Running)
)

// String returns "success", "failure", "running" or "none".
func (s Status) String() string { return nameOf(s, "none", "success", "failure", "running") }

// Outcome tells an end hook how the action ended.
type Outcome uint8

// The ways in which an action ends.
const (
	// Succeeded and Failed follow the action's own result.
	Succeeded = Outcome(value.Succeeded)
	Failed    = Outcome(value.Failed)
	// Halted means that it was abandoned while running.
	Halted = Outcome(value.Halted)
	// Faulted means that it panicked or gave no valid status.
	Faulted = Outcome(value.Faulted)
)

// String returns "succeeded", "failed", "halted" or "faulted".
func (o Outcome) String() string {
	return nameOf(o, "none", "succeeded", "failed", "halted", "faulted")
}

func nameOf[T ~uint8](v T, names ...string) string {
	if int(v) < len(names) {
		return names[v]
	}
	return "invalid(" + strconv.Itoa(int(v)) + ")"
}

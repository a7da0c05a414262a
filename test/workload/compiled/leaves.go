// Package compiled is the benchmarks' game as thicket generate reads it: components, and leaves as plain functions.
package compiled

import bt "github.com/thicket/thicket/ecs"

//go:generate go run ./spell go run -tags bootstrap ../../../cmd/thicket generate

// Senses is what conditions read. Each value is a whole number below 256.
type Senses struct{ V [9]float32 }

// Drift changes all that an agent senses.
func (s *Senses) Drift() {
	for j, v := range s.V {
		s.V[j] = float32(uint8(int(v) + 1))
	}
}

// Out is what actions write.
type Out struct {
	Sum, Halts, Last uint32
	// Offset is what the agent's tree adds to every action's number, for the engines
	// that have one piece of code for all trees.
	Offset uint32
}

// Switch runs the ladder's action k for an engine without halts, which counts
// changes of action.
func (o *Out) Switch(k uint32) {
	k += o.Offset
	o.Sum += k
	if o.Last != k {
		if o.Last != 0 {
			o.Halts++
		}
		o.Last = k
	}
}

// Step takes one, and reports whether that was the last of a stretch.
func (o *Out) Step(k uint32) (arrived bool) {
	const stretch = 32
	o.Sum += k
	o.Last++
	return o.Last%stretch == 0
}

// Below is the one condition.
//
//thicket:leaf
func Below(s *Senses, sense int, limit float32) bool { return s.V[sense] < limit }

// Act runs until it is halted.
//
//thicket:leaf
func Act(o *Out, k uint32) bt.Status {
	o.Sum += k
	return bt.Running
}

// Emit succeeds at once.
//
//thicket:leaf
func Emit(o *Out, k uint32) { o.Sum += k }

// Walk runs to the end of a stretch.
//
//thicket:leaf
func Walk(o *Out, k uint32) bt.Status {
	if o.Step(k) {
		return bt.Success
	}
	return bt.Running
}

//thicket:end Act Walk
func countHalt(o *Out, why bt.Outcome) {
	if why == bt.Halted {
		o.Halts++
	}
}

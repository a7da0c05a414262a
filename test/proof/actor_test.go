package proof

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The results, as both the system and the interpreter number them.
const (
	success = iota + 1
	failure
	running
)

// mix hashes two numbers.
func mix(a, b uint64) uint64 {
	z := (a*0x9E3779B97F4A7C15 + b + 1) * 0xD6E8FEB86659FD93
	z = (z ^ z>>32) * 0xD6E8FEB86659FD93
	return z ^ z>>32
}

// event is something that a leaf saw or did.
type event struct {
	leaf  int
	what  string
	value int64
}

// actor is one agent's script and its log. The system and the interpreter each
// have their own, which behave alike for as long as they are called alike.
type actor struct {
	seed uint64
	// calls counts the answers that the script has given.
	calls uint64
	// events are those since they were last compared.
	events []event
	// open holds the leaves that have started and not ended. One ID can be in it
	// twice, if a subtree is used twice.
	open []int
	// raised counts the states of its body that it has entered and not left.
	raised int
	// broken lists the breaches of the rule that each start has one end.
	broken []string
}

func (a *actor) log(leaf int, what string, value int64) {
	a.events = append(a.events, event{leaf, what, value})
}

func (a *actor) transcript() string {
	var text strings.Builder
	for _, e := range a.events[:min(len(a.events), 60)] {
		fmt.Fprintf(&text, "%d:%s:%d ", e.leaf, e.what, e.value)
	}
	return text.String()
}

// roll draws a number below n.
func (a *actor) roll(n int) int {
	a.calls++
	return int(mix(a.seed, a.calls) % uint64(n))
}

// leaning is a number below n that stays the same for one agent and leaf. It
// makes some leaves steady and others fickle.
func (a *actor) leaning(leaf, n int) int { return int(mix(^a.seed, uint64(leaf)) % uint64(n)) }

func (a *actor) test(leaf int) bool {
	pass := a.roll(8) < [...]int{1, 4, 7, 7}[a.leaning(leaf, 4)]
	if pass {
		a.log(leaf, "test", success)
	} else {
		a.log(leaf, "test", failure)
	}
	return pass
}

func (a *actor) score(leaf int) float64 {
	i := a.roll(7)
	a.log(leaf, "score", int64(i))
	return [...]float64{0, 1, 1, 1.5, 2, math.Inf(-1), math.NaN()}[i]
}

// enter notes a call of an action or parent.
func (a *actor) enter(leaf int, starting bool) {
	if starting {
		a.log(leaf, "start", 0)
		a.open = append(a.open, leaf)
	} else if a.log(leaf, "run", 0); a.find(leaf) < 0 {
		a.broken = append(a.broken, fmt.Sprintf("leaf %d runs without a start", leaf))
	}
}

func (a *actor) end(leaf int, why string) {
	a.log(leaf, why, 0)
	if i := a.find(leaf); i >= 0 {
		a.open = slices.Delete(a.open, i, i+1)
	} else {
		a.broken = append(a.broken, fmt.Sprintf("leaf %d ends (%s) without a start", leaf, why))
	}
}

func (a *actor) find(leaf int) int { return slices.Index(a.open, leaf) }

func (a *actor) act(leaf int, starting bool) int {
	a.enter(leaf, starting)
	return a.result(leaf)
}

func (a *actor) drift(leaf int) int {
	a.log(leaf, "drift", 0)
	return a.result(leaf)
}

func (a *actor) result(leaf int) int {
	if a.roll(8) < [...]int{0, 4, 6, 7}[a.leaning(leaf, 4)] {
		return running
	}
	return success + a.roll(3)/2
}

// trips reports whether a clumsy leaf panics in this call.
func (a *actor) trips(leaf int) bool {
	trips := a.roll(16) == 0
	if trips {
		a.log(leaf, "trips", 0)
	}
	return trips
}

// show is act for a leaf that also logs what the runtime told it.
func (a *actor) show(leaf int, starting bool, values ...int64) int {
	a.note(leaf, values...)
	return a.act(leaf, starting)
}

func (a *actor) note(leaf int, values ...int64) {
	for _, value := range values {
		a.log(leaf, "sees", value)
	}
}

// pose notes the enter or the exit hook of a state.
func (a *actor) pose(change int) {
	a.raised += change
	a.log(0, "pose", int64(a.raised))
}

// children is what the custom parents need of either runtime's.
type children[S ~uint8] interface {
	Len() int
	Tick(i int) S
	Running(i int) bool
	Halt(i int)
}

// rotate is a sequence that goes through its children twice.
func rotate[S ~uint8](c children[S], done *int64) S {
	for ; int(*done) < 2*c.Len(); *done++ {
		if status := c.Tick(int(*done) % c.Len()); status != success {
			return status
		}
	}
	return success
}

// whim does whatever a parent may do, in any order.
func whim[S ~uint8](a *actor, leaf int, c children[S]) S {
	for range a.roll(4) {
		switch child := a.roll(c.Len()); {
		case a.roll(6) == 0:
			c.Halt(child)
		case c.Running(child):
			a.log(leaf, "resumed", int64(c.Tick(child)))
		default:
			a.log(leaf, "ticked", int64(c.Tick(child)))
		}
	}
	return S(min(success+a.roll(8), running))
}

package body

import "sync/atomic"

// Debt counts the exit hooks of a system's active states. An ECS does not tell when the
// game takes a body away or overwrites it, so each update counts those that it meets.
type Debt struct {
	hooks atomic.Int64
	// unknown says that bodies have come or gone rightly without their hooks, so that the next count is believed.
	unknown bool
}

func (d *Debt) add(st *bodyState, n int64) {
	if st.exit != nil {
		d.hooks.Add(n)
	}
}

// Forget follows a load, a patch, an export or a reset of the world.
func (d *Debt) Forget() { d.unknown = true }

// Owed returns the number of hooks, for [Debt.Settle].
func (d *Debt) Owed() int { return int(d.hooks.Load()) }

// Settle compares what was owed before an update with what that has met, and reports whether hooks were lost.
func (d *Debt) Settle(owed, met int) (lost bool) {
	d.hooks.Add(int64(met - owed))
	lost, d.unknown = met < owed && !d.unknown, false
	return lost
}

// Exits returns the number of exit hooks that a body owes.
func (m *Machine) Exits(b *Body) int {
	if b.state == 0 {
		return 0
	}
	return m.states[b.state-1].exits
}

package persist

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/patch"
	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// moveClock moves the variables of an imported agent that hold a reading of now() to a
// clock that is d ahead. Its trees hand such readings to each other by name.
func moveClock(s *sim.System, saved *savefile.Agent, d int64) {
	stays := append([]savefile.Stay{saved.Stay}, saved.Former...)
	for i := range stays {
		known := patch.Moments{}
		for _, v := range stays[i].Variables {
			known[v] = v.Shared == nil && slices.ContainsFunc(stays, func(other savefile.Stay) bool {
				return v.Type == blob.TypeDuration && other.Moments()[other.Variable(v.Name)]
			})
		}
		shiftMoments(s, &stays[i], known, d)
	}
}

// shiftMoments does that in one tree and in its calls, given the moments that have come from elsewhere.
func shiftMoments(s *sim.System, stay *savefile.Stay, known patch.Moments, d int64) {
	addReceived(s, stay.Version, known)
	moments := patch.MomentsOf(stay.Program, known)
	moments.Shift(stay.Program, stay.Cursor, stay.Record, d)
	for i := range stay.Calls {
		call, passed := &stay.Calls[i], patch.Moments{}
		for _, arg := range stay.Nodes[call.Node].Arguments {
			if to := call.Variable(arg.Name.String()); to != nil && to.Type == blob.TypeDuration && moments.Holds(arg.From) {
				passed[to] = true
			}
		}
		shiftMoments(s, call, passed, d)
	}
}

// addReceived adds the moments that other trees give to one: in shared variables, and through the out parameters of calls.
func addReceived(s *sim.System, in *trees.Version, moments patch.Moments) {
	add := func(v *value.Variable, gives func(*trees.Version) bool) {
		if v != nil && v.Type == blob.TypeDuration && slices.ContainsFunc(s.Live, gives) {
			moments[v] = true
		}
	}
	for _, v := range in.Variables {
		if v.Shared != nil {
			add(v, func(other *trees.Version) bool {
				namesake := other.Variable(v.Name)
				return namesake != nil && namesake.Shared == v.Shared && other.Moments()[namesake]
			})
		}
	}
	for _, n := range in.Runs {
		for _, arg := range n.Arguments {
			add(arg.Variable, func(callee *trees.Version) bool {
				param, _ := callee.Program.Tree.Param(arg.Name.String())
				mayCall := n.Value.Op != blob.OpConst || value.Symbol(n.Value.Constant.X).String() == callee.Name()
				return param.Out && mayCall && callee.Moments()[callee.Variable(arg.Name.String())]
			})
		}
	}
}

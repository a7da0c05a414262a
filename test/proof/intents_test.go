package proof

import (
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/test/either/bt"
)

// request is a run of the intent that the game has taken.
type request struct {
	Ask
	ticket bt.Ticket
	agent  *agent
	// due is the frame after which it is answered.
	due int
	// double is the interpreter's run, if there is a twin.
	double *question
}

// question is a run of the intent in the interpreter.
type question struct {
	id     int
	status reference.Status
	taken  bool
	reply  func(*reference.Agent, reference.Value)
}

// serve takes the new runs of the intent, and answers those that are due.
func (g *game) serve() {
	var started []request
	for ticket, run := range g.ask.Started {
		// A load offers again what was taken.
		if a := g.cast((*role)(g.world.Get(ticket.Entity, g.role))); !a.asking[ticket] {
			a.asking[ticket] = true
			started = append(started, request{Ask: run, ticket: ticket, agent: a, due: g.frame + a.leaning(run.ID+g.frame, 6)})
		}
	}
	for i, r := range started {
		g.twin.with(r.agent, func(d *double) { r.double = d.take(g.t, r.ID) })
		// Nothing tells the interpreter's runs of one leaf apart, so those go unanswered.
		isTwin := func(other request) bool { return other.agent == r.agent && other.ID == r.ID }
		if !slices.ContainsFunc(started[:i], isTwin) && !slices.ContainsFunc(started[i+1:], isTwin) {
			g.requests = append(g.requests, r)
		}
	}
	g.requests = slices.DeleteFunc(g.requests, func(r request) bool {
		if r.due <= g.frame {
			g.answer(r)
		}
		return r.due <= g.frame
	})
}

// answer must reach the request's own run, or nothing.
func (g *game) answer(r request) {
	waits, reply, result := r.agent.asking[r.ticket], r.due%5, success+r.due%3/2
	require.Equal(g.t, waits, r.Reply.Store(r.ticket.Entity, reply) == nil, "frame %d: whether leaf %d takes a reply", g.frame, r.ID)
	require.Equal(g.t, waits, g.ask.Report(r.ticket, bt.Status(result)), "frame %d: whether leaf %d takes a report", g.frame, r.ID)
	require.Error(g.t, r.Reply.Store(r.ticket.Entity, -1), "frame %d: a reply after the report", g.frame)
	if g.answers[waits]++; !waits {
		return
	}
	g.twin.with(r.agent, func(d *double) {
		r.double.reply(d.view(), reference.Value{Int: int64(reply)})
		r.double.status = reference.Status(result)
	})
}

func (d *double) take(t require.TestingT, id int) *question {
	i := slices.IndexFunc(d.questions, func(q *question) bool { return q.id == id && q.status == running && !q.taken })
	require.GreaterOrEqual(t, i, 0, "the system offers a run of leaf %d that the interpreter lacks", id)
	d.questions[i].taken = true
	return d.questions[i]
}

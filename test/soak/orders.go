package main

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/test/either/bt"
)

// march is the knights' intent. The game answers it late, and often after its run has ended.
type march struct{ Answer bt.Var[int] }

// order is a run of it that the game has taken.
type order struct {
	march
	ticket bt.Ticket
}

func (g *game) registerMarch(leaves *bt.Leaves, ledgers bt.Column[ledger]) {
	answer := bt.NewVar[int](leaves, "answer")
	g.march = bt.NewIntent(leaves, "March", march{})
	g.march.OnEnd(func(a bt.Agent, _ march, ticket bt.Ticket, why bt.Outcome) {
		l := ledgers.Of(a)
		l.broken = l.broken || why == bt.Succeeded && (ticket != l.march || answer.Get(a) != l.answer)
		l.march, l.answer = bt.Ticket{}, 0
		g.noteHook(a, l)
	})
}

// serve takes the new runs, and answers some of those that it has.
func (g *game) serve() (err error) {
	for ticket, run := range g.march.Started {
		g.ledgerOf(ticket.Entity).march = ticket
		g.orders = append(g.orders, order{run, ticket})
	}
	g.orders = slices.DeleteFunc(g.orders, func(o order) bool {
		due := g.dice.IntN(8) == 0
		if due && err == nil {
			err = g.answer(o)
		}
		return due
	})
	return err
}

func (g *game) answer(o order) error {
	e, answer := o.ticket.Entity, 1+g.dice.IntN(1<<30)
	waits := g.world.Alive(e) && g.ledgerOf(e).march == o.ticket && g.ledgerOf(e).answer == 0
	if stored, reported := o.Answer.Store(e, answer) == nil, g.march.Report(o.ticket, bt.Success); stored != waits || reported != waits {
		return fmt.Errorf("a march of %v waits: %t, but its answer was stored: %t, and reported: %t", e, waits, stored, reported)
	}
	if !waits {
		g.tally.LateReports++
		return nil
	}
	g.tally.Reports++
	g.ledgerOf(e).answer = answer
	return nil
}

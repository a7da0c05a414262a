package main

import (
	"fmt"
	"io"
	"time"

	"github.com/thicket/thicket/examples/colony/game"
)

// story is the colony that is being played, and where to tell of it.
type story struct {
	*game.Colony
	out io.Writer
}

// tell plays one minute. The result is the same in each run.
func tell(out io.Writer, villages int) error {
	colony, err := game.New(game.Trees())
	if err != nil {
		return err
	}
	colony.Settle(villages)
	s := &story{Colony: colony, out: out}
	for _, chapter := range []func() error{s.settle, s.muster, s.patch, s.leave} {
		if err := chapter(); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) say(format string, values ...any) {
	fmt.Fprintf(s.out, "%4.0fs  %s\n", s.AI.Now().Seconds(), fmt.Sprintf(format, values...))
}

func (s *story) playUntil(end time.Duration) error {
	for s.AI.Now() < end {
		if err := s.Step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) settle() error {
	count := func(kind string) int { return len(s.Agents(kind)) }
	s.say("%d agents settle: %d builders, %d guards under %d captains, %d sheep and %d wolves.",
		count(""), count("builder"), count("guard"), count("captain"), count("sheep"), count("wolf"))
	if err := s.playUntil(25 * time.Second); err != nil {
		return err
	}
	s.say("The builders have finished %d jobs, and hold %d claims on sites and seats.", s.Tally.Built, s.AI.Stats().Permits)
	s.say("The wolves have howled %d times and bitten %d sheep, and squads have gone on %d hunts.", s.Tally.Howls, s.Tally.Bites, s.Tally.Hunts)
	return nil
}

func (s *story) muster() error {
	builders, before := s.Agents("builder"), s.Tally
	called := builders[:len(builders)/4]
	s.say("The player sends %d builders north, and at once south instead.", len(called))
	s.Muster(called, game.Pos{Y: -10})
	if err := s.Step(); err != nil {
		return err
	}
	s.Muster(called, game.Pos{Y: 10})
	if err := s.playUntil(40 * time.Second); err != nil {
		return err
	}
	s.say("%d searches for a path were cancelled, and the builders are back at work.", s.Tally.PathsCancelled-before.PathsCancelled)
	return nil
}

func (s *story) patch() error {
	saved, err := s.Save()
	if err != nil {
		return err
	}
	patched, err := game.PatchedTrees()
	if err != nil {
		return err
	}
	migration, err := s.AI.Patch(patched)
	if err != nil {
		return err
	}
	s.say("The game is saved. Then a patch drops the step \"fetch\" from all jobs:\n%s", migration)
	if err := s.playUntil(45 * time.Second); err != nil {
		return err
	}
	if err := s.Load(saved); err != nil {
		return err
	}
	s.say("The save from before the patch is loaded, and %d builders start anew.", len(s.AI.LastMigration().Restarted))
	return s.playUntil(time.Minute)
}

func (s *story) leave() error {
	for _, agent := range s.Agents("") {
		if err := s.AI.Despawn(agent); err != nil {
			return err
		}
	}
	s.say("Everybody leaves, after %d jobs and %d paths. %d claims are still held.",
		s.Tally.Built, s.Tally.PathsFound, s.AI.Stats().Permits)
	return nil
}

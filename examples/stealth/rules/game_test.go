package rules

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/ark/systems"
)

// yard is a game under test.
type yard struct {
	*Game
	t *testing.T
}

func newGame(t *testing.T) yard {
	g, err := New()
	require.NoError(t, err)
	return yard{g, t}
}

// newYard leaves the first level without guards, and puts the thief somewhere.
func newYard(t *testing.T, thief Pos) yard {
	y := newGame(t)
	y.world.RemoveEntities(y.Guards.Batch(), nil)
	y.Thief.At, y.Thief.Health = thief, 1000
	return y
}

func (y yard) play(d time.Duration, in Input) {
	y.t.Helper()
	for range max(1, d/Step) {
		require.NoError(y.t, y.Update(in))
	}
}

func (y yard) inspect(guard ecs.Entity) systems.Inspection {
	in, err := y.AI.Inspect(guard)
	require.NoError(y.t, err)
	return in
}

func (y yard) does(guard ecs.Entity, label string) bool {
	return slices.Contains(slices.Concat(y.inspect(guard).Paths...), label)
}

// until plays until the guard runs the node with that label, and returns how long that took.
func (y yard) until(guard ecs.Entity, label string) (took time.Duration) {
	y.t.Helper()
	for ; !y.does(guard, label); took += Step {
		require.Less(y.t, took, 30*time.Second, "no %q, but %v", label, y.inspect(guard))
		y.play(Step, Input{})
	}
	return took
}

func (y yard) place(guard ecs.Entity) Pos {
	at, _, _ := y.guard.Get(guard)
	return *at
}

var hideout = Pos{1.5, 1.5}

func TestGuardsVisitEveryPostAndLeaveTheStartAlone(t *testing.T) {
	y := newGame(t)
	for number, level := range Levels {
		y.Start(number)
		routes := ecs.NewFilter2[Pos, Route](y.world)
		unvisited := map[ecs.Entity][]Pos{}
		for query := routes.Query(); query.Next(); {
			_, route := query.Get()
			unvisited[query.Entity()] = slices.Clone(route.Posts)
		}
		require.Len(t, unvisited, len(level.patrols))
		for range time.Minute / Step {
			y.play(Step, Input{})
			for guard, posts := range unvisited {
				unvisited[guard] = slices.DeleteFunc(posts, func(post Pos) bool { return post.Distance(y.place(guard)) < 0.2 })
			}
		}
		for _, posts := range unvisited {
			require.Empty(t, posts, level.Name)
		}
		require.Equal(t, FullHealth, y.Thief.Health, level.Name)
	}
}

func TestEveryLevelCanBeWon(t *testing.T) {
	y := newGame(t)
	for number, level := range Levels {
		y.Start(number)
		y.Thief.Health = 1000
		for _, goal := range slices.Concat(level.Find('>'), level.Find('*'), level.Find('>')) {
			require.False(t, y.Over(), level.Name)
			for frame := 0; y.Thief.At.Distance(goal) > 0.2 && !y.Over(); frame++ {
				next, ok := level.next(y.Thief.At, goal)
				require.True(t, ok && frame < 3000, "%s: stuck at %v", level.Name, y.Thief.At)
				y.play(Step, Input{Move: Pos{next.X - y.Thief.At.X, next.Y - y.Thief.At.Y}})
			}
		}
		require.True(t, y.Level.Escaped, level.Name)
		require.Less(t, y.Thief.Health, 1000, "%s: the guards let a careless thief pass", level.Name)
	}
}

func TestRaysEndAtWalls(t *testing.T) {
	m, from := Levels[0], Pos{2.5, 2.5}
	require.InDelta(t, 3.5, m.Ray(from, 0, 9), 1e-9)
	require.InDelta(t, 1.5, m.Ray(from, math.Pi, 9), 1e-9)
	require.InDelta(t, 3.5, m.Ray(from, math.Pi/2, 9), 1e-9, "a crate")
	require.InDelta(t, 2, m.Ray(from, 0, 2), 1e-9)
}

func TestAGuardSeesOnlyWhatIsInItsCone(t *testing.T) {
	for name, c := range map[string]struct {
		guard, thief Pos
		seen         bool
	}{
		"ahead":          {Pos{8.5, 7.5}, Pos{12.5, 7.5}, true},
		"behind":         {Pos{12.5, 7.5}, Pos{8.5, 7.5}, false},
		"too far":        {Pos{8.5, 7.5}, Pos{16.5, 7.5}, false},
		"behind a wall":  {Pos{4.5, 2.5}, Pos{8.5, 2.5}, false},
		"behind a crate": {Pos{10.5, 4.5}, Pos{14.5, 4.5}, false},
	} {
		y := newYard(t, c.thief)
		guard := y.addGuard("guard", c.guard)
		y.play(100*time.Millisecond, Input{})
		require.Equal(t, c.seen, y.does(guard, "notice"), name)
		y.play(2*time.Second, Input{})
		require.Equal(t, c.seen, y.does(guard, "fight"), name)
	}
}

func TestAGuardHearsRunningButNotSneaking(t *testing.T) {
	y := newYard(t, Pos{5.5, 1.5})
	guard := y.addGuard("guard", Pos{7.5, 2.5})
	y.play(time.Second/2, Input{Move: Pos{Y: 1}})
	require.True(t, y.does(guard, "patrol"))
	y.play(2*Step, Input{Move: Pos{Y: -1}, Run: true})
	require.True(t, y.does(guard, "investigate"))

	heard := y.Thief.At
	y.Thief.At = Pos{30.5, 14.5}
	y.until(guard, "look around")
	require.Less(t, y.place(guard).Distance(heard), 1.0, "it has gone round the wall")
}

func TestAGuardSearchesAndThenResumesItsPatrol(t *testing.T) {
	y := newYard(t, hideout)
	first, second := Pos{8.5, 7.5}, Pos{19.5, 7.5}
	guard := y.addGuard("guard", first, second)
	y.play(3*time.Second, Input{})
	y.Thief.At = Pos{15.5, 7.5}
	y.until(guard, "fight")
	y.Thief.At = Pos{30.5, 14.5}
	y.until(guard, "search")
	y.until(guard, "try nearby")
	y.until(guard, "patrol")
	y.until(guard, "stand watch")
	require.Less(t, y.place(guard).Distance(second), 0.2)
}

func TestACallReachesTheGuardsInEarshot(t *testing.T) {
	y := newYard(t, Pos{12.5, 7.5})
	caller, near, far := y.addGuard("guard", Pos{8.5, 7.5}), y.addGuard("guard", Pos{2.5, 2.5}), y.addGuard("guard", Pos{29.5, 2.5})
	y.until(caller, "call for help")
	require.True(t, y.does(near, "patrol"))
	require.Less(t, y.until(near, "search"), time.Second)
	require.True(t, y.does(far, "patrol"))
	y.until(near, "fight")
	require.Less(t, y.Thief.Health, 1000)
}

func TestGuardsClaimOneCoverEachAndAStunFreesIt(t *testing.T) {
	y := newYard(t, Pos{16.5, 2.5})
	var guards []ecs.Entity
	for range 4 {
		guards = append(guards, y.addGuard("guard", Pos{13.5, 1.5}))
	}
	y.play(4*time.Second, Input{})
	var holders []Pos
	for _, guard := range guards {
		require.True(t, y.does(guard, "fight"))
		if y.does(guard, "take cover") {
			holders = append(holders, y.place(guard))
		}
	}
	require.Len(t, holders, y.AI.Stats().Permits)
	require.Len(t, holders, 1, "of the two near places, one has no view of the thief")
	require.Less(t, holders[0].Distance(Pos{14.5, 3.5}), 0.2)

	holder := guards[slices.IndexFunc(guards, func(e ecs.Entity) bool { return y.does(e, "take cover") })]
	y.Thief.At = y.place(holder).Toward(0, 0.5)
	y.play(Step, Input{Stun: true})
	require.True(t, y.does(holder, "stunned"))
	require.Empty(t, y.inspect(holder).Permits)
	y.Thief.At = Pos{16.5, 2.5}
	y.play(3*time.Second, Input{})
	require.Equal(t, 1, y.AI.Stats().Permits, "another has taken the place")
}

func TestAStunLastsLongerOnASlowedGuard(t *testing.T) {
	for slow, want := range map[bool]float64{false: 5, true: 5 + 5*0.75} {
		y := newYard(t, Pos{9.5, 7.5})
		guard := y.addGuard("guard", Pos{8.5, 7.5})
		y.play(Step, Input{Stun: true, Slow: slow})
		require.True(t, y.does(guard, "out cold"))
		require.InDelta(t, want, y.until(guard, "look around").Seconds(), 0.05)
		require.Equal(t, 1000, y.Thief.Health)
	}
}

func TestASlowedGuardWalksSlowly(t *testing.T) {
	y := newYard(t, Pos{7.5, 7.5})
	guard := y.addGuard("guard", Pos{8.5, 7.5}, Pos{19.5, 7.5})
	y.play(2*time.Second, Input{})
	before := y.place(guard)
	y.play(time.Second, Input{Slow: true})
	require.InDelta(t, 1.4*slowScale, before.Distance(y.place(guard)), 0.01)
}

func TestANewLevelForgetsTheOld(t *testing.T) {
	y := newYard(t, Pos{16.5, 2.5})
	y.until(y.addGuard("guard", Pos{13.5, 1.5}), "take cover")
	y.play(Step, Input{Slow: true})
	y.Start(1)
	y.play(Step, Input{})
	require.Zero(t, y.AI.Stats().Permits)
	guards := y.guardsNear(Pos{}, math.Inf(1))
	require.Len(t, guards, len(Levels[1].patrols))
	for _, guard := range guards {
		require.True(t, y.does(guard, "patrol"))
		require.Equal(t, 1.0, y.inspect(guard).TimeScale)
	}
}

func TestCompiledGuardsPlayAsInterpretedOnes(t *testing.T) {
	compiled, watched := newGame(t), newGame(t)
	require.True(t, compiled.AI.Tree("guard").Compiled() && compiled.AI.Tree("captain").Compiled())
	for seed := range uint64(6) {
		for _, y := range []yard{compiled, watched} {
			y.Start(int(seed) % len(Levels))
			y.Thief.At, y.Thief.Health = y.Map.Find('+')[seed], 1000
		}
		for _, guard := range watched.guardsNear(Pos{}, math.Inf(1)) {
			_, err := watched.AI.Watch(guard, 1) // a watched agent is interpreted
			require.NoError(t, err)
		}
		for move := range uint64(30) {
			compiled.romp(100*seed+move, 1)
			watched.romp(100*seed+move, 1)
			require.Equal(t, watched.picture(), compiled.picture(), "seed %d", seed)
		}
	}
}

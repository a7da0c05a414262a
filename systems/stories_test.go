package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// Vitals is the one component that the stories need.
type Vitals struct{ HP int }

// stage plays a story in frames of a quarter of a second.
type stage struct {
	*testing.T
	world  ecs.World
	vitals ecs.Map[Vitals]
	leaves *bt.Leaves
	ai     *systems.BehaviorTree
}

func newStage(t *testing.T) *stage {
	s := &stage{T: t, world: ecs.NewWorld()}
	s.vitals, s.leaves = ecs.NewMap[Vitals](&s.world), bt.NewLeaves(&s.world)
	s.ai = systems.NewBehaviorTree(s.leaves)
	return s
}

func (s *stage) cast(n int, source string) (actors []ecs.Entity) {
	store, err := load.Bytes("story.bt.yaml", []byte(source))
	require.NoError(s, err)
	tree, err := s.ai.Add(store.Named("story"))
	require.NoError(s, err)
	builder := ecs.NewMap2[Vitals, bt.BehaviorTreeState](&s.world)
	for range n {
		actors = append(actors, builder.NewWith(&Vitals{HP: 100}, new(tree.State())))
	}
	return actors
}

func (s *stage) play(span time.Duration) {
	for end := s.ai.Now() + span; s.ai.Now() < end; {
		require.NoError(s, s.ai.Update(250*time.Millisecond))
	}
}

const bossStory = `
root:
  reactive_selector:
    - guard: {check: Vitals.HP <= 0}
      force: true
      do: {action: Die}
    - guard: {check: Vitals.HP < 30}
      do:
        limit: 1
        do:
          sequence: [{action: Enrage}, {reset: spell}]
    - cooldown: 5s
      key: spell
      do:
        uninterruptible: true
        do: {action: Cast}
    - action: Brawl
`

// stageBoss returns the boss's health, and a function that plays on and returns
// what the boss started and was halted in meanwhile.
func stageBoss(t *testing.T) (*Vitals, func(time.Duration) []string) {
	s := newStage(t)
	var deeds []string
	for name, span := range map[string]time.Duration{"Die": time.Hour, "Enrage": time.Second, "Cast": 2 * time.Second, "Brawl": time.Hour} {
		s.leaves.Action(name, func(a bt.Agent) bt.Status {
			if a.Starting() {
				deeds = append(deeds, a.Now().String()+" "+name)
			}
			if a.Elapsed() < span {
				return bt.Running
			}
			return bt.Success
		}, bt.Timed(), bt.OnEnd(func(_ bt.Agent, why bt.Outcome) {
			if why == bt.Halted {
				deeds = append(deeds, "halt "+name)
			}
		}))
	}
	return s.vitals.Get(s.cast(1, bossStory)[0]), func(span time.Duration) []string {
		deeds = nil
		s.play(span)
		return deeds
	}
}

func TestStoryBossCastsOnACooldown(t *testing.T) {
	_, play := stageBoss(t)
	assert.Equal(t, []string{"250ms Cast", "2.5s Brawl", "7.25s Cast", "halt Brawl", "9.5s Brawl"}, play(10*time.Second))
}

func TestStoryBossFinishesItsCastThenEnragesOnce(t *testing.T) {
	boss, play := stageBoss(t)
	play(time.Second)
	boss.HP = 20
	assert.Equal(t, []string{"2.5s Enrage", "3.75s Cast", "6s Brawl"}, play(6*time.Second))

	boss.HP = 100
	play(time.Second)
	boss.HP = 10
	assert.Equal(t, []string{"10.75s Cast", "halt Brawl", "13s Brawl"}, play(6*time.Second))
}

func TestStoryOnlyDeathInterruptsTheCast(t *testing.T) {
	boss, play := stageBoss(t)
	play(time.Second)
	boss.HP = 0
	assert.Equal(t, []string{"halt Cast", "1.25s Die"}, play(time.Minute))
}

const villagerStory = `
vars:
  bench: {type: entity}
root:
  selector:
    - retry: 3
      same_tick: true
      do:
        sequence:
          - {action: NextBench, with: {bench: $bench}}
          - semaphore: seat
            per: $bench
            do: {action: Sit, with: {bench: $bench}}
    - wait: 1s
`

func TestStoryVillagersReserveBenches(t *testing.T) {
	s := newStage(t)
	benches := []ecs.Entity{s.world.NewEntity(), s.world.NewEntity(), s.world.NewEntity()}
	seat := bt.With(struct{ Bench bt.Var[ecs.Entity] }{})
	s.leaves.Action("NextBench", func(a bt.Agent) bt.Status {
		bench := seat.Of(a).Bench
		bench.Set(a, benches[(slices.Index(benches, bench.Get(a))+1)%len(benches)])
		return bt.Success
	}, seat)
	sitters := map[ecs.Entity]ecs.Entity{}
	s.leaves.Action("Sit", func(a bt.Agent) bt.Status {
		if bench := seat.Of(a).Bench.Get(a); a.Starting() {
			assert.NotContains(t, sitters, bench, "two villagers on one bench")
			sitters[bench] = a.Entity()
		}
		return bt.Running
	}, seat, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { delete(sitters, seat.Of(a).Bench.Get(a)) }))

	v := s.cast(5, villagerStory)
	s.play(time.Millisecond)
	assert.Equal(t, map[ecs.Entity]ecs.Entity{benches[0]: v[0], benches[1]: v[1], benches[2]: v[2]}, sitters)

	require.NoError(t, s.ai.Despawn(v[1]))
	s.play(2 * time.Second)
	assert.Contains(t, v[3:], sitters[benches[1]], "one who waited takes the free bench")

	require.NoError(t, s.ai.Stop(v[0]))
	s.play(2 * time.Second)
	assert.ElementsMatch(t, v[3:], []ecs.Entity{sitters[benches[0]], sitters[benches[1]]})
	assert.Equal(t, v[2], sitters[benches[2]])
}

const squadStory = `
vars:
  target: {type: entity, scope: shared}
root:
  selector:
    - sequence:
        - check: alive($target)
        - {action: Shoot, with: {target: $target}}
    - {action: Scout, with: {target: $target}}
`

func TestStorySquadSharesATarget(t *testing.T) {
	s := newStage(t)
	sighted := map[ecs.Entity]ecs.Entity{}
	aim := bt.With(struct{ Target bt.Var[ecs.Entity] }{})
	s.leaves.Action("Scout", func(a bt.Agent) bt.Status {
		if enemy, ok := sighted[a.Entity()]; ok && s.world.Alive(enemy) {
			aim.Of(a).Target.Set(a, enemy)
			return bt.Success
		}
		return bt.Failure
	}, aim)
	hit := bt.NewEvent(s.leaves, func(_, enemy ecs.Entity, damage int) {
		vitals := s.vitals.Get(enemy)
		if vitals.HP -= damage; vitals.HP <= 0 {
			s.world.RemoveEntity(enemy)
		}
	})
	s.leaves.Action("Shoot", func(a bt.Agent) bt.Status {
		hit.Send(a, aim.Of(a).Target.Get(a), 10)
		return bt.Success
	}, aim)

	squad := s.cast(4, squadStory)
	enemies := ecs.NewMap1[Vitals](&s.world)
	near, far := enemies.NewWith(&Vitals{HP: 100}), enemies.NewWith(&Vitals{HP: 100})
	sighted[squad[0]], sighted[squad[2]] = far, near

	s.play(500 * time.Millisecond)
	assert.Equal(t, 30, s.vitals.Get(far).HP, "three fire at once at what the first has sighted, and then all four")
	assert.Equal(t, 100, s.vitals.Get(near).HP)

	s.play(750 * time.Millisecond)
	assert.False(t, s.world.Alive(far))
	assert.Equal(t, 50, s.vitals.Get(near).HP, "then the third sights the next, and all turn to that")
}

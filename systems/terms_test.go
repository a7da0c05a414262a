package systems_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

type (
	Arm   uint8
	Grade int16
	// Outfit is a component with entities, lists and enums.
	Outfit struct {
		Arm    Arm
		Grade  Grade
		Mood   bt.Symbol
		HP     float32
		Reload time.Duration
		Enemy  ecs.Entity
		Seen   []ecs.Entity
		Points []struct{ X, Y float32 }
		Slots  [2]struct{ Counts []int8 }
		Plan   Plan
		Name   string
	}
	// Plan holds a list of itself.
	Plan struct {
		Cost  int
		Steps []Plan
	}
	Dazed   struct{}
	Follows ecs.Relation
	Climate struct {
		Night bool
		Winds []float64
	}
	Absent struct{ N int }
)

// scene is a rig that knows those types. Its hero's enemy is foe, whose own is dead.
type scene struct {
	*rig
	// kept holds on to the slices in the components.
	kept                   []Outfit
	outfit, dazed, follows ecs.ID
	foe, gone              ecs.Entity
}

func newScene(t testing.TB, options ...systems.Option) *scene {
	r := newRig(t, options...)
	s := &scene{rig: r, outfit: ecs.ComponentID[Outfit](r.world), dazed: ecs.ComponentID[Dazed](r.world), follows: ecs.ComponentID[Follows](r.world)}
	bt.KeptAlive[Outfit](r.leaves)
	bt.Enum[Arm](r.leaves, "fists", "sword", "bow")
	bt.EnumValues(r.leaves, map[string]Grade{"poor": -5, "fine": 300})
	ecs.AddResource(r.world, &Climate{Night: true, Winds: []float64{4, 8}})
	ecs.ResourceID[Absent](r.world)
	s.foe, s.gone = r.world.NewEntity(s.outfit, s.dazed), r.world.NewEntity(s.outfit)
	r.world.RemoveEntity(s.gone)
	*rigGet[Outfit](r, s.foe) = Outfit{HP: 7, Arm: 1, Enemy: s.gone}
	return s
}

func (s *scene) hero(tree *systems.Tree) ecs.Entity {
	e := ecs.NewBuilder(s.world, s.state, s.outfit, s.follows, ecs.ComponentID[bt.Brain](s.world)).WithRelation(s.follows).New(s.foe)
	*s.stateOf(e) = tree.State()
	o := rigGet[Outfit](s.rig, e)
	*o = Outfit{
		Arm: 2, Grade: -5, Mood: bt.Intern("calm"), HP: 0.1, Reload: 150 * time.Millisecond, Enemy: s.foe, Seen: []ecs.Entity{s.gone, s.foe},
		Points: []struct{ X, Y float32 }{{1, 2}, {3, 4}}, Plan: Plan{Steps: []Plan{{Steps: []Plan{{Cost: 1}, {Cost: 9}}}}},
	}
	o.Slots[1].Counts = []int8{5, -6}
	s.kept = append(s.kept, *o)
	return e
}

const (
	isTrue  = "true"
	isFalse = "false"
	isVoid  = "no value"
)

func TestTerms(t *testing.T) {
	for expression, want := range map[string]string{
		"Outfit.Enemy.Outfit.HP == 7":                                       isTrue,
		"Outfit.Enemy.Outfit.Enemy.Outfit.HP == 0":                          isVoid,
		"alive(Outfit.Enemy.Outfit.Enemy)":                                  isFalse,
		"has(Outfit) and not has(Dazed)":                                    isTrue,
		"has(Dazed) == has(Outfit.Enemy.Dazed)":                             isFalse,
		"has(Outfit.Seen[0].Outfit) or has($nobody.Outfit)":                 isFalse,
		"has(Outfit.Seen[2].Outfit)":                                        isVoid,
		"target(Follows) == Outfit.Enemy":                                   isTrue,
		"target(Follows).Outfit.Arm == sword":                               isTrue,
		"target(Outfit.Enemy.Follows) == nil":                               isTrue,
		"target($nobody.Follows) == nil":                                    isTrue,
		"target(Outfit.Enemy.Follows).Outfit.HP == 0":                       isVoid,
		"resource(Climate).Night and resource(Climate).Winds[$one] == 8":    isTrue,
		"resource(Absent).N == 0":                                           isVoid,
		"Outfit.Points[$one] == [3, 4] and Outfit.Points[$one - 1].Y == 2":  isTrue,
		"Outfit.Points[$one + 1].X == 0":                                    isVoid,
		"Outfit.Points[-$one].X == 0":                                       isVoid,
		"Outfit.Points[$one * 4294967296].X == 1":                           isVoid,
		"Outfit.Slots[$one].Counts[$one] == -6":                             isTrue,
		"len(Outfit.Slots[$one * 2].Counts) == 0":                           isVoid,
		"Outfit.Slots[0].Counts[0] == 0":                                    isVoid,
		"len(Outfit.Slots) == 2 and len(Outfit.Enemy.Outfit.Seen) == 0":     isTrue,
		"Outfit.Seen[1].Outfit.HP == 7":                                     isTrue,
		"Outfit.Plan.Steps[0].Steps[$one].Cost == 9":                        isTrue,
		"Outfit.Arm == bow and Outfit.Arm > sword and Outfit.Grade == poor": isTrue,
		"Outfit.Arm in [fists, sword] or Outfit.Grade in [fine]":            isFalse,
		"Outfit.Mood == calm and Outfit.Mood in [wild, calm]":               isTrue,
		"Outfit.HP in [2, 0.1] and $one in [0.5, 1] and 1s in [1000ms]":     isTrue,
		"$nan in [0, 1]": isFalse,
		"now() == 100ms": isTrue,
		"length(Outfit.Points[1]) == 5 and length([2, 3, 6]) == 7":                isTrue,
		"normalize([0, $one * 2]) == [0, 1]":                                      isTrue,
		"normalize([0, 0, $one - 1]) == [0, 0, 0]":                                isTrue,
		"dot(Outfit.Points[0], Outfit.Points[1]) == 11":                           isTrue,
		"floor(-0.5 * $one) == -1 and floor($nan) == 0 and floor($one) == 1":      isTrue,
		"floor($one * 1e300) == 9223372036854775807":                              isTrue,
		"floor($one * -1e300) == -9223372036854775807 - 1":                        isTrue,
		"curve($one / 4, [[0, 0], [0.5, 1], [1, 0.25]]) == 0.5":                   isTrue,
		"curve(0.75 * $one, [[0, 0], [0.5, 1], [1, 0.25]]) == 0.625":              isTrue,
		"curve(-$one, [[0, 2], [1, 3]]) + curve($one * 9, [[0, 2], [1, 3]]) == 5": isTrue,
		"curve($nan, [[0, 2]]) == 2":                                              isFalse,
	} {
		t.Run(expression, func(t *testing.T) {
			s := newScene(t)
			e := s.hero(s.add(fmt.Sprintf(`vars: {one: 1, nan: 0.0, nobody: {type: entity}}
root:
  selector:
    - sequence: [{check: %q}, {action: Win}]
    - sequence: [{check: %q}, {action: Lose}]`, expression, "not ("+expression+")")))
			require.NoError(t, bt.NewVar[float64](s.leaves, "nan").Store(e, math.NaN()))
			_, log, _ := strings.Cut(s.tick(1), ":")
			first, _, _ := strings.Cut(log, " ")
			assert.Equal(t, want, map[string]string{"Win": isTrue, "Lose": isFalse, "": isVoid}[first])
		})
	}
}

func TestADeadTargetIsNil(t *testing.T) {
	s := newScene(t)
	e := s.hero(s.add(`root: {check: "has(Follows) and target(Follows) == nil"}`))
	s.tick(1)
	assert.Equal(t, bt.Failure, s.stateOf(e).Status())
	s.world.RemoveEntity(s.foe)
	s.tick(1)
	assert.Equal(t, bt.Success, s.stateOf(e).Status())
}

func TestWhatReadsTheWorldKeepsAnAgentAwake(t *testing.T) {
	for expression, change := range map[string]func(*scene, ecs.Entity){
		"now() > 1s":                  func(*scene, ecs.Entity) {},
		"has(Dazed)":                  func(s *scene, e ecs.Entity) { s.world.Add(e, s.dazed) },
		"target(Follows) == nil":      func(s *scene, e ecs.Entity) { s.world.Relations().Set(e, s.follows, ecs.Entity{}) },
		"not resource(Climate).Night": func(s *scene, _ ecs.Entity) { ecs.GetResource[Climate](s.world).Night = false },
		"len(Outfit.Seen) == 0":       func(s *scene, e ecs.Entity) { rigGet[Outfit](s.rig, e).Seen = nil },
	} {
		s := newScene(t)
		e := s.hero(s.add(fmt.Sprintf("root: {reactive_selector: [{guard: {check: %q}, do: {action: Run}}, {wait: 1h}]}", expression)))
		assert.Empty(t, s.tick(10), expression)
		change(s, e)
		assert.Contains(t, s.tick(1), "Run start", expression)
	}
}

func TestOthersListsAreReadAsTheFrameBegan(t *testing.T) {
	s := newScene(t, systems.Workers(4), systems.BlockSize(8))
	outfits := bt.Write[Outfit](s.leaves)
	s.leaves.Action("Forget", func(a bt.Agent) bt.Status {
		outfits.Of(a).Seen = nil
		return bt.Success
	})
	tree := s.add(`root: {sequence: [{action: Forget}, {check: "len(Outfit.Seen) == 0 and Outfit.Enemy.Outfit.Seen[1].Outfit.HP == 7"}]}`)
	heroes := []ecs.Entity{s.hero(tree)}
	for i := range 100 {
		heroes = append(heroes, s.hero(tree))
		rigGet[Outfit](s.rig, heroes[i+1]).Enemy = heroes[i]
	}
	for _, want := range []bt.Status{bt.Success, bt.Failure} {
		s.tick(1)
		for _, e := range heroes[1:] {
			require.Equal(t, want, s.stateOf(e).Status())
		}
	}
}

func TestAListOfAComponentThatTheAgentLacksIsAFault(t *testing.T) {
	s := newScene(t)
	s.spawn(s.add(`root: {check: len(Outfit.Seen) == 0}`))
	assert.ErrorContains(t, s.ai.Update(rigStep), "the entity has no component systems_test.Outfit")
}

func TestAddAndTheListOfLeavesAgree(t *testing.T) {
	s := newScene(t)
	s.leaves.Action("Equip", func(bt.Agent) bt.Status { return bt.Success }, bt.With(struct {
		Arm   Arm
		At    bt.Vec2
		Tags  []int
		Count bt.Var[int] `bt:",out"`
	}{}))
	bt.NewVar[time.Duration](s.leaves, "nap")
	var file strings.Builder
	require.NoError(t, s.leaves.WriteList(&file))
	list, err := leaflist.Parse("leaves.json", []byte(file.String()))
	require.NoError(t, err)
	for i, c := range []struct{ root, problem string }{
		{"{action: Equip, with: {arm: bow}, bind: {at: 'Outfit.Points[0]'}}", ""},
		{"{action: Equip, bind: {arm: 'has(Dazed) ? fists : sword'}}", ""},
		{"{check: 'Outfit.Plan.Steps[0].Steps[0].Cost > 1'}", ""},
		{"{wait: $nap * 2}", ""},
		{"{check: $nap > 1}", "want a duration"},
		{"{action: Equip, with: {arm: bwo}}", `the enum Arm has no value "bwo" (did you mean "bow"?)`},
		{"{action: Equip, bind: {at: Outfit.HP}}", "has type float, want vec2"},
		{"{action: Equip, bind: {tags: Outfit.Arm}}", "takes a constant under with"},
		{"{action: Equip, bind: {count: Outfit.Arm}}", "the leaf writes it"},
		{"{action: Equip, bind: {amr: Outfit.Arm}}", `parameter "amr" (did you mean "arm"?)`},
		{"{check: Outfit.Arm == poor}", `the enum Arm has no value "poor"`},
		{"{check: has(Dased)}", `did you mean "Dazed"?`},
		{"{check: target(Dazed) == nil}", "Dazed is no relation"},
		{"{check: resource(Climat).Night}", `did you mean "Climate"?`},
		{"{check: len(Outfit.HP) > 0}", "Outfit.HP is not an array or a slice"},
		{"{check: Outfit.Name == Outfit.Mood}", "Outfit.Name has type string"},
		{"{wait: Outfit.HP}", "has type float, want duration"},
		{"{semaphore: s, per: 'Outfit.Points[0]', do: {action: Run}}", "per cannot take a vector"},
	} {
		store, err := load.Bytes("main.bt.yaml", fmt.Appendf(nil, "name: t%d\nvars: {nap: {type: auto}}\nroot: %s", i, c.root))
		require.NoError(t, err)
		problems := leaflist.Check(list, store)
		_, err = s.ai.Add(store.Trees()[0])
		if c.problem == "" {
			assert.Empty(t, problems, c.root)
			assert.NoError(t, err, c.root)
			continue
		}
		assert.Contains(t, fmt.Sprint(problems), c.problem)
		assert.ErrorContains(t, err, c.problem)
		assert.ErrorContains(t, err, "main.bt.yaml:3:")
	}
}

func TestAddSeesWhatWasDeclaredSinceTheLastTree(t *testing.T) {
	type Late struct{ Tier Grade }
	r := newRig(t)
	tree := r.bake("root: {sequence: [{check: Newcomer.Tier == fine and resource(Climate).Night}, {action: Later}]}")
	for _, step := range []struct {
		problem string
		declare func()
	}{
		{"no component Newcomer", func() { ecs.ComponentID[Late](r.world) }},
		{"no component Newcomer", func() { bt.Alias[Late](r.leaves, "Newcomer") }},
		{"no component fine", func() { bt.Enum[Grade](r.leaves, "fine") }},
		{"no resource Climate", func() { ecs.ResourceID[Climate](r.world) }},
		{`unknown action "Later"`, func() { r.leaves.Action("Later", func(bt.Agent) bt.Status { return bt.Success }) }},
	} {
		_, err := r.ai.Add(tree)
		assert.ErrorContains(t, err, step.problem)
		assert.ErrorContains(t, err, `unknown action "Later"`)
		step.declare()
	}
	_, err := r.ai.Add(tree)
	assert.NoError(t, err)
}

func TestAliasPartsTwoComponentsOfOneName(t *testing.T) {
	s := newScene(t)
	type Outfit struct{ Hat bool }
	id := ecs.ComponentID[Outfit](s.world)
	tree := s.bake("root: {check: Outfit.Arm == bow and Costume.Hat}")
	_, err := s.ai.Add(tree)
	require.ErrorContains(t, err, "the name Outfit stands for two components")

	bt.Alias[Outfit](s.leaves, "Costume")
	added, err := s.ai.Add(tree)
	require.NoError(t, err)
	e := s.hero(added)
	s.world.Add(e, id)
	rigGet[Outfit](s.rig, e).Hat = true
	s.tick(1)
	assert.Equal(t, bt.Success, s.stateOf(e).Status())
}

func TestMistakesInNames(t *testing.T) {
	many := make([]string, 257)
	for i := range many {
		many[i] = "n" + strconv.Itoa(i)
	}
	for want, declare := range map[string]func(*bt.Leaves){
		`the name "a" is repeated`:                     func(l *bt.Leaves) { bt.Enum[Arm](l, "a", "b", "a") },
		`"7" cannot be the name`:                       func(l *bt.Leaves) { bt.Enum[Arm](l, "7") },
		`"n256" would be 256, which does not fit`:      func(l *bt.Leaves) { bt.Enum[Arm](l, many...) },
		"enum int: want an integer type":               func(l *bt.Leaves) { bt.Enum[int](l, "a") },
		"enum time.Duration: want an integer type":     func(l *bt.Leaves) { bt.Enum[time.Duration](l, "a") },
		"registered already":                           func(l *bt.Leaves) { bt.Enum[Arm](l, "a"); bt.Enum[Arm](l, "b") },
		`cannot be named "a.b", which is not one word`: func(l *bt.Leaves) { bt.Alias[Dazed](l, "a.b") },
		"since it is named A already":                  func(l *bt.Leaves) { bt.Alias[Dazed](l, "A"); bt.Alias[Dazed](l, "B") },
	} {
		r := newRig(t)
		declare(r.leaves)
		_, err := r.ai.Add(r.bake("root: {action: Run}"))
		assert.ErrorContains(t, err, want)
	}
}

func TestWatchShowsTermsAndEnumNames(t *testing.T) {
	s := newScene(t)
	e := s.hero(s.add(`vars: {held: 0, one: 1}
root:
  sequence:
    - set: {held: Outfit.Enemy.Outfit.Arm}
    - check: Outfit.Arm == bow and Outfit.Grade != fine and $held == sword and not has(Dazed)
    - check: len(Outfit.Seen) > 1 and Outfit.Points[$one + 1].X > 0`))
	watch, err := s.ai.Watch(e, 1)
	require.NoError(t, err)
	rigGet[Outfit](s.rig, e).Grade = 4
	s.tick(1)
	assert.Equal(t, `frame 1 at 100ms
  sequence: failure
    set: success
    check: success (Outfit.Arm is bow, Outfit.Grade is 4, $held is sword, has(Dazed) is false)
    check: failure (len(Outfit.Seen) is 2, Outfit.Points[$one + 1].X is missing)
  variables: held = sword, one = 1
`, watch.String())
}

// BenchmarkHas compares has with the Go condition that it replaces.
func BenchmarkHas(b *testing.B) {
	for _, agents := range []int{4, 10000} {
		for _, test := range []string{"check: has(Dazed)", "condition: Dazed"} {
			b.Run(fmt.Sprintf("%d/%s", agents, test), func(b *testing.B) {
				s := newScene(b)
				dazed := bt.Read[Dazed](s.leaves)
				s.leaves.Condition("Dazed", func(a bt.Agent) bool { return dazed.Has(a) })
				s.leaves.Action("Idle", func(bt.Agent) bt.Status { return bt.Running })
				guard := "{guard: {" + test + "}, do: {action: Idle}}, "
				tree := s.add("root: {reactive_selector: [" + strings.Repeat(guard, 8) + "{action: Idle}]}")
				s.spawnMany(agents/4, tree, s.dazed)
				s.spawnMany(agents-agents/4, tree)
				for b.Loop() {
					if err := s.ai.Update(rigStep); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*agents), "ns/agent")
			})
		}
	}
}

// BenchmarkAdd shows that adding a tree costs the same however many the game has, each with a leaf of its own.
func BenchmarkAdd(b *testing.B) {
	for _, trees := range []int{500, 5000} {
		b.Run(strconv.Itoa(trees), func(b *testing.B) {
			for b.Loop() {
				s := newScene(b)
				for i := range trees {
					b.StopTimer()
					name := "Leaf" + strconv.Itoa(i)
					tree := s.bake("name: " + name + "\nroot: {guard: {check: Outfit.Arm == bow}, do: {action: " + name + "}}")
					b.StartTimer()
					s.leaves.Action(name, func(bt.Agent) bt.Status { return bt.Success })
					_, err := s.ai.Add(tree)
					require.NoError(b, err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*trees), "ns/tree")
		})
	}
}

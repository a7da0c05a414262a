// Package hunt is the small game of the demo: wolves, run by a behavior tree,
// against herds of deer that cross the field.
//
//   - To play: [New], then [Hunt.Step] for each frame.
//   - To see what happens: [Hunt.Census], [Hunt.Wolves], [Hunt.Deer], [Display].
//   - To debug or reload the tree: [Source], and the fields of [Hunt].
package hunt

import (
	_ "embed" // for the wolf's tree
	"math"
	"math/rand/v2"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// Source is the wolf's tree.
//
//go:embed wolf.bt.yaml
var Source string

// SourceName is the file name in the positions of the wolf's tree.
const SourceName = "wolf.bt.yaml"

// The size of the field, whose opposite edges meet.
const (
	Width  = 480.0
	Height = 200.0
)

// Frame is the step that the game is tuned for.
const Frame = time.Second / 60

// Activity is what a wolf is doing.
type Activity uint8

// The activities, from the lowest priority to the highest.
const (
	Idle Activity = iota
	Chasing
	Attacking
	Dying
	activities
)

// String returns the label of the activity's branch in the tree.
func (a Activity) String() string { return [...]string{"idle", "chase", "attack", "die"}[a] }

// Census counts the wolves by [Activity].
type Census [activities]int

// Position is where an animal is.
type Position struct{ X, Y float64 }

// Health is an animal's hit points.
type Health struct{ HP float64 }

// Senses holds the deer that is nearest to a wolf. If no herd is close, there
// is none and Distance is infinite.
type Senses struct {
	Prey     ecs.Entity
	Distance float64
}

// Gait is what the tree has decided for a wolf.
type Gait struct {
	X, Y  float64
	Doing Activity
}

// Hunt is a world of wolves and deer.
type Hunt struct {
	World  *ecs.World
	Leaves *bt.Leaves
	System *systems.BehaviorTree
	Tree   *systems.Tree
	// Thought is how long the system's last Update took.
	Thought time.Duration
	// Kills counts the deer that have fallen, and Deaths the wolves.
	Kills, Deaths int

	position, health, senses, gait, state ecs.ID
	wolves                                ecs.Filter
	herds                                 []herd
	random                                *rand.Rand
}

// New starts a hunt.
func New(wolves int, seed uint64, options ...systems.Option) (*Hunt, error) {
	w := new(ecs.NewWorld())
	h := &Hunt{
		World: w, Leaves: bt.NewLeaves(w), random: rand.New(rand.NewPCG(seed, 0)),
		position: ecs.ComponentID[Position](w), health: ecs.ComponentID[Health](w), senses: ecs.ComponentID[Senses](w),
		gait: ecs.ComponentID[Gait](w), state: ecs.ComponentID[bt.BehaviorTreeState](w),
	}
	h.wolves = new(ecs.All(h.gait))
	RegisterLeaves(h.Leaves, newPack(h))
	h.System = systems.NewBehaviorTree(h.Leaves, append(options, systems.Seed(seed))...)
	if err := h.System.AddAll(Trees()); err != nil {
		h.System.Close()
		return nil, err
	}
	h.Tree = h.System.Tree("wolf")
	h.addHerds()
	for range wolves {
		h.raise(w.NewEntity(h.wolfComponents()...), struct{}{})
	}
	return h, nil
}

func (h *Hunt) wolfComponents() []ecs.ID {
	return []ecs.ID{h.position, h.health, h.senses, h.gait, h.state}
}

// raise makes an entity a wolf, somewhere on the field.
func (h *Hunt) raise(e ecs.Entity, _ struct{}) {
	*h.positionOf(e) = Position{h.random.Float64() * Width, h.random.Float64() * Height}
	h.healthOf(e).HP = 20 + 80*h.random.Float64()
	*(*bt.BehaviorTreeState)(h.World.Get(e, h.state)) = h.Tree.State()
}

func (h *Hunt) positionOf(e ecs.Entity) *Position { return (*Position)(h.World.Get(e, h.position)) }
func (h *Hunt) healthOf(e ecs.Entity) *Health     { return (*Health)(h.World.Get(e, h.health)) }

// Step plays one frame: everyone moves, the wolves look around, and then they think.
func (h *Hunt) Step(dt time.Duration) error {
	const hunger = 4 // hit points a second
	seconds := dt.Seconds()
	h.moveHerds(seconds)
	query := h.World.Query(h.wolves)
	for query.Next() {
		at, gait := (*Position)(query.Get(h.position)), (*Gait)(query.Get(h.gait))
		at.move(gait.X*seconds, gait.Y*seconds)
		(*Health)(query.Get(h.health)).HP -= hunger * seconds
		*(*Senses)(query.Get(h.senses)) = h.nearestDeer(*at)
	}
	start := time.Now()
	err := h.System.Update(dt)
	h.Thought = time.Since(start)
	return err
}

// Wolf is one wolf as it is drawn.
type Wolf struct {
	Entity ecs.Entity
	Position
	Doing Activity
}

// Wolves yields every wolf. The world is locked meanwhile.
func (h *Hunt) Wolves(yield func(Wolf) bool) {
	query := h.World.Query(h.wolves)
	for query.Next() {
		if !yield(Wolf{query.Entity(), *(*Position)(query.Get(h.position)), (*Gait)(query.Get(h.gait)).Doing}) {
			query.Close()
			return
		}
	}
}

// Census counts the wolves.
func (h *Hunt) Census() (counts Census) {
	for wolf := range h.Wolves {
		counts[wolf.Doing]++
	}
	return counts
}

func (p *Position) move(dx, dy float64) { p.X, p.Y = wrap(p.X+dx, Width), wrap(p.Y+dy, Height) }

// towards returns the shortest way to another position.
func (p Position) towards(other Position) (dx, dy float64) {
	return wrap(other.X-p.X+Width/2, Width) - Width/2, wrap(other.Y-p.Y+Height/2, Height) - Height/2
}

func wrap(v, size float64) float64 {
	if v >= 0 && v < size {
		return v
	}
	// Rounding can take a tiny negative number up to size.
	return min(v-size*math.Floor(v/size), math.Nextafter(size, 0))
}

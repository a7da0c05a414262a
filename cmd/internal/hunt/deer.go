package hunt

import (
	"math"

	"github.com/mlange-42/arche/ecs"
)

const (
	herdCount  = 14
	herdSize   = 24
	herdRadius = 12.0
	deerHP     = 100
	// scent is how far from a herd's middle a wolf can notice its deer.
	scent = 50.0
)

// herd is deer that circle a moving middle.
type herd struct {
	middle         Position
	heading, phase float64
	deer           [herdSize]deer
}

type deer struct {
	entity        ecs.Entity
	at            Position
	radius, angle float64
}

func (h *Hunt) addHerds() {
	h.herds = make([]herd, herdCount)
	for i := range h.herds {
		herd := &h.herds[i]
		// They come in together from the west, and fan out.
		herd.middle = Position{20 + 40*h.random.Float64(), Height * (0.3 + 0.4*h.random.Float64())}
		herd.heading, herd.phase = 2*math.Pi*float64(i)/herdCount, 2*math.Pi*h.random.Float64()
		for j := range herd.deer {
			herd.deer[j].entity = h.World.NewEntity(h.position, h.health)
			h.renew(&herd.deer[j])
		}
	}
}

// renew puts a fresh deer in the place of one that has fallen.
func (h *Hunt) renew(d *deer) {
	d.radius, d.angle = herdRadius*math.Sqrt(h.random.Float64()), 2*math.Pi*h.random.Float64()
	h.healthOf(d.entity).HP = deerHP
}

func (h *Hunt) moveHerds(seconds float64) {
	for i := range h.herds {
		herd := &h.herds[i]
		// A herd grazes and bolts by turns, and outruns the wolves only when it bolts.
		herd.phase += 1.3 * seconds
		herd.heading += (h.random.Float64() - 0.5) * 4 * seconds
		step := (22 + 18*math.Sin(herd.phase)) * seconds
		herd.middle.move(step*math.Cos(herd.heading), step*math.Sin(herd.heading))
		for j := range herd.deer {
			d := &herd.deer[j]
			if h.healthOf(d.entity).HP <= 0 {
				h.Kills++
				h.renew(d)
			}
			d.angle += 0.5 * seconds
			d.at = herd.middle
			d.at.move(d.radius*math.Cos(d.angle), d.radius*math.Sin(d.angle))
			*h.positionOf(d.entity) = d.at
		}
	}
}

func (h *Hunt) nearestDeer(from Position) Senses {
	var nearest *herd
	least := scent * scent
	for i := range h.herds {
		if dx, dy := from.towards(h.herds[i].middle); dx*dx+dy*dy < least {
			nearest, least = &h.herds[i], dx*dx+dy*dy
		}
	}
	senses := Senses{Distance: math.Inf(1)}
	if nearest == nil {
		return senses
	}
	for i := range nearest.deer {
		d := &nearest.deer[i]
		if dx, dy := from.towards(d.at); dx*dx+dy*dy < senses.Distance {
			senses = Senses{d.entity, dx*dx + dy*dy}
		}
	}
	senses.Distance = math.Sqrt(senses.Distance)
	return senses
}

// Deer yields the position of every deer.
func (h *Hunt) Deer(yield func(Position) bool) {
	for i := range h.herds {
		for _, d := range &h.herds[i].deer {
			if !yield(d.at) {
				return
			}
		}
	}
}

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"time"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/test/platforms/record"
)

const (
	birds = 40
	// half is the number of frames before the save, and after it.
	half = 150
)

type game struct {
	ai      *systems.BehaviorTree
	bodies  *systems.Bodies
	leaves  *bt.Leaves
	flock   Flock
	flights *ecs.Map[Flight]
}

func newGame(interpret bool, workers int) (*game, error) {
	world := ecs.NewWorld()
	g := &game{leaves: bt.NewLeaves(world), flights: ecs.NewMap[Flight](world)}
	ecs.AddResource(world, &g.flock)
	if interpret {
		registerByHand(g.leaves)
	} else {
		RegisterLeaves(g.leaves)
	}
	options := []systems.Option{systems.Seed(7)}
	if workers > 0 {
		options = append(options, systems.Workers(workers))
	}
	g.ai = systems.NewBehaviorTree(g.leaves, options...)
	g.bodies = systems.NewBodies(g.ai)
	err := g.ai.AddAll(Trees())
	if err != nil {
		return nil, err
	}
	agents := ecs.NewMap3[Flight, bt.BehaviorTreeState, bt.Body](world)
	for i := range birds {
		flight := Flight{At: bt.Vec2{X: float64(i%7) / 3, Y: float64(i) / 11}, Energy: float32(i+1) / birds}
		e := agents.NewEntity(&flight, new(g.ai.Tree("bird").State()), new(g.bodies.Machine("wings").Body()))
		g.flock.Birds = append(g.flock.Birds, e)
		err = errors.Join(err, g.ai.SetRate(e, 1+i%3))
	}
	return g, err
}

// playHalf plays from a frame on.
func (g *game) playHalf(first int) (played record.Half, err error) {
	for frame := first; frame < first+half; frame++ {
		step := time.Second/60 + time.Duration(frame%7)*time.Millisecond/3
		scale := float64(frame%23) / 9
		if err := errors.Join(g.ai.SetTimeScale(g.flock.Birds[frame%birds], scale), g.ai.Update(step), g.bodies.Update(step)); err != nil {
			return played, err
		}
		played.World = played.World[:0]
		for _, e := range g.flock.Birds {
			if played.World, err = binary.Append(played.World, binary.LittleEndian, g.flights.Get(e)); err != nil {
				return played, err
			}
		}
		played.Frames = append(played.Frames, crc32.ChecksumIEEE(played.World))
	}
	var save bytes.Buffer
	err = g.ai.Save(&save)
	played.Save = save.Bytes()
	return played, err
}

// load needs a new game, which has the same entities as any other.
func (g *game) load(from record.Half) error {
	world := bytes.NewReader(from.World)
	for _, e := range g.flock.Birds {
		if err := binary.Read(world, binary.LittleEndian, g.flights.Get(e)); err != nil {
			return err
		}
	}
	return g.ai.Restore(bytes.NewReader(from.Save))
}

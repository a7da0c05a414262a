// Colony is a small game with 3,000 agents: builders, captains, guards, sheep and
// wolves. It plays one minute as fast as it can, and tells what happened. With
// --serve it goes on in real time, on the workbench's map.
//
// Start reading at game/trees, which holds all decisions.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/examples/colony/game"
	"github.com/thicket/thicket/workbench"
)

func main() {
	live := flag.Bool("serve", false, "run in real time, and show the colony in the workbench")
	flag.Parse()
	run := func() error { return tell(os.Stdout, game.Villages) }
	if *live {
		run = serve
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	colony, err := game.New(game.Trees())
	if err != nil {
		return err
	}
	colony.Settle(game.Villages)
	bench, err := workbench.New(workbench.Config{System: colony.AI, Map: func(plot func(workbench.Dot)) {
		colony.Survey(func(agent ecs.Entity, kind string, at game.Pos) {
			plot(workbench.Dot{X: at.X, Y: at.Y, Agent: agent, Group: kind})
		})
	}})
	if err != nil {
		return err
	}
	url, err := bench.Listen("")
	if err != nil {
		return err
	}
	fmt.Println("The colony is at", url)

	for range time.Tick(game.Frame) {
		if err := colony.AI.Update(game.Frame); err != nil {
			return err
		}
		if bench.Paused() {
			continue
		}
		colony.Act()
		if colony.AI.Now()%(20*time.Second) == 0 {
			colony.Muster(colony.Agents("builder")[:2*game.Villages], game.Pos{Y: 10})
		}
	}
	return nil
}

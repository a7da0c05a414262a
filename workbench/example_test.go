package workbench_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench"
)

func Example() {
	world := ecs.NewWorld()
	ai := systems.NewBehaviorTree(bt.NewLeaves(&world))
	moveEverything := func() { fmt.Println("the world moves") }

	bench, err := workbench.New(workbench.Config{System: ai, Dir: "."})
	if err != nil {
		log.Fatal(err)
	}
	url, err := bench.Listen("") // a free port on loopback
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(url, "?token="))

	// In each frame:
	if err := ai.Update(time.Second / 60); err != nil {
		log.Print(err)
	}
	if !bench.Paused() {
		moveEverything()
	}

	fmt.Println(bench.Close())
	// Output:
	// true
	// the world moves
	// <nil>
}

func ExampleWorkbench_ServeHTTP() {
	bench, err := workbench.New(workbench.Config{Dir: "trees"})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/debug/ai/", http.StripPrefix("/debug/ai", bench))
	log.Print("http://localhost:6060/debug/ai/?token=", bench.Token())
	log.Fatal(http.ListenAndServe("localhost:6060", nil))
}

func ExampleRecord() {
	world := ecs.NewWorld()
	ai := systems.NewBehaviorTree(bt.NewLeaves(&world))
	var suspects []ecs.Entity

	recorder, err := workbench.Record(ai, "wolves.btrec", 16<<20)
	if err != nil {
		log.Fatal(err)
	}
	for _, wolf := range suspects {
		if err := recorder.Add(wolf); err != nil {
			log.Print(err)
		}
	}

	// After the last Update:
	if err := recorder.Close(); err != nil {
		log.Print(err)
	}
}

// Command arkcamp is the browser tests' game on Ark: one agent of the tree "clock" in
// its working directory. It stays in its pause menu, and reads orders from its input:
// "tick", "snapshot", "rollback", "save" and "restore".
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/bake/load"
	workbench "github.com/thicket/thicket/workbench/ark"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	world := ecs.NewWorld()
	ai := systems.NewBehaviorTree(bt.NewLeaves(world))
	tree := must(ai.Add(must(load.Files(".")).Named("clock")))
	ecs.NewMap[bt.BehaviorTreeState](world).NewEntity(new(tree.State()))
	bench := must(workbench.New(workbench.Config{System: ai, Dir: "."}))
	fmt.Println(must(bench.Listen("")))

	var snapshot systems.Snapshot
	var saved bytes.Buffer
	obey := map[string]func() error{
		"tick":     func() error { return ai.Update(time.Second) },
		"snapshot": func() error { return ai.Snapshot(&snapshot) },
		"rollback": func() error { return ai.Rollback(&snapshot) },
		"save":     func() error { return ai.Save(&saved) },
		"restore":  func() error { return ai.Restore(&saved) },
	}
	orders := make(chan string)
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			orders <- lines.Text()
		}
		os.Exit(0)
	}()
	for pace := time.Tick(20 * time.Millisecond); ; {
		select {
		case order := <-orders:
			must(0, obey[order]())
		case <-pace:
			bench.Poll()
		}
	}
}

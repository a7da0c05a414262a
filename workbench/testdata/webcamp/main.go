//go:build js

// Command webcamp is the browser tests' game in a browser. It leaves what it got
// from the workbench in the page's variable "outcome".
package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"log"
	"syscall/js"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	world := ecs.NewWorld()
	ai := systems.NewBehaviorTree(bt.NewLeaves(&world))
	napper := &bake.Tree{Name: "napper", Root: &bake.Node{Kind: "wait", Value: "1h"}}
	agents := generic.NewMap1[bt.BehaviorTreeState](&world)
	agent := agents.NewWith(new(must(ai.Add(must(napper.Bake()))).State()))

	_, listening := must(workbench.New(workbench.Config{System: ai})).Listen("")
	_, filing := workbench.Record(ai, "nap.btrec", 1<<20)
	var recording bytes.Buffer
	recorder := must(workbench.RecordTo(ai, &recording, 1<<20))
	must(0, recorder.Add(agent))
	for range 30 {
		must(0, ai.Update(time.Second))
	}
	must(0, recorder.Close())
	js.Global().Set("outcome", []any{fmt.Sprint(listening), fmt.Sprint(filing), base64.StdEncoding.EncodeToString(recording.Bytes())})
}

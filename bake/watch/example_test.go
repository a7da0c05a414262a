package watch_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/watch"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// reload hands the system whatever has been saved since the last frame.
func reload(watcher *watch.Watcher, ai *systems.BehaviorTree) error {
	saved := watcher.Poll()
	if saved == nil {
		return nil
	} else if saved.Store == nil {
		return saved.Problems
	}
	_, err := ai.Patch(saved.Store)
	return err
}

func Example() {
	folder, err := os.MkdirTemp("", "trees")
	check(err)
	defer func() { check(os.RemoveAll(folder)) }()
	file := filepath.Join(folder, "wolf.bt.yaml")
	check(os.WriteFile(file, []byte("root: {wait: 1s}"), 0o666))

	watcher, err := watch.New(load.Loader{}, folder)
	check(err)
	defer func() { check(watcher.Close()) }()

	world := ecs.NewWorld()
	ai := systems.NewBehaviorTree(bt.NewLeaves(&world))
	first := watcher.Poll()
	check(first.Problems.Err())
	wolf, err := ai.Add(first.Store.Named("wolf"))
	check(err)
	fmt.Println(wolf.Baked().Node(0).Type)

	// A designer saves the file while the game runs.
	check(os.WriteFile(file, []byte("root: {wait_for: moon}"), 0o666))
	const frame = 10 * time.Millisecond
	for old := wolf.Baked(); wolf.Baked() == old && ai.Now() < 20*time.Second; time.Sleep(frame) {
		if err := reload(watcher, ai); err != nil {
			log.Print(err)
		}
		check(ai.Update(frame))
	}
	fmt.Println(wolf.Baked().Node(0).Type)
	// Output:
	// wait
	// wait_for
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

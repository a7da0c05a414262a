// Wolf shows a tree as the brain and a state machine as the body, loaded from a
// baked file. Five wolves bring down an elk, and the survivors go home.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"github.com/mlange-42/arche/ecs"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// run prints a line whenever a wolf changes its state.
func run(out io.Writer) error {
	h, err := newHunt()
	if err != nil {
		return err
	}
	elk := h.spawnElk(Position{X: 10}, 100)
	pack := make([]ecs.Entity, 5)
	for i := range pack {
		if pack[i], err = h.spawnWolf(Position{Y: float64(2 * i)}, elk); err != nil {
			return err
		}
	}

	for last := ""; h.ai.Now() < 12*time.Second; {
		switch h.ai.Now() {
		case 2500 * time.Millisecond:
			fmt.Fprintln(out, "The elk kicks the fourth wolf.")
			h.healths.Get(pack[3]).HP = 0
		case 3 * time.Second:
			fmt.Fprintln(out, "The elk bolts.")
			h.positions.Get(elk).X += 6
		}
		if err := h.update(); err != nil {
			return err
		}
		if line := h.describe(pack, elk); line != last {
			fmt.Fprintf(out, "%5.1fs  %s\n", h.ai.Now().Seconds(), line)
			last = line
		}
	}
	return nil
}

func (h *hunt) describe(pack []ecs.Entity, elk ecs.Entity) string {
	var line strings.Builder
	for _, wolf := range pack {
		fmt.Fprintf(&line, "%-8s ", h.bodies.Get(wolf).State())
	}
	if !h.world.Alive(elk) {
		return line.String() + "elk dead"
	}
	return fmt.Sprintf("%selk %d HP", &line, h.healths.Get(elk).HP)
}

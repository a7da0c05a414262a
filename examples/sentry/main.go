// Sentry shows an intent: the tree says where to go, and a system of the game's
// does the walking. A sentry wanders until the player comes near, then closes
// in and attacks.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"time"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// run lets the player stroll up to the post, and prints a line each second.
func run(out io.Writer) error {
	y, err := newYard(1)
	if err != nil {
		return err
	}
	for y.ai.Now() < 20*time.Second {
		if err := y.update(); err != nil {
			return err
		}
		player := "dead"
		if y.world.Alive(y.player) {
			at := y.positions.Get(y.player)
			at.follow(route{Speed: 2}, frame)
			player = fmt.Sprintf("%5.1f, %d HP", *at, y.healths.Get(y.player).HP)
		}
		if now := y.ai.Now(); now%time.Second == 0 {
			fmt.Fprintf(out, "%3v  sentry %5.1f  player %s\n", now, *y.positions.Get(y.sentry), player)
		}
	}
	return nil
}

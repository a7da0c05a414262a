// Game is a flock of birds that computes with floats wherever it can. Given a file of
// record.Request values, it prints a record.Half for each.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/thicket/thicket/test/platforms/record"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: game FILE")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var requests []record.Request
	if err := json.Unmarshal(data, &requests); err != nil {
		return err
	}
	played := make([]record.Half, len(requests))
	for i, request := range requests {
		if played[i], err = play(request); err != nil {
			return fmt.Errorf("%s: %w", request.Name, err)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(played)
}

func play(request record.Request) (record.Half, error) {
	careless = request.Careless
	g, err := newGame(request.Interpret, request.Workers)
	if err != nil {
		return record.Half{}, err
	}
	defer g.ai.Close()
	if compiled := g.ai.Tree("bird").Compiled(); compiled == request.Interpret {
		return record.Half{}, fmt.Errorf("Tree.Compiled gives %t", compiled)
	}
	switch {
	case request.From != nil:
		err = g.load(*request.From)
	case request.Second:
		_, err = g.playHalf(0)
	default:
		return g.playHalf(0)
	}
	if err != nil {
		return record.Half{}, err
	}
	return g.playHalf(half)
}

// Package conformance reads the recorded traces in testdata/traces, for tests.
package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/thicket/thicket/internal/script"
)

// Step is how long one tick of a trace lasts.
const Step = 100 * time.Millisecond

// Case is a tree, the scripts of its leaves and what must happen.
type Case struct {
	Name    string
	Source  string
	Scripts map[string]string
	Ticks   []Tick
}

// Tick is one tick of a trace.
type Tick = script.Tick

// Read returns the cases of the files, each of which must have some.
func Read(paths ...string) ([]Case, error) {
	var cases []Case
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		lines := json.NewDecoder(file)
		for more := true; more && err == nil; more = lines.More() {
			var c Case
			err = lines.Decode(&c)
			cases = append(cases, c)
		}
		_ = file.Close()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return cases, nil
}

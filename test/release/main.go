// Release lists the public API, one feature a line, and compares it with the
// record in api/v1.txt. The record is text, so any release of Go can read it. The
// package's tests hold the imports to the layers of the architecture.
//
//	go run ./test/release          # fails if a recorded feature is gone
//	go run ./test/release -record  # rewrites the record
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

const recordFile = "api/v1.txt"

func main() {
	record := flag.Bool("record", false, "rewrite "+recordFile)
	flag.Parse()
	if err := run(*record); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(record bool) error {
	packages, err := loadPublic()
	if err != nil {
		return err
	}
	var current []string
	for _, pkg := range packages {
		current = append(current, features(pkg)...)
	}
	if record {
		return os.WriteFile(recordFile, []byte(strings.Join(current, "\n")+"\n"), 0o644)
	}
	recorded, err := os.ReadFile(recordFile)
	if err != nil {
		return err
	}
	return compare(os.Stdout, strings.Split(strings.TrimSpace(string(recorded)), "\n"), current)
}

// compare returns what would break a user's program, and prints what is new.
func compare(out io.Writer, recorded, current []string) error {
	var problems []error
	for _, feature := range recorded {
		if !slices.Contains(current, feature) {
			problems = append(problems, fmt.Errorf("removed or changed: %s", feature))
		}
	}
	for _, feature := range current {
		if !slices.Contains(recorded, feature) {
			fmt.Fprintln(out, "new, for make api-record:", feature)
		}
		if strings.Contains(feature, "internal/") {
			problems = append(problems, fmt.Errorf("names an internal type: %s", feature))
		}
	}
	return errors.Join(problems...)
}

// Release lists the public API, one feature a line, and compares it with the
// records under api/, each of which holds what one release added. They are text, so
// any release of Go can read them. The package's tests hold the imports to the
// layers of the architecture.
//
//	go run ./test/release                     # fails if a recorded feature is gone
//	go run ./test/release -record api/v3.txt  # writes the new features to a new file
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	record := flag.String("record", "", "write the features that are not recorded yet to this new `file`")
	flag.Parse()
	if err := run(*record); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(record string) error {
	packages, err := loadPublic()
	if err != nil {
		return err
	}
	var current []string
	for _, pkg := range packages {
		current = append(current, features(pkg)...)
	}
	recorded, err := readRecords()
	if err != nil {
		return err
	}
	if err := compare(os.Stdout, recorded, current); err != nil || record == "" {
		return err
	}
	added := slices.DeleteFunc(current, func(feature string) bool { return slices.Contains(recorded, feature) })
	file, err := os.OpenFile(record, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, strings.Join(added, "\n"))
	return errors.Join(err, file.Close())
}

func readRecords() (recorded []string, err error) {
	entries, err := os.ReadDir("api")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join("api", entry.Name()))
		if err != nil {
			return nil, err
		}
		recorded = append(recorded, strings.Split(strings.TrimSpace(string(text)), "\n")...)
	}
	return recorded, nil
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

// Twin keeps one source for arche and Ark.
//
// It writes ark/ecs, ark/systems, ark/treetest and workbench/ark from their twins
// for arche. A file named *_arche.go is left out, and the Ark package has a
// hand-written *_ark.go in its place. It then writes the aliases in test/either.
package main

//go:generate go run .

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "twin:", err)
		os.Exit(1)
	}
}

func run() error {
	root, err := moduleRoot()
	if err != nil {
		return err
	}
	if err := refresh(root, staleFaces); err != nil {
		return err
	}
	return refresh(root, staleAliases)
}

func refresh(root string, stale func(root string) (map[string][]byte, error)) error {
	changes, err := stale(root)
	if err != nil {
		return err
	}
	for path, content := range changes {
		if content == nil {
			err = os.Remove(path)
		} else {
			err = os.WriteFile(path, content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// moduleRoot returns the nearest folder at or above the working one that holds this program.
func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "ark", "internal", "twin")); missing == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			err = fmt.Errorf("run it inside %s", module)
		}
	}
	return "", err
}

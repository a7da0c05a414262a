// Spell writes the benchmarks' trees to a temporary folder, and runs a command with that as its last argument.
package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/thicket/thicket/test/workload/trees"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: spell COMMAND...")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(command string, args []string) error {
	dir, err := os.MkdirTemp("", "thicket-trees-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a leftover harms nothing
	for _, tree := range trees.All() {
		if err := os.WriteFile(filepath.Join(dir, tree.Name+".bt.yaml"), []byte(tree.Source), 0o600); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(context.Background(), command, append(args, dir)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

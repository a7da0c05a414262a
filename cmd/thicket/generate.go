package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/internal/base/atomicfile"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/generate"
	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/lang/leaflist"
)

func generateCommand() *cobra.Command {
	var in sources
	var check bool
	var byHand, listFile string
	cmd := &cobra.Command{
		Use:   "generate PATH...",
		Short: "Write thicket_gen.go for the Go package in this folder",
		Long: `Generate reads the leaves of the Go package in the working folder, checks the trees
under the paths against it, and writes thicket_gen.go with RegisterLeaves and Trees.
The game is not run. After any error the old output stays as it was.`,
		Example: `  thicket generate trees
  thicket generate --check trees
  thicket generate trees --leaves by-hand.json --write-leaves leaves.json`,
		Args: needs("one or more files or folders", 1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if listFile != "" && (filepath.Ext(listFile) == ".go" || sameFile(listFile, byHand)) {
				return usagef("--write-leaves would replace %s; give it a file of its own", listFile)
			}
			game, r, err := in.game(cmd, byHand, paths)
			if err != nil {
				return err
			}
			files, err := generated(game, listFile)
			if err != nil {
				return err
			}
			var stale []atomicfile.File
			var reasons []error
			for _, f := range files {
				if reason := staleness(f); reason != nil {
					stale, reasons = append(stale, f), append(reasons, reason)
				}
			}
			if check {
				return errors.Join(reasons...)
			}
			return writeOutputs(cmd, r, stale...)
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if an output is stale")
	cmd.Flags().StringVar(&byHand, "leaves", "", "a list of leaves in this `file` declares what the game registers by hand")
	cmd.Flags().StringVar(&listFile, "write-leaves", "", "also write the package's list of leaves to this `file`, for check and serve")
	in.addFlags(cmd)
	return cmd
}

// game reads the trees and the package, and prints the problems of both.
func (s *sources) game(cmd *cobra.Command, byHand string, paths []string) (*source.Game, *load.Result, error) {
	var list *catalog.List
	if byHand != "" {
		src, err := readSource(byHand)
		if err == nil {
			list, err = leaflist.Parse(src.Name, src.Text)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	r, err := s.read(cmd, paths...)
	if err != nil {
		return nil, nil, err
	}
	printProblems(cmd.ErrOrStderr(), r.Problems)
	pkg, err := source.Load(cmd.Context(), ".", list)
	if err != nil {
		return nil, nil, err
	}
	if r.Store == nil {
		return nil, nil, errReported
	}
	game, problems := pkg.Fit(r.Store)
	printProblems(cmd.ErrOrStderr(), problems)
	if game == nil {
		return nil, nil, errReported
	}
	return game, r, nil
}

func generated(game *source.Game, listFile string) ([]atomicfile.File, error) {
	code, err := generate.File(game)
	files := []atomicfile.File{{Path: source.OutputFile, Data: code}}
	if err != nil || listFile == "" {
		return files, err
	}
	var list bytes.Buffer
	err = game.List.Write(&list)
	return append(files, atomicfile.File{Path: listFile, Data: list.Bytes()}), err
}

// staleness says why a file has to be written, or gives nil. The line ends of a checkout do not count.
func staleness(f atomicfile.File) error {
	switch old, err := os.ReadFile(f.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing; run go generate", f.Path)
	case err != nil:
		return err
	case !bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), f.Data):
		return fmt.Errorf("%s is stale; run go generate", f.Path)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

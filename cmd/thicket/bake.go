package main

import (
	"cmp"
	"go/token"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/cmd/internal/render"
	"github.com/thicket/thicket/internal/base/atomicfile"
)

func bakeCommand() *cobra.Command {
	var in sources
	var output, goFile, goPackage string
	cmd := &cobra.Command{
		Use:   "bake FILE... -o OUT",
		Short: "Bake files and folders into one .btb file",
		Long: `Bake checks trees and machines, and writes them as one .btb file for the game to
load. After any error the old output stays as it was.`,
		Example: `  thicket bake wolf.bt.yaml -o ai.btb
  thicket bake trees/ -o ai.btb --go names.go --leaves leaves.json`,
		Args: needs("one or more files or folders", 1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			switch {
			case output == "":
				return usagef("bake needs an output file: -o OUT")
			case goFile != "" && filepath.Clean(goFile) == filepath.Clean(output):
				return usagef("-o and --go name the same file")
			case goPackage != "" && !token.IsIdentifier(goPackage):
				return usagef("%q is no Go package name", goPackage)
			}
			r, err := in.load(cmd, paths...)
			if err != nil {
				return err
			}
			files := []atomicfile.File{{Path: output, Data: r.Store.Encode()}}
			if goFile != "" {
				code, err := render.Constants(cmp.Or(goPackage, render.PackageOf(goFile)), r.Store)
				if err != nil {
					return err
				}
				files = append(files, atomicfile.File{Path: goFile, Data: code})
			}
			return writeOutputs(cmd, r, files...)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the .btb `file` to write, or - for standard output")
	cmd.Flags().StringVar(&goFile, "go", "", "also write constants for the names of trees and leaves to this Go `file`")
	cmd.Flags().StringVar(&goPackage, "package", "", "the Go file's package `name` (default: that of its folder)")
	in.addFlags(cmd)
	in.addLeavesFlag(cmd)
	return cmd
}

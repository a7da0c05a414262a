package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/internal/base/atomicfile"
)

func convertCommand() *cobra.Command {
	var in sources
	var output string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "convert FILE -o OUT",
		Short: "Write any tree as native YAML or JSON",
		Long: `Convert writes the trees and machines of a file in the native format: JSON if OUT
ends in .json, and YAML otherwise. The result needs no other file, and bakes to
the same hashes. From YAML to YAML, comments and layout stay as they are.`,
		Example: `  thicket convert navigate.xml -o navigate.bt.yaml
  thicket convert ai.btb -o ai.bt.json
  thicket convert Enemy.asset -o -`,
		Args: needs("one file or folder", 1, 1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if output == "" {
				return usagef("convert needs an output file: -o OUT")
			}
			r, err := in.load(cmd, paths...)
			if err != nil {
				return err
			}
			write := native.YAML
			if asJSON || strings.EqualFold(filepath.Ext(output), ".json") {
				write = native.JSON
			}
			text, err := r.Convert(write)
			if err != nil {
				return fmt.Errorf("%s: %w", paths[0], err)
			}
			return writeOutputs(cmd, r, atomicfile.File{Path: output, Data: text})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write, or - for standard output")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write JSON whatever the file is called")
	in.addFlags(cmd)
	return cmd
}

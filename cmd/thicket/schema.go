package main

import (
	"github.com/spf13/cobra"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/internal/base/atomicfile"
)

func schemaCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Write the JSON Schema of tree files",
		Long:  `Schema writes a JSON Schema with which editors complete and check native tree files.`,
		Example: `  thicket schema -o thicket.schema.json

  # Then, as the first line of a tree file:
  # yaml-language-server: $schema=thicket.schema.json`,
		Args: needs("no arguments", 0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return writeOutputs(cmd, &load.Result{}, atomicfile.File{Path: output, Data: native.Schema()})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "-", "the `file` to write, or - for standard output")
	return cmd
}

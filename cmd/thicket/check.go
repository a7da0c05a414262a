package main

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/bake"
)

func checkCommand() *cobra.Command {
	var in sources
	var strict, asJSON bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Report errors and warnings without writing anything",
		Long: `Check reports all that bake would, as file:line:column: message. It prints nothing
for clean trees. Warnings alone give the exit status 0, unless --strict is set.`,
		Example: `  thicket check trees/
  thicket check --strict --leaves leaves.json trees/
  thicket check --json wolf.bt.yaml`,
		Args: needs("one or more files or folders", 1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			r, err := in.read(cmd, paths...)
			if err != nil {
				return err
			}
			failed := slices.ContainsFunc(r.Problems, func(p bake.Problem) bool {
				return p.Severity == bake.Error || strict && p.Severity == bake.Warning
			})
			if asJSON {
				err = writeProblems(cmd.OutOrStdout(), !failed, r.Problems)
			} else {
				printProblems(cmd.ErrOrStderr(), r.Problems)
			}
			if failed && err == nil {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the problems to standard output as JSON")
	in.addFlags(cmd)
	in.addLeavesFlag(cmd)
	return cmd
}

func writeProblems(w io.Writer, ok bool, problems bake.Problems) error {
	type problem struct {
		File     string `json:"file"`
		Line     int    `json:"line"`
		Column   int    `json:"column"`
		Severity string `json:"severity"`
		Message  string `json:"message"`
	}
	list := make([]problem, len(problems))
	for i, p := range problems {
		list[i] = problem{p.Position.File, p.Position.Line, p.Position.Column, p.Severity.String(), p.Message}
	}
	return json.NewEncoder(w).Encode(map[string]any{"ok": ok, "problems": list})
}

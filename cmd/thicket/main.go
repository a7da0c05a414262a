// Thicket bakes, checks, shows and tries out behavior trees. Run "thicket --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/bake"
)

// The exit statuses.
const (
	exitOK = iota
	exitFault
	exitUsage
)

// commands make the subcommands. An error from a RunE is a fault in the input,
// unless it comes from usagef.
//
// Demo and bench add themselves. They link generated code, so the tag bootstrap
// leaves them out: then the command builds however stale that code is.
var commands = []func() *cobra.Command{
	bakeCommand,
	checkCommand,
	convertCommand,
	generateCommand,
	inspectCommand,
	schemaCommand,
	serveCommand,
	traceCommand,
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// usageError is a wrong use of a command that its flag parser cannot see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends a command that has printed its problems already.
var errReported = errors.New("reported")

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	started := false
	for _, build := range commands {
		cmd := build()
		work := cmd.RunE
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			started = true
			return work(cmd, args)
		}
		root.AddCommand(cmd)
	}
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	checkBuiltInUsage(root)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	if _, misused := errors.AsType[usageError](err); misused || !started {
		fmt.Fprintf(stderr, "thicket: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	}
	if problems, ok := err.(bake.Problems); ok { //nolint:errorlint // a wrapper's own text must be printed too
		printProblems(stderr, problems)
	} else if !errors.Is(err, errReported) {
		fmt.Fprintln(stderr, err)
	}
	return exitFault
}

func rootCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "thicket",
		Short: "Behavior trees for the arche ECS",
		Long: `Thicket bakes, checks, shows and tries out behavior trees.

A FILE is native YAML or JSON, BehaviorTree.CPP XML, Behavior3 JSON, an xNode
asset or a baked .btb file, recognised by its content.

The exit status is 0 for success, 1 for a fault in the input and 2 for wrong usage.`,
		Example: `  thicket check trees/
  thicket bake trees/ -o ai.btb
  thicket inspect ai.btb`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			return errors.Join(cmd.Help(), usagef("a command is needed"))
		},
	}
}

// checkBuiltInUsage makes cobra's own commands refuse a wrong argument. Left
// alone they print help and succeed, and a shell would source that help.
func checkBuiltInUsage(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error {
				return usagef("completion needs a shell: bash, fish, powershell or zsh")
			}
		}
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// needs accepts from least to most arguments, or any number from least if most is negative.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usagef("%s takes %s, but was given %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}

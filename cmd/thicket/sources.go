package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/xnode"
	"github.com/thicket/thicket/cmd/internal/render"
	"github.com/thicket/thicket/internal/base/atomicfile"
	"github.com/thicket/thicket/internal/lang/leaflist"
)

// sources holds the flags of the commands that read trees.
type sources struct {
	mapping, leaves string
}

func (s *sources) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.mapping, "mapping", "", "read xNode graphs by the conventions in this `file`")
}

func (s *sources) addLeavesFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.leaves, "leaves", "", "check names and parameters against this `file`, the game's list of its leaves")
}

// load bakes the paths and prints the warnings. With a nil error the result has a store.
func (s *sources) load(cmd *cobra.Command, paths ...string) (*load.Result, error) {
	r, err := s.read(cmd, paths...)
	if err != nil {
		return nil, err
	}
	if r.Problems.Err() != nil {
		return nil, r.Problems
	}
	printProblems(cmd.ErrOrStderr(), r.Problems)
	return r, nil
}

// read leaves the problems of the trees to the caller.
func (s *sources) read(cmd *cobra.Command, paths ...string) (*load.Result, error) {
	progress, done := progressLine(cmd.ErrOrStderr())
	defer done()
	loader := load.Loader{Progress: func(name string, n, total int) { progress("reading %d of %d: %s", n+1, total, name) }}
	var err error
	if loader.Formats, err = s.formats(); err != nil {
		return nil, err
	}
	r := loader.Load(paths...)
	if s.leaves == "" {
		return r, nil
	}
	src, err := readSource(s.leaves)
	if err != nil {
		return nil, err
	}
	list, err := leaflist.Parse(src.Name, src.Text)
	if err == nil && r.Store != nil {
		for _, p := range leaflist.Check(list, r.Store) {
			severity := bake.Error
			if p.Warning {
				severity = bake.Warning
			}
			r.Problems.Addf(severity, p.Position, "%s", p.Message)
		}
		r.Problems = r.Problems.Sorted()
	}
	return r, err
}

// formats returns those that the flags add to the built-in ones.
func (s *sources) formats() ([]bake.Format, error) {
	if s.mapping == "" {
		return nil, nil
	}
	src, err := readSource(s.mapping)
	if err != nil {
		return nil, err
	}
	format, err := xnode.ReadMapping(src)
	return []bake.Format{format}, err
}

// readSource reads a text file that a flag names.
func readSource(name string) (*bake.Source, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(f, bake.MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	src, err := bake.NewSource(name, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return src, nil
}

func printProblems(w io.Writer, problems bake.Problems) {
	out := bufio.NewWriter(w)
	for _, p := range problems {
		fmt.Fprintln(out, render.Printable(p.String()))
	}
	_ = out.Flush() // there is nowhere left to report to
}

// progressLine shows one changing line on a terminal, once work has taken a
// moment. Anywhere else it shows nothing.
func progressLine(w io.Writer) (show func(format string, args ...any), done func()) {
	const clearLine, pause, width = "\r\x1b[K", 200 * time.Millisecond, 78
	f, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(f.Fd())) {
		return func(string, ...any) {}, func() {}
	}
	last, shown := time.Now(), false
	show = func(format string, args ...any) {
		if time.Since(last) >= pause {
			fmt.Fprintf(w, "%s%.*s", clearLine, width, render.Printable(fmt.Sprintf(format, args...)))
			last, shown = time.Now(), true
		}
	}
	return show, func() {
		if shown {
			fmt.Fprint(w, clearLine)
		}
	}
}

// writeOutputs replaces files all or none. The path "-" is standard output.
func writeOutputs(cmd *cobra.Command, r *load.Result, files ...atomicfile.File) error {
	var onDisk []atomicfile.File
	for _, f := range files {
		err := protectSources(r, f.Path)
		if f.Path == "-" {
			_, err = cmd.OutOrStdout().Write(f.Data)
		} else {
			onDisk = append(onDisk, f)
		}
		if err != nil {
			return err
		}
	}
	return atomicfile.Write(onDisk...)
}

// protectSources refuses an output that is one of the files that were read.
func protectSources(r *load.Result, output string) error {
	out, err := os.Stat(output)
	if err != nil {
		return nil // nothing is there to lose
	}
	for _, name := range r.Read {
		if in, err := os.Stat(name); err == nil && os.SameFile(in, out) {
			return usagef("the output %s is also an input", output)
		}
	}
	return nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/workbench"
)

func serveCommand() *cobra.Command {
	var address, leaves string
	var from sources
	cmd := &cobra.Command{
		Use:   "serve DIR|RECORDING",
		Short: "Edit a folder's trees, or look at a recording, in the browser",
		Long: `Serve runs the workbench on the tree files under DIR until it is interrupted.
Given a recording of agents instead, it shows that in the debugger.
Its first line of output holds the URL to open. Whoever has that URL can change those files.`,
		Example: "  thicket serve trees/ --leaves leaves.json\n  thicket serve wolves.btrec",
		Args:    needs("one folder or recording", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			formats, err := from.formats()
			if err != nil {
				return err
			}
			config := workbench.Config{Dir: args[0], Leaves: leaves, Formats: formats}
			if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
				config = workbench.Config{Recording: args[0]}
			}
			err = serve(cmd, config, address, func(ctx context.Context, _ *workbench.Workbench) error {
				<-ctx.Done()
				return nil
			})
			if err != nil && config.Recording != "" && filepath.Ext(config.Recording) != ".btrec" {
				return fmt.Errorf("%w; to edit a tree file, give its folder", err)
			}
			return err
		},
	}
	addressFlag(cmd, &address)
	from.addFlags(cmd)
	cmd.Flags().StringVar(&leaves, "leaves", "", "offer and check against the game's list of leaves in `FILE`")
	return cmd
}

func addressFlag(cmd *cobra.Command, address *string) {
	cmd.Flags().StringVar(address, "addr", "127.0.0.1:0", "listen on `HOST:PORT`; port 0 picks a free one")
}

// serve keeps a workbench up while work runs. An interrupt ends work's context.
func serve(cmd *cobra.Command, config workbench.Config, address string, work func(context.Context, *workbench.Workbench) error) (err error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return usagef("--addr takes HOST:PORT or :PORT, not %q", address)
	}
	if host != "" {
		config.Hosts = []string{host}
	}
	bench, err := workbench.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bench.Close()) }()
	url, err := bench.Listen(address)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Fprintln(cmd.OutOrStdout(), url)
	fmt.Fprintln(cmd.ErrOrStderr(), "Open that URL in a browser. Press Ctrl+C to stop.")
	return work(ctx, bench)
}

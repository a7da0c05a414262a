package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/cmd/internal/render"
	"github.com/thicket/thicket/internal/base/suggest"
)

func inspectCommand() *cobra.Command {
	var in sources
	var dot, mermaid, asJSON bool
	var only string
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Show trees as they are baked",
		Long:  `Inspect shows each tree with its hash, its variables and its flat array of nodes.`,
		Example: `  thicket inspect wolf.bt.yaml
  thicket inspect ai.btb --tree wolf --dot | dot -Tsvg > wolf.svg
  thicket inspect ai.btb --json`,
		Args: needs("one file or folder", 1, 1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			r, err := in.load(cmd, paths...)
			if err != nil {
				return err
			}
			store := r.Store
			if only != "" {
				tree, err := treeNamed(store, only)
				if err != nil {
					return fmt.Errorf("%s: %w", paths[0], err)
				}
				if store, err = blob.NewStore([]*blob.Tree{tree}, nil); err != nil {
					return err
				}
			}
			write := render.Text
			switch {
			case dot:
				write = render.DOT
			case mermaid:
				write = render.Mermaid
			case asJSON:
				write = render.JSON
			}
			return write(cmd.OutOrStdout(), store)
		},
	}
	cmd.Flags().BoolVar(&dot, "dot", false, "write a Graphviz graph")
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "write a Mermaid flowchart")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the flat arrays as JSON")
	cmd.Flags().StringVar(&only, "tree", "", "show only the tree with this `name`")
	cmd.MarkFlagsMutuallyExclusive("dot", "mermaid", "json")
	in.addFlags(cmd)
	return cmd
}

// treeNamed finds the tree that a --tree flag names.
func treeNamed(store *blob.Store, name string) (*blob.Tree, error) {
	if t := store.Named(name); t != nil {
		return t, nil
	}
	var names []string
	for _, t := range store.Trees() {
		names = append(names, t.Name())
	}
	return nil, fmt.Errorf("unknown tree %q%s; there are %q", name, suggest.Hint(name, names), names)
}

package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
)

// Unreached lists the branches that no watched agent has entered.
func (h *Harness) Unreached() []string { return h.coverage.unreached() }

// Unreached is [Harness.Unreached] for all harnesses of the process so far.
func Unreached() []string { return allTests.unreached() }

var allTests coverage

// coverage notes which nodes have been ticked.
type coverage struct {
	// mutex lets tests run in parallel.
	mutex sync.Mutex
	// trees is keyed by name and hash, since each test may load its own copies.
	trees map[string]*coveredTree
}

type coveredTree struct {
	*blob.Tree
	reached []bool
}

func (c *coverage) add(f *debug.Frame) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if f.Tree == nil {
		return
	}
	byCall := []*coveredTree{c.of(f.Tree)}
	for _, call := range f.Calls {
		byCall = append(byCall, c.of(call.Tree))
	}
	for _, v := range f.Visits {
		byCall[v.Call].reached[v.Node] = true
	}
}

func (c *coverage) of(tree *blob.Tree) *coveredTree {
	if c.trees == nil {
		c.trees = map[string]*coveredTree{}
	}
	key := fmt.Sprint(tree.Name(), " ", tree.Hash())
	if c.trees[key] == nil {
		c.trees[key] = &coveredTree{Tree: tree, reached: make([]bool, tree.Len())}
	}
	return c.trees[key]
}

func (c *coverage) unreached() (lines []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, key := range slices.Sorted(maps.Keys(c.trees)) {
		lines = c.trees[key].appendUnreached(lines, 0)
	}
	return lines
}

func (t *coveredTree) appendUnreached(lines []string, node int) []string {
	if !t.reached[node] {
		line := fmt.Sprintf("%s: %s in tree %q", t.Source(node).Position, debug.Caption(t.Tree, node), t.Name())
		return append(lines, strings.TrimPrefix(line, ": "))
	}
	for _, child := range t.Children(node) {
		lines = t.appendUnreached(lines, child)
	}
	return lines
}

//go:build extra

package main

import thicket "github.com/thicket/thicket/ecs"

func extra(l *thicket.Leaves) { RegisterLeaves(l, nil, rules{}) }

//go:build !ark

package systems

import "github.com/thicket/thicket/test/either/ecs"

// Listener returns what tells a system of removed entities.
func Listener(ai *BehaviorTree) ecs.Listener { return ai.Listener() }

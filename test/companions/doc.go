// Package companions tests Thicket beside arche-model, arche-serde and ark-serde,
// and holds the manual's recipes for them. It is a module of its own, so that
// they stay out of a game's dependencies.
package companions

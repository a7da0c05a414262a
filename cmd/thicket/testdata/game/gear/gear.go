// Package gear has types that the game's leaves and trees use.
package gear

import "example.com/game/gear/internal/hidden"

type Weapon uint8

const (
	Fists Weapon = iota
	Sword
	LongBow
	weapons
)

type Gear struct {
	Weapon Weapon
	Grade  hidden.Grade
}

type Armor struct{ Points int }

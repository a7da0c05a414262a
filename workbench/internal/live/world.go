package live

import "math"

// maxDots bounds what a poll sends.
const maxDots = 50_000

// Plotter draws a game's world, on the game's goroutine.
type Plotter func(plot func(x, y float64, entity uint32, group string))

// World is a map of the game.
type World struct {
	Groups []string `json:"groups"`
	Dots   []Dot    `json:"dots"`
}

// Dot is an entity on the map. Group is an index into [World.Groups].
type Dot struct {
	X      float32 `json:"x"`
	Y      float32 `json:"y"`
	Entity uint32  `json:"entity"`
	Group  int     `json:"group"`
}

func (p Plotter) world() *World {
	w, groups := &World{Groups: []string{}, Dots: []Dot{}}, map[string]int{}
	p(func(x, y float64, entity uint32, group string) {
		// JSON has no NaN and no infinity.
		if finite := math.Abs(x) <= math.MaxFloat32 && math.Abs(y) <= math.MaxFloat32; !finite || len(w.Dots) == maxDots {
			return
		}
		index, known := groups[group]
		if !known {
			index, groups[group], w.Groups = len(w.Groups), len(w.Groups), append(w.Groups, group)
		}
		w.Dots = append(w.Dots, Dot{float32(x), float32(y), entity, index})
	})
	return w
}

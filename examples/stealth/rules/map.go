package rules

import (
	"math"
	"strings"
)

// The size of every map, in tiles.
const (
	Width  = 32
	Height = 16
)

// Map is the part of a level that never changes.
type Map struct {
	Name    string
	rows    []string
	patrols []patrol
}

// patrol is a guard's tree, and the letters of its posts on the map.
type patrol struct{ tree, posts string }

func newMap(name, picture string, patrols ...patrol) *Map {
	return &Map{Name: name, rows: strings.Fields(picture), patrols: patrols}
}

type tile struct{ x, y int }

func tileOf(p Pos) tile    { return tile{int(math.Floor(p.X)), int(math.Floor(p.Y))} }
func (t tile) centre() Pos { return Pos{float64(t.x) + 0.5, float64(t.y) + 0.5} }

// At returns the mark on a tile. Beyond the map all is wall.
func (m *Map) At(x, y int) byte {
	if x < 0 || y < 0 || x >= Width || y >= Height {
		return '#'
	}
	return m.rows[y][x]
}

func (m *Map) at(t tile) byte    { return m.At(t.x, t.y) }
func (m *Map) solid(t tile) bool { return m.at(t) == '#' || m.at(t) == '=' }

// Find returns the centres of the tiles with a mark.
func (m *Map) Find(mark byte) (found []Pos) {
	for y := range Height {
		for x := range Width {
			if m.At(x, y) == mark {
				found = append(found, tile{x, y}.centre())
			}
		}
	}
	return found
}

// Ray returns how far one can see in a direction, up to a limit.
func (m *Map) Ray(from Pos, angle, limit float64) float64 {
	sin, cos := math.Sincos(angle)
	t := tileOf(from)
	stepX, nextX := firstEdge(from.X, cos)
	stepY, nextY := firstEdge(from.Y, sin)
	for distance := 0.0; distance < limit; {
		if m.solid(t) {
			return distance
		}
		if nextX < nextY {
			distance, nextX, t.x = nextX, nextX+1/math.Abs(cos), t.x+stepX
		} else {
			distance, nextY, t.y = nextY, nextY+1/math.Abs(sin), t.y+stepY
		}
	}
	return limit
}

// firstEdge returns which way a ray goes along one axis, and how far it is from leaving its tile there.
func firstEdge(start, slope float64) (step int, distance float64) {
	if slope < 0 {
		return -1, (math.Floor(start) - start) / slope
	}
	return 1, (math.Floor(start) + 1 - start) / math.Abs(slope)
}

func (m *Map) clear(from, to Pos) bool {
	distance := from.Distance(to)
	return m.Ray(from, from.Angle(to), distance) == distance
}

var corners = [4]Pos{{-bodyRadius, -bodyRadius}, {bodyRadius, -bodyRadius}, {-bodyRadius, bodyRadius}, {bodyRadius, bodyRadius}}

func (p Pos) plus(q Pos) Pos { return Pos{p.X + q.X, p.Y + q.Y} }

// fits reports whether a body can go straight from one place to another.
func (m *Map) fits(from, to Pos) bool {
	for _, corner := range corners {
		if m.solid(tileOf(to.plus(corner))) || !m.clear(from.plus(corner), to.plus(corner)) {
			return false
		}
	}
	return true
}

// slide moves a body a short way, along any wall that it meets.
func (m *Map) slide(from, to Pos) Pos {
	for _, try := range []Pos{to, {to.X, from.Y}, {from.X, to.Y}} {
		if m.fits(from, try) {
			return try
		}
	}
	return from
}

// next returns the place to head for on the way to a goal, or false if there is no way.
func (m *Map) next(from, goal Pos) (Pos, bool) {
	if m.fits(from, goal) {
		return goal, true
	}
	// The search spreads from the goal, so each tile learns its next one.
	var onward [Height][Width]tile
	start, end := tileOf(from), tileOf(goal)
	queue := append(make([]tile, 0, Width*Height), end)
	for i := 0; i < len(queue); i++ {
		t := queue[i]
		for _, n := range [4]tile{{t.x - 1, t.y}, {t.x + 1, t.y}, {t.x, t.y - 1}, {t.x, t.y + 1}} {
			if !m.solid(n) && n != end && onward[n.y][n.x] == (tile{}) {
				onward[n.y][n.x] = t
				queue = append(queue, n)
			}
		}
	}
	if start != end && onward[start.y][start.x] == (tile{}) {
		return Pos{}, false
	}
	t := start
	for t != end && m.fits(from, onward[t.y][t.x].centre()) {
		t = onward[t.y][t.x]
	}
	return t.centre(), true
}

// Stealth is a small game on Ebitengine and Ark, whose guards run on Thicket.
// This package is its keys and its picture; package rules is the game.
package main

import (
	"errors"
	"io/fs"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/thicket/thicket/examples/stealth/rules"
)

// The picture's measures, in pixels. A bar stands above the map, and one below.
const (
	tileSize = 40
	barSize  = 40
	width    = rules.Width * tileSize
	height   = rules.Height*tileSize + 2*barSize
)

type app struct {
	game               *rules.Game
	paused, inspecting bool
	notice             string
	noticeTicks        int
	scenery            map[*rules.Map]*ebiten.Image
}

func main() {
	game, err := rules.New()
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowTitle("Stealth")
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	a := &app{game: game, scenery: map[*rules.Map]*ebiten.Image{}}
	a.tell("Take every gem, then reach the exit")
	if err := ebiten.RunGame(a); err != nil {
		log.Fatal(err)
	}
}

func (*app) Layout(_, _ int) (int, int) { return width, height }

func (a *app) Update() error {
	a.noticeTicks--
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		a.command(key)
	}
	if a.paused {
		return nil
	}
	return a.game.Update(rules.Input{
		Move: rules.Pos{
			X: held(ebiten.KeyD, ebiten.KeyArrowRight) - held(ebiten.KeyA, ebiten.KeyArrowLeft),
			Y: held(ebiten.KeyS, ebiten.KeyArrowDown) - held(ebiten.KeyW, ebiten.KeyArrowUp),
		},
		Run:   ebiten.IsKeyPressed(ebiten.KeyShift),
		Stun:  inpututil.IsKeyJustPressed(ebiten.KeySpace),
		Slow:  inpututil.IsKeyJustPressed(ebiten.KeyE),
		Stone: inpututil.IsKeyJustPressed(ebiten.KeyF),
	})
}

func held(key, other ebiten.Key) float64 {
	if ebiten.IsKeyPressed(key) || ebiten.IsKeyPressed(other) {
		return 1
	}
	return 0
}

func (a *app) command(key ebiten.Key) {
	switch key {
	case ebiten.KeyP:
		a.paused = !a.paused
	case ebiten.KeyTab:
		a.inspecting = !a.inspecting
	case ebiten.KeyF5:
		a.quickSave()
	case ebiten.KeyF9:
		a.quickLoad()
	case ebiten.Key1, ebiten.Key2, ebiten.Key3:
		a.start(int(key - ebiten.Key1))
	case ebiten.KeyEnter:
		if a.game.Level.Escaped {
			a.start((a.game.Level.Number + 1) % len(rules.Levels))
		} else if a.game.Over() {
			a.start(a.game.Level.Number)
		}
	}
}

func (a *app) start(level int) {
	a.game.Start(level)
	a.paused = false
}

func (a *app) quickSave() {
	if a.game.Over() {
		return // so that a slip of the finger leaves the last good save
	}
	file, err := a.game.Save()
	if err == nil {
		err = writeSave(file)
	}
	a.report("Saved", "Cannot save: ", err)
}

func (a *app) quickLoad() {
	file, err := readSave()
	if errors.Is(err, fs.ErrNotExist) {
		a.tell("Nothing is saved yet; F5 saves")
		return
	}
	if err == nil {
		err = a.game.Load(file)
	}
	a.report("Loaded", "Cannot load: ", err)
}

func (a *app) report(success, failure string, err error) {
	if err != nil {
		log.Print(failure, err)
		a.tell(failure + err.Error())
		return
	}
	a.tell(success)
}

func (a *app) tell(notice string) { a.notice, a.noticeTicks = notice, 3*ebiten.TPS() }

func (a *app) Draw(screen *ebiten.Image) {
	level := a.game.Map
	if a.scenery[level] == nil {
		a.scenery[level] = paintScenery(level)
	}
	screen.DrawImage(a.scenery[level], nil)
	drawWorld(screen, a.game)
	if a.inspecting {
		drawInspections(screen, a.game)
	}
	a.drawBars(screen)
}

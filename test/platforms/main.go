// Platforms checks that a game gives the same bits everywhere. It plays ./game compiled and
// interpreted on four platforms, compares every frame and the saves, and has each run go on
// from the saves of all. It needs Linux on amd64, with qemu-aarch64 and node.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/thicket/thicket/test/platforms/record"
)

const gamePackage = "github.com/thicket/thicket/test/platforms/game"

type platform struct {
	goos, goarch string
	// command runs the game, once that is built.
	command []string
}

func main() {
	folder, err := os.MkdirTemp("", "platforms")
	if err == nil {
		err = errors.Join(check(folder), os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func check(folder string) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	amd64, arm64 := &platform{"linux", "amd64", nil}, &platform{"linux", "arm64", []string{"qemu-aarch64"}}
	wasm := &platform{"js", "wasm", []string{filepath.Join(strings.TrimSpace(string(goroot)), "lib", "wasm", "go_js_wasm_exec")}}
	all := []*platform{amd64, {"linux", "386", nil}, arm64, wasm}
	for _, p := range all {
		if err := p.build(folder); err != nil {
			return err
		}
	}
	// Workers change what agents see of each other, so that is a game of its own.
	return errors.Join(compare(all, 0), compare(all, 2), noticeFusing(amd64, arm64))
}

func compare(all []*platform, workers int) error {
	ways := []record.Request{{Name: "compiled", Workers: workers}, {Name: "interpreted", Workers: workers, Interpret: true}}
	want, err := all[0].play(record.Request{Workers: workers}, record.Request{Workers: workers, Second: true})
	if err != nil {
		return err
	}
	var differences []error
	expect := func(p *platform, requests []record.Request, want record.Half) []record.Half {
		played, err := p.play(requests...)
		differences = append(differences, err)
		for i, half := range played {
			if err := half.Differs(want); err != nil {
				differences = append(differences, fmt.Errorf("%s with %d workers, %s: %w", p.goarch, workers, requests[i].Name, err))
			}
		}
		return played
	}

	var secondHalves []record.Request
	for _, way := range ways {
		way.Name, way.Second = way.Name+", second half", true
		secondHalves = append(secondHalves, way)
	}
	for _, p := range all {
		for i, first := range expect(p, ways, want[0]) {
			for _, way := range ways {
				way.Name, way.Second, way.From = fmt.Sprintf("%s, from the save of %s %s", way.Name, p.goarch, ways[i].Name), true, &first
				secondHalves = append(secondHalves, way)
			}
		}
	}
	for _, p := range all {
		expect(p, secondHalves, want[1])
	}
	if err := errors.Join(differences...); err != nil {
		return err
	}
	fmt.Printf("with %d workers, %d runs agree on %d frames and on saves of %d bytes\n", workers, len(all)*len(ways), 2*len(want[0].Frames), len(want[1].Save))
	return nil
}

// noticeFusing shows that the comparison can fail.
func noticeFusing(plain, fusing *platform) error {
	requests := []record.Request{{Careless: true}, {Careless: true, Interpret: true}}
	want, err := plain.play(requests...)
	if err != nil {
		return err
	}
	got, err := fusing.play(requests...)
	if err != nil {
		return err
	}
	for i := range requests {
		if err = got[i].Differs(want[i]); err == nil {
			return fmt.Errorf("a fused multiply-add on %s goes unnoticed", fusing.goarch)
		}
	}
	fmt.Printf("a fused multiply-add on %s is noticed: %v\n", fusing.goarch, err)
	return nil
}

func (p *platform) build(folder string) error {
	game := filepath.Join(folder, p.goarch)
	p.command = append(p.command, game)
	build := exec.Command("go", "build", "-o", game, gamePackage)
	// From v3 on, amd64 fuses too.
	build.Env, build.Stderr = append(os.Environ(), "GOOS="+p.goos, "GOARCH="+p.goarch, "GOAMD64=v1", "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building for %s: %w", p.goarch, err)
	}
	return nil
}

func (p *platform) play(requests ...record.Request) (played []record.Half, err error) {
	data, err := json.Marshal(requests)
	if err != nil {
		return nil, err
	}
	file := p.command[len(p.command)-1] + ".json"
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return nil, err
	}
	game := exec.Command(p.command[0], append(slices.Clone(p.command[1:]), file)...)
	// Go's wasm has room for only a few kilobytes of environment.
	game.Env, game.Stderr = []string{"PATH=" + os.Getenv("PATH")}, os.Stderr
	output, err := game.Output()
	if err != nil {
		return nil, fmt.Errorf("playing on %s: %w", p.goarch, err)
	}
	err = json.Unmarshal(output, &played)
	return played, err
}

// Serve builds the game for the browser, and serves it on loopback.
package main

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed index.html
var page []byte

func main() {
	port := flag.Int("port", 8080, "the port on 127.0.0.1; 0 takes a free one")
	flag.Parse()
	log.SetFlags(0)
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		log.Fatalf("%v; choose another with -port", err)
	}
	log.Print("Building…")
	game, loader, err := build()
	if err != nil {
		log.Fatal(err)
	}
	serve("/{$}", "index.html", page)
	serve("/wasm_exec.js", "wasm_exec.js", loader)
	serve("/stealth.wasm", "stealth.wasm", game)
	log.Printf("Play at http://%s", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}

func serve(pattern, name string, content []byte) {
	http.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}

// build returns the game, and the script with which this version of Go starts it.
func build() (game, loader []byte, err error) {
	folder, err := os.MkdirTemp("", "stealth")
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	wasm := filepath.Join(folder, "stealth.wasm")
	if _, err := goForWasm("build", "-o", wasm, "github.com/thicket/thicket/examples/stealth"); err != nil {
		return nil, nil, err
	}
	root, err := goForWasm("env", "GOROOT")
	if err != nil {
		return nil, nil, err
	}
	if game, err = os.ReadFile(wasm); err != nil {
		return nil, nil, err
	}
	loader, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return game, loader, err
}

func goForWasm(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

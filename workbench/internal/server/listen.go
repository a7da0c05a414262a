package server

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strconv"
	"time"
)

const loopback = "127.0.0.1"

// Listen serves in the background until the returned server is closed, and gives
// the URL to open. An empty host is loopback, and port 0 a free one: if it can
// be, that of the project's last run, where its pages are waiting.
func (s *Server) Listen(address string) (*http.Server, string, error) {
	// There net.Listen succeeds, on a network that only the program itself can reach.
	if runtime.GOARCH == "wasm" {
		return nil, "", errors.New("the workbench cannot listen in WebAssembly; record agents with RecordTo instead")
	}
	host, port, err := net.SplitHostPort(cmp.Or(address, ":0"))
	if err != nil {
		return nil, "", err
	}
	listener, err := s.bind(cmp.Or(host, loopback), port)
	if err != nil {
		return nil, "", err
	}
	serving := &http.Server{Handler: s, ReadTimeout: time.Minute, WriteTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	go func() { _ = serving.Serve(listener) }() // it ends with Close

	bound := *listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		bound.IP = net.ParseIP(loopback)
	}
	page := url.URL{Scheme: "http", Host: bound.String(), Path: "/", RawQuery: "token=" + s.token}
	return serving, page.String(), nil
}

func (s *Server) bind(host, port string) (net.Listener, error) {
	if port == "0" || port == "" {
		for _, favourite := range s.identity().ports() {
			listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(favourite)))
			if err == nil {
				return listener, nil
			}
		}
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

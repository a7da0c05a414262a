// Package server is the workbench's HTTP front: the embedded web application,
// JSON methods, and the checks that keep other sites and users out.
package server

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

// MaxRequestSize bounds the body of a request. A file travels as its text and
// as a model of several times that size.
const MaxRequestSize = 16 << 20

//go:embed assets
var assets embed.FS

// Server serves the application at "/" and its methods under "/api/".
type Server struct {
	// token and challenge are random for each run. Only the token is a secret.
	token, challenge string
	identity         func() identity
	hosts            []string
	files            http.Handler
	methods          map[string]method
}

type method func(ctx context.Context, body []byte) (any, error)

// New returns a server with a random token. It answers to the given host
// names, to loopback names, and to the address that a request came in on. It
// also lets in the pages of the user's earlier servers of the same project.
func New(project string, hosts []string) *Server {
	app, err := fs.Sub(assets, "assets")
	if err != nil {
		panic(err) // the name is a constant
	}
	s := &Server{
		token: rand.Text(), challenge: rand.Text(), identity: sync.OnceValue(func() identity { return identityOf(project) }),
		hosts: hosts, files: http.FileServerFS(app), methods: map[string]method{},
	}
	Handle(s, "pair", func(ctx context.Context, _ struct{}) (string, error) { return s.pageKey(ctx), nil })
	return s
}

// Token returns what every call of a method must carry.
func (s *Server) Token() string { return s.token }

// Handle adds a method. All must be added before the first request.
func Handle[Request, Answer any](s *Server, name string, answer func(context.Context, Request) (Answer, error)) {
	s.methods[name] = func(ctx context.Context, body []byte) (any, error) {
		var request Request
		if err := json.Unmarshal(body, &request); err != nil {
			return nil, Errorf(http.StatusBadRequest, "the request is not the JSON that %s takes: %v", name, err)
		}
		return answer(ctx, request)
	}
}

type statusError struct {
	error
	status int
}

// Errorf returns an error that is sent with the given status. Any other error
// of a method is sent as 422.
func Errorf(status int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setPolicy(w.Header())
	name, isCall := strings.CutPrefix(strings.TrimPrefix(r.URL.Path, "/"), "api/")
	err := s.checkSite(r)
	switch {
	case err != nil:
	case isCall:
		err = s.call(w, r, name)
	default:
		s.files.ServeHTTP(w, r)
	}
	if err != nil {
		status := http.StatusUnprocessableEntity
		if known, ok := errors.AsType[statusError](err); ok {
			status = known.status
		}
		http.Error(w, err.Error(), status)
	}
}

func (s *Server) call(w http.ResponseWriter, r *http.Request, name string) error {
	if err := s.checkToken(w, r); err != nil {
		return err
	}
	method := s.methods[name]
	if method == nil {
		return Errorf(http.StatusNotFound, "this workbench has no method %q", name)
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return Errorf(http.StatusMethodNotAllowed, "methods are called with POST")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxRequestSize))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return Errorf(http.StatusRequestEntityTooLarge, "the request is larger than the limit of %d MiB", MaxRequestSize>>20)
	} else if err != nil {
		return err
	}
	answer, err := method(r.Context(), body)
	if err != nil {
		return err
	}
	data, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(data) // nobody is left to tell
	return nil
}

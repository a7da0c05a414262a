package server

import (
	"context"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

func setPolicy(h http.Header) {
	h.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
	// The page's address holds the token.
	h.Set("Referrer-Policy", "same-origin")
}

// checkSite refuses a page of another site, even one whose name was made to
// resolve to this machine.
func (s *Server) checkSite(r *http.Request) error {
	if !s.answersTo(r) {
		return Errorf(http.StatusForbidden, "the workbench does not answer to the host %q", r.Host)
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return Errorf(http.StatusForbidden, "the workbench takes no requests from %q", origin)
		}
	}
	return nil
}

func (s *Server) answersTo(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	if isHost("localhost") || slices.ContainsFunc(s.hosts, isHost) {
		return true
	}
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return false
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ip.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == ip
}

// checkToken takes the run's token, or a page's answer to the run's challenge.
func (s *Server) checkToken(w http.ResponseWriter, r *http.Request) error {
	carries := func(token string) bool {
		return subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) == 1
	}
	if carries(s.token) || carries(answer(s.pageKey(r.Context()), s.challenge)) {
		return nil
	}
	w.Header().Set("WWW-Authenticate", `Bearer challenge="`+s.challenge+`"`)
	return Errorf(http.StatusUnauthorized, "the token is missing or stale: open the URL that the workbench printed")
}

func (s *Server) pageKey(request context.Context) string {
	return s.identity().pageKey(fmt.Sprint(request.Value(http.LocalAddrContextKey)))
}

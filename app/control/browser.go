package control

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/frontend"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// ConsoleLink opens the console in a browser on the daemon's computer, once.
type ConsoleLink struct {
	URL       string `json:"url"`
	ExpiresAt int64  `json:"expires_at"`
}

// ConsoleLink returns a fresh link to the browser console.
func (c *Client) ConsoleLink(ctx context.Context) (ConsoleLink, error) {
	return request[ConsoleLink](ctx, c, http.MethodPost, "/console", nil)
}

// newConsoleLink opens the browser door the first time that a link is wanted.
func (s *Server) newConsoleLink(*http.Request) (any, error) {
	if s.daemon.Offline {
		return nil, refuse(http.StatusServiceUnavailable, `Skep is not running: start it with "skep serve --console"`)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.browserAddr == "" {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		if err := s.openDoor(l, s.browserDoor()); err != nil {
			return nil, err
		}
		s.browserAddr = l.Addr().String()
	}
	token, expiry := s.sessions.newToken()
	// A fragment is never sent, so it reaches no log or Referer.
	return ConsoleLink{URL: "http://" + s.browserAddr + "/#token=" + token, ExpiresAt: expiry.Unix()}, nil
}

// browserDoor serves the console to anyone on this computer, and the API to
// those who have a bearer token.
func (s *Server) browserDoor() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", consolePages())
	mux.Handle("POST "+Prefix+"/session", s.answer(s.openSession))
	mux.HandleFunc(Prefix+"/", func(w http.ResponseWriter, r *http.Request) {
		if bearer, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); !ok || !s.sessions.valid(bearer) {
			s.writeError(w, r, errNoSession)
			return
		}
		s.ServeHTTP(w, r)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		if !fromOwnPage(r) {
			s.writeError(w, r, refuse(http.StatusForbidden, "the console answers only its own page, on a loopback address"))
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// fromOwnPage turns away other sites, also one that has pointed its own name at
// loopback. Any port will do, because an SSH tunnel may change it.
func fromOwnPage(r *http.Request) bool {
	host, _, _ := net.SplitHostPort(r.Host)
	origin := r.Header.Get("Origin")
	return (host == "localhost" || net.ParseIP(host).IsLoopback()) && (origin == "" || origin == "http://"+r.Host)
}

var errNoSession = refuse(http.StatusUnauthorized, `this link is used up or too old: run "skep console" for a fresh one`)

func (s *Server) openSession(r *http.Request) (any, error) {
	in, err := decode[struct {
		Token string `json:"token"`
	}](r)
	if err != nil {
		return nil, err
	}
	bearer, ok := s.sessions.exchange(in.Token)
	if !ok {
		return nil, errNoSession
	}
	return map[string]string{"bearer": bearer}, nil
}

// ErrNoConsole says that the binary was built without the frontend.
var ErrNoConsole = errors.New(`this build of Skep has no console: build it with "make run"`)

func consolePages() http.Handler {
	pages, ok := frontend.Console()
	if !ok {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, ErrNoConsole.Error(), http.StatusNotFound)
		})
	}
	return http.FileServerFS(pages)
}

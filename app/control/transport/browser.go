package transport

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/frontend"
	"github.com/skep-relay/skep/relay/protocol"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// createConsoleLink opens the browser's port the first time that a link is wanted.
func (s *Server) createConsoleLink(*http.Request, api.None) (api.ConsoleLink, error) {
	if s.daemon.Offline {
		const text = `Skep is not running: start it with "skep serve --console"`
		return api.ConsoleLink{}, protocol.Refuse(http.StatusServiceUnavailable, text)
	}

	s.mu.Lock()
	defer s.mu.Unlock()

	if s.browserAddr == "" {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return api.ConsoleLink{}, err
		}
		if err := s.listen(l, s.browserHandler()); err != nil {
			return api.ConsoleLink{}, err
		}
		s.browserAddr = l.Addr().String()
	}

	token, expiry := s.sessions.newToken()
	// A fragment is never sent, so it reaches no log or Referer.
	return api.ConsoleLink{URL: "http://" + s.browserAddr + "/#token=" + token, ExpiresAt: expiry.Unix()}, nil
}

// browserHandler serves the console to anyone on this computer, and the API to
// those who have a bearer token.
func (s *Server) browserHandler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", consolePages())
	Handle(s, mux, api.OpenSession, s.openSession)
	mux.HandleFunc(api.Prefix+"/", func(w http.ResponseWriter, r *http.Request) {
		bearer, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !ok || !s.sessions.valid(bearer) {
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
			s.writeError(w, r, errOtherPage)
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

var (
	errOtherPage = protocol.Refuse(http.StatusForbidden, "the console answers only its own page, on a loopback address")
	errNoSession = protocol.Refuse(http.StatusUnauthorized,
		`this link is used up or too old: run "skep console" for a fresh one`)
)

func (s *Server) openSession(_ *http.Request, in api.SignIn) (api.Session, error) {
	bearer, ok := s.sessions.exchange(in.Token)
	if !ok {
		return api.Session{}, errNoSession
	}

	return api.Session{Bearer: bearer}, nil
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

const (
	tokenTTL  = 10 * time.Minute
	bearerTTL = 24 * time.Hour
)

// sessions holds the browser console's secrets: one-time tokens, and the bearer
// tokens that they buy. Only the operator can add to it.
type sessions struct {
	clock clockwork.Clock

	mu      sync.Mutex
	tokens  secrets
	bearers secrets
}

// secrets maps the hash of a secret to its expiry; with hashes, the time that a
// look-up takes tells nothing.
type secrets map[[sha256.Size]byte]time.Time

func newSessions(clock clockwork.Clock) *sessions {
	return &sessions{clock: clock, tokens: secrets{}, bearers: secrets{}}
}

func (s *sessions) mint(into secrets, ttl time.Duration) (string, time.Time) {
	now, secret := s.clock.Now(), rand.Text()
	maps.DeleteFunc(into, func(_ [sha256.Size]byte, expiry time.Time) bool { return !now.Before(expiry) })
	into[sha256.Sum256([]byte(secret))] = now.Add(ttl)
	return secret, now.Add(ttl)
}

func (s *sessions) newToken() (token string, expiry time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mint(s.tokens, tokenTTL)
}

func (s *sessions) exchange(token string) (bearer string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hash := sha256.Sum256([]byte(token))
	if !s.clock.Now().Before(s.tokens[hash]) {
		return "", false
	}
	delete(s.tokens, hash)
	bearer, _ = s.mint(s.bearers, bearerTTL)
	return bearer, true
}

func (s *sessions) valid(bearer string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.clock.Now().Before(s.bearers[sha256.Sum256([]byte(bearer))])
}

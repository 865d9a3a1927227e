// Package control is the operator's JSON API, its three doors (the window, a
// socket for the CLI, and a loopback port for a browser) and its typed client.
// Whoever passes a door has the operator's authority, so the API is never on
// the relay's listener.
//
// Each feature has one file here with its JSON types, handlers and Client
// methods, and a line in the list in routes.go.
package control

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
)

// Prefix starts the path of every route.
const Prefix = "/control/v1"

const (
	headerTimeout   = 10 * time.Second
	shutdownTimeout = 5 * time.Second
	// folderWait is how long to wait for a folder whose holder has no door open:
	// a command, or a daemon that is starting or stopping.
	folderWait  = 15 * time.Second
	folderRetry = 50 * time.Millisecond
)

// Server is the API of one daemon. As an http.Handler it has no door of its
// own: it trusts every request.
type Server struct {
	daemon   *daemon.Daemon
	mux      *http.ServeMux
	sessions *sessions
	launches chan struct{} // from a second launch to the window that waits for one

	// lifetime ends at Close, and with it any start that waits for a prompt.
	lifetime context.Context
	end      context.CancelFunc

	mu          sync.Mutex
	doors       []*http.Server
	browserAddr string // of the browser door, once it is open
}

// New returns the API of d.
func New(d *daemon.Daemon) *Server {
	s := &Server{daemon: d, mux: http.NewServeMux(), sessions: newSessions(d.Clock), launches: make(chan struct{})}
	s.lifetime, s.end = context.WithCancel(context.Background())
	s.addRoutes()
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Start starts the daemon and, unless that is offline, opens the CLI's door. It
// may be called again after an error.
func (s *Server) Start(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	deadline := time.Now().Add(folderWait)
	for {
		err := s.daemon.Start(ctx, s.openSocket)
		if !inUse(err) || hasDoor(ctx, s.daemon.Dir) || time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
		time.Sleep(folderRetry)
	}
}

func inUse(err error) bool { return err != nil && problem.From(err).Kind == problem.FolderInUse }

// hasDoor reports whether the process that holds a folder answers commands.
func hasDoor(ctx context.Context, dir string) bool {
	conn, err := datadir.Dial(ctx, dir)
	return err == nil && conn.Close() == nil
}

func (s *Server) openSocket(folder *datadir.Dir) error {
	if s.daemon.Offline {
		return nil
	}
	l, err := folder.Listen()
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.openDoor(l, s)
}

// openDoor serves l until Close. The caller holds s.mu.
func (s *Server) openDoor(l net.Listener, h http.Handler) error {
	if err := s.lifetime.Err(); err != nil {
		return errors.Join(err, l.Close())
	}
	door := &http.Server{Handler: h, ReadHeaderTimeout: headerTimeout}
	s.doors = append(s.doors, door)
	go func() {
		if err := door.Serve(l); !errors.Is(err, http.ErrServerClosed) {
			s.daemon.Logger().Error("a control door closed", "address", l.Addr(), "error", err)
		}
	}()
	return nil
}

// Close shuts the doors, and then the daemon.
func (s *Server) Close() error {
	s.end()
	s.mu.Lock()
	doors := s.doors
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	for _, door := range doors {
		if door.Shutdown(ctx) != nil {
			_ = door.Close()
		}
	}
	return s.daemon.Close()
}

// Logger returns the daemon's logger.
func (s *Server) Logger() *slog.Logger { return s.daemon.Logger() }

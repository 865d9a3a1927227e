// Package transport carries calls of the control API to their handlers. The window makes them inside
// the process, the command line by a socket, and a browser on a loopback port. Whoever reaches
// them has the operator's authority, so they are never on the relay's listener.
package transport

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

const (
	headerTimeout   = 10 * time.Second
	shutdownTimeout = 5 * time.Second
	// folderWait is how long to wait for a folder whose holder does not answer:
	// a command, or a daemon that is starting or stopping.
	folderWait  = 15 * time.Second
	folderRetry = 50 * time.Millisecond
)

// Server is the API of one daemon. As an http.Handler it trusts every request.
type Server struct {
	daemon   *daemon.Daemon
	mux      *http.ServeMux
	sessions *sessions
	launches chan struct{} // from a second launch to the window that waits for one

	// lifetime ends at Close, and with it any start that waits for a prompt.
	lifetime context.Context
	end      context.CancelFunc

	mu          sync.Mutex
	servers     []*http.Server
	browserAddr string // of the browser's port, once it is open
}

// New returns the API of d.
func New(d *daemon.Daemon) *Server {
	s := &Server{daemon: d, mux: http.NewServeMux(), sessions: newSessions(d.Clock), launches: make(chan struct{})}
	s.lifetime, s.end = context.WithCancel(context.Background())
	s.addRoutes()
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Start starts the daemon and, unless that is offline, opens the CLI's socket. It
// may be called again after an error.
func (s *Server) Start(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()

	deadline := time.Now().Add(folderWait)
	for {
		err := s.daemon.Start(ctx, s.openSocket)
		if !InUse(err) || SocketAnswers(ctx, s.daemon.Dir) || time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
		time.Sleep(folderRetry)
	}
}

// InUse reports whether a start failed because another process has the data folder.
func InUse(err error) bool {
	if err == nil {
		return false
	}

	return problem.From(err).Kind == problem.FolderInUse
}

// SocketAnswers reports whether the process that holds a folder answers commands.
func SocketAnswers(ctx context.Context, dir string) bool {
	conn, err := datadir.Dial(ctx, dir)
	if err != nil {
		return false
	}

	return conn.Close() == nil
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
	return s.listen(l, s)
}

// listen serves l until Close. The caller holds s.mu.
func (s *Server) listen(l net.Listener, h http.Handler) error {
	if err := s.lifetime.Err(); err != nil {
		return errors.Join(err, l.Close())
	}
	server := &http.Server{Handler: h, ReadHeaderTimeout: headerTimeout}
	s.servers = append(s.servers, server)
	go func() {
		if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
			s.daemon.Logger().Error("a control listener closed", "address", l.Addr(), "error", err)
		}
	}()
	return nil
}

// Close shuts the listeners, and then the daemon.
func (s *Server) Close() error {
	s.end()
	s.mu.Lock()
	servers := s.servers
	s.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	for _, server := range servers {
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
	}
	return s.daemon.Close()
}

// Logger returns the daemon's logger.
func (s *Server) Logger() *slog.Logger { return s.daemon.Logger() }

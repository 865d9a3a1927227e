package transport

import (
	"context"
	"net/http"
	"net/http/httputil"
	"time"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
)

// windowWait covers the moment in which a window is between two calls of AwaitLaunch.
const windowWait = 500 * time.Millisecond

var errHolderGone = &problem.Error{
	Kind:    problem.Other,
	Message: "The other Skep that ran on this data folder has stopped.",
	Fix:     "Start it again and this window follows it, or try again to run the relay here.",
}

// Window is the window's handler: the console and the API, with no token, as only
// the window's own page can reach the handler. While s is Attached, the API is
// that of the Skep which has the folder.
func (s *Server) Window() http.Handler {
	holder := &httputil.ReverseProxy{
		Transport: Socket(s.daemon.Dir),
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "skep" },
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			s.writeError(w, r, protocol.Refuse(http.StatusBadGateway, "the running Skep did not answer: %v", err))
		},
	}
	own := http.NewServeMux()
	own.Handle("/", s)
	Handle(s, own, api.GetStatus, s.windowStatus)

	mux := http.NewServeMux()
	mux.Handle("/", consolePages())
	mux.HandleFunc(api.Prefix+"/", func(w http.ResponseWriter, r *http.Request) {
		if s.Attached(r.Context()) {
			holder.ServeHTTP(w, r)
		} else {
			own.ServeHTTP(w, r)
		}
	})
	return mux
}

// Attached reports whether Start found the folder taken, by a Skep that answers.
// When that one stops, s leaves the folder alone until Start is called again, so
// that a service can be restarted under an open window.
func (s *Server) Attached(ctx context.Context) bool {
	p := s.daemon.Problem()
	if p == nil || p.Kind != problem.FolderInUse {
		return false
	}

	return datadir.InUse(s.daemon.Dir) && SocketAnswers(ctx, s.daemon.Dir)
}

// windowStatus is the status, without blaming a holder of the folder who has left.
func (s *Server) windowStatus(r *http.Request, _ api.None) (api.Status, error) {
	status, err := control.Status(s.daemon, r)
	if p := status.Problem; p != nil && p.Kind == problem.FolderInUse && !datadir.InUse(s.daemon.Dir) {
		status.Problem = errHolderGone
	}

	return status, err
}

// Dir returns the path of the data folder.
func (s *Server) Dir() string { return s.daemon.Dir }

func (s *Server) showWindow(*http.Request, api.None) (api.None, error) {
	select {
	case s.launches <- struct{}{}:
		return nil, nil
	case <-time.After(windowWait):
		return nil, protocol.Refuse(http.StatusNotFound, "no window is open")
	}
}

func (s *Server) awaitLaunch(r *http.Request, _ api.None) (api.None, error) {
	select {
	case <-s.launches:
		return nil, nil
	case <-r.Context().Done():
	case <-s.lifetime.Done():
	}
	return nil, protocol.Refuse(http.StatusServiceUnavailable, "Skep is stopping")
}

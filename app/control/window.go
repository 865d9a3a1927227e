package control

import (
	"context"
	"net/http"
	"net/http/httputil"
	"time"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
)

var windowRoutes = []route{
	always(api.ShowWindow, (*Server).showWindow),
	always(api.AwaitLaunch, (*Server).awaitLaunch),
}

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
		Transport: socketTransport(s.daemon.Dir),
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "skep" },
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			s.writeError(w, r, refuse(http.StatusBadGateway, "the running Skep did not answer: %v", err))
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

// WindowClient returns a client that sees what the window's page sees.
func (s *Server) WindowClient() *Client { return &Client{transport: direct{s.Window()}} }

// Attached reports whether Start found the folder taken, by a Skep that answers.
// When that one stops, s leaves the folder alone until Start is called again, so
// that a service can be restarted under an open window.
func (s *Server) Attached(ctx context.Context) bool {
	p := s.daemon.Problem()
	if p == nil || p.Kind != problem.FolderInUse {
		return false
	}

	return datadir.InUse(s.daemon.Dir) && socketAnswers(ctx, s.daemon.Dir)
}

// windowStatus is the status, without blaming a holder of the folder who has left.
func (s *Server) windowStatus(r *http.Request, _ api.None) (api.Status, error) {
	status, err := s.status(r, nil)
	if p := status.Problem; p != nil && p.Kind == problem.FolderInUse && !datadir.InUse(s.daemon.Dir) {
		status.Problem = errHolderGone
	}

	return status, err
}

// Dir returns the path of the data folder.
func (s *Server) Dir() string { return s.daemon.Dir }

// ShowOtherWindow asks a window that is already open on the folder to show
// itself, and reports whether there is one. Call it before Start.
func (s *Server) ShowOtherWindow(ctx context.Context) bool {
	holder := &Client{transport: socketTransport(s.daemon.Dir)}
	return datadir.InUse(s.daemon.Dir) && api.ShowWindow.Do(ctx, holder, nil) == nil
}

func (s *Server) showWindow(*http.Request, api.None) (api.None, error) {
	select {
	case s.launches <- struct{}{}:
		return nil, nil
	case <-time.After(windowWait):
		return nil, refuse(http.StatusNotFound, "no window is open")
	}
}

func (s *Server) awaitLaunch(r *http.Request, _ api.None) (api.None, error) {
	select {
	case <-s.launches:
		return nil, nil
	case <-r.Context().Done():
	case <-s.lifetime.Done():
	}
	return nil, refuse(http.StatusServiceUnavailable, "Skep is stopping")
}

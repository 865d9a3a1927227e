package control

import (
	"context"
	"net/http"
	"net/http/httputil"
	"time"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
)

// windowWait covers the moment in which a window is between two calls of AwaitLaunch.
const windowWait = 500 * time.Millisecond

var errHolderGone = &problem.Error{
	Kind:    problem.Other,
	Message: "The other Skep that ran on this data folder has stopped.",
	Fix:     "Start it again and this window follows it, or try again to run the relay here.",
}

// Window is the window's door: the console and the API, with no token, as only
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
	own.Handle("GET "+Prefix+"/status", s.answer(s.windowStatus))

	mux := http.NewServeMux()
	mux.Handle("/", consolePages())
	mux.HandleFunc(Prefix+"/", func(w http.ResponseWriter, r *http.Request) {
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
	return p != nil && p.Kind == problem.FolderInUse && datadir.InUse(s.daemon.Dir) && hasDoor(ctx, s.daemon.Dir)
}

// windowStatus is the status, without blaming a holder of the folder who has left.
func (s *Server) windowStatus(r *http.Request) (any, error) {
	out, err := s.status(r)
	if status, ok := out.(*Status); ok && status.Problem != nil && status.Problem.Kind == problem.FolderInUse && !datadir.InUse(s.daemon.Dir) {
		status.Problem = errHolderGone
	}
	return out, err
}

// Dir returns the path of the data folder.
func (s *Server) Dir() string { return s.daemon.Dir }

// ShowOtherWindow asks a window that is already open on the folder to show
// itself, and reports whether there is one. Call it before Start.
func (s *Server) ShowOtherWindow(ctx context.Context) bool {
	holder := Client{transport: socketTransport(s.daemon.Dir)}
	return datadir.InUse(s.daemon.Dir) && holder.Do(ctx, http.MethodPost, "/window/show", nil, nil) == nil
}

// AwaitLaunch returns nil when another launch asks for the window.
func (c *Client) AwaitLaunch(ctx context.Context) error {
	return c.Do(ctx, http.MethodPost, "/window/await", nil, nil)
}

func (s *Server) showWindow(*http.Request) (any, error) {
	select {
	case s.launches <- struct{}{}:
		return nil, nil
	case <-time.After(windowWait):
		return nil, refuse(http.StatusNotFound, "no window is open")
	}
}

func (s *Server) awaitLaunch(r *http.Request) (any, error) {
	select {
	case <-s.launches:
		return nil, nil
	case <-r.Context().Done():
	case <-s.lifetime.Done():
	}
	return nil, refuse(http.StatusServiceUnavailable, "Skep is stopping")
}

// JSON makes a handler that answers and refuses as the API's own routes do.
func (s *Server) JSON(handle func(*http.Request) (any, error)) http.Handler { return s.answer(handle) }

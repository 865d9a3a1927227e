// Package httpapi is the relay's HTTP transport: a table of routes, each of which
// decodes a request, calls the gates and a feature, and encodes the answer.
package httpapi

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/query"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/service/hosting"
	"github.com/skep-relay/skep/relay/service/library"
	"github.com/skep-relay/skep/relay/service/push"
	"github.com/skep-relay/skep/relay/transport/gate"
	"github.com/skep-relay/skep/relay/transport/huddle"
	"github.com/skep-relay/skep/relay/transport/pair"
	"github.com/skep-relay/skep/relay/transport/socket"
	"github.com/skep-relay/skep/relay/transport/web"
)

// API is what the routes need.
type API struct {
	Env      *env.Env
	Gate     *gate.Gate
	Pipeline *ingest.Pipeline
	Hub      *hub.Hub
	Query    *query.Service
	Sockets  *socket.Server
	Chat     *web.Chat
	Files    *library.Library
	Huddles  *huddle.Server
	Pairing  *pair.Server
	Git      *hosting.Service
	Push     *push.Service
	Version  string
	// Probes check the services that the relay stands on, by name, for readiness.
	Probes map[string]func(context.Context) error

	arriving    *admission.Lobby
	downloading admission.Pool
}

// route is a row of the route table.
type route struct {
	pattern string // as for http.ServeMux
	handle  func(*call) error

	anyHost   bool // it needs no community, or answers an unknown host itself
	anyOrigin bool // it tells a web page nothing that is not public
	probe     bool // it is about this process, so it answers without the database
	plain     bool // its errors are plain text, not JSON
	byHash    bool // its path is a file's name at the root, so its pattern must take no other path
}

func (a *API) routes() []route {
	return slices.Concat(
		infoRoutes(),
		bridgeRoutes(),
		inviteRoutes(),
		policyRoutes(),
		moderationRoutes(),
		hookRoutes(),
		runRoutes(),
		gitRoutes(),
		fileRoutes(),
		socketRoutes(),
		ticketRoutes(),
		pushRoutes(),
		pageRoutes(),
	)
}

// Patterns lists the routes, so that a test can show that none is unguarded.
func (a *API) Patterns() []string {
	var patterns []string
	for _, r := range a.routes() {
		patterns = append(patterns, r.pattern)
	}
	return patterns
}

// Handler returns the routes as one handler.
func (a *API) Handler() http.Handler {
	a.arriving = admission.NewLobby(MaxArrivingBytes)
	paths, hashes := http.NewServeMux(), http.NewServeMux()
	for _, r := range a.routes() {
		mux := paths
		if r.byHash {
			mux = hashes
		}

		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, req *http.Request) {
			var err error
			if !r.probe {
				err = a.Env.CatchUp(req.Context())
			}

			c := &call{API: a, Visit: a.Gate.Arrive(req), w: w, r: req}
			if err == nil {
				err = c.serve(r)
			}
			if err != nil {
				c.fail(err, r.plain)
			}
		})
	}

	return timeBodies(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if r.Method == http.MethodOptions {
			preflight(w, r)
			return
		}

		if _, isFile := media.ParseName(strings.TrimPrefix(r.URL.Path, "/")); isFile {
			hashes.ServeHTTP(w, r)
			return
		}
		paths.ServeHTTP(w, r)
	})
}

func (c *call) serve(r route) error {
	if !r.anyOrigin {
		if err := c.CheckOrigin(); err != nil {
			return err
		}
	}

	if header := c.w.Header(); r.anyOrigin || c.AnyOrigin() {
		header.Set("Access-Control-Allow-Origin", "*")
	} else if header.Add("Vary", "Origin"); c.Origin != "" {
		header.Set("Access-Control-Allow-Origin", c.Origin)
	}

	c.w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
	if !r.anyHost {
		if err := c.CheckHost(); err != nil {
			return err
		}
	}

	return r.handle(c)
}

// preflight lets a browser send anything. Origin is checked on the request itself,
// where the refusal can be explained; no route reads cookies.
func preflight(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Access-Control-Allow-Methods", "*")
	// A * here would not cover Authorization.
	header.Set("Access-Control-Allow-Headers", strings.Join(r.Header.Values("Access-Control-Request-Headers"), ", "))
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}

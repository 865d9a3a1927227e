package control

import (
	"net/http"
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
)

// route binds an endpoint to its handler. The function that makes it says what the handler gets.
type route struct {
	api.Declaration
	handler func(*Server) http.Handler
}

func routes() []route {
	return slices.Concat(
		statusRoutes,
		setupRoutes,
		settingRoutes,
		doctorRoutes,
		activityRoutes,
		memberRoutes,
		scopeRoutes,
		allowlistRoutes,
		agentRoutes,
		inviteRoutes,
		policyRoutes,
		channelRoutes,
		restrictionRoutes,
		reportRoutes,
		auditRoutes,
		communityRoutes,
		hostRoutes,
		sharingRoutes,
		workflowRoutes,
		runRoutes,
		fileRoutes,
		repositoryRoutes,
		backupRoutes,
		transferRoutes,
		browserRoutes,
		windowRoutes,
	)
}

func (s *Server) addRoutes() {
	for _, route := range routes() {
		s.mux.Handle(route.Pattern(), route.handler(s))
	}

	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		const text = "the running Skep does not know %s %s: it may be another version"
		s.writeError(w, r, refuse(http.StatusNotFound, text, r.Method, r.URL.Path))
	})
}

// reads binds a handler that answers from a snapshot of the community.
func reads[In, Out any](e api.Endpoint[In, Out], handle func(*call, store.Tx, In) (Out, error)) route {
	return answers(e, func(c *call, in In) (Out, error) {
		return read(c, func(tx store.Tx) (Out, error) { return handle(c, tx, in) })
	})
}

// writes binds a handler that changes the community in one transaction.
func writes[In, Out any](e api.Endpoint[In, Out], handle func(*call, *ingest.Tx, In) (Out, error)) route {
	return answers(e, func(c *call, in In) (Out, error) {
		return write(c, func(tx *ingest.Tx) (Out, error) { return handle(c, tx, in) })
	})
}

// answers binds a handler that needs no transaction, or starts its own.
func answers[In, Out any](e api.Endpoint[In, Out], handle func(*call, In) (Out, error)) route {
	return always(e, func(s *Server, r *http.Request, in In) (Out, error) {
		return withRelay(s, r, func(c *call, _ *daemon.Instance) (Out, error) { return handle(c, in) })
	})
}

// uses binds a handler that needs one more part of the relay, which pick takes from it.
func uses[In, Out, Part any](
	e api.Endpoint[In, Out], pick func(*call, *daemon.Instance) Part, handle func(*call, Part, In) (Out, error),
) route {
	return always(e, func(s *Server, r *http.Request, in In) (Out, error) {
		return withRelay(s, r, func(c *call, relay *daemon.Instance) (Out, error) {
			return handle(c, pick(c, relay), in)
		})
	})
}

// always binds a handler that works while the relay is down, or reopens it.
func always[In, Out any](e api.Endpoint[In, Out], handle func(*Server, *http.Request, In) (Out, error)) route {
	return route{e.Declaration, func(s *Server) http.Handler {
		return serve(s, e, func(r *http.Request, in In) (Out, error) { return handle(s, r, in) })
	}}
}

// Handle adds an endpoint to another mux than the Server's own. It answers and refuses as the rest do.
func Handle[In, Out any](
	s *Server, mux *http.ServeMux, e api.Endpoint[In, Out], handle func(*http.Request, In) (Out, error),
) {
	mux.Handle(e.Pattern(), serve(s, e, handle))
}

func serve[In, Out any](s *Server, e api.Endpoint[In, Out], handle func(*http.Request, In) (Out, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.recoverPanic(w, r)

		if err := s.resolveKey(r); err != nil {
			s.writeError(w, r, err)
			return
		}

		in, err := e.Decode(r)
		if err != nil {
			s.writeError(w, r, invalid(err))
			return
		}

		out, err := handle(r, in)
		if err != nil {
			s.writeError(w, r, err)
			return
		}

		s.writeOutput(w, r, out)
	})
}

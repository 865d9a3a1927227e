package control

import (
	"net/http"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
)

// route binds an endpoint to its handler. The function that makes it says what the handler gets.
//
// Those functions check the handler's types against the endpoint's, and then drop them. All else
// takes any, or it would be compiled again for each endpoint.
type route struct {
	api.Declaration
	handler interface {
		answer(s *Server, r *http.Request, in any) (any, error)
	}
}

// reads binds a handler that answers from a snapshot of the community.
func reads[In, Out any](e api.Endpoint[In, Out], handle func(*call, store.Tx, In) (Out, error)) route {
	return route{e.Declaration, onSnapshot(func(c *call, tx store.Tx, in any) (any, error) {
		return handle(c, tx, in.(In))
	})}
}

// writes binds a handler that changes the community in one transaction.
func writes[In, Out any](e api.Endpoint[In, Out], handle func(*call, *ingest.Tx, In) (Out, error)) route {
	return route{e.Declaration, inTransaction(func(c *call, tx *ingest.Tx, in any) (any, error) {
		return handle(c, tx, in.(In))
	})}
}

// answers binds a handler that needs no transaction, or starts its own.
func answers[In, Out any](e api.Endpoint[In, Out], handle func(*call, In) (Out, error)) route {
	return route{e.Declaration, onRelay(func(c *call, _ *daemon.Instance, in any) (any, error) {
		return handle(c, in.(In))
	})}
}

// uses binds a handler that needs one more part of the relay, which pick takes from it.
func uses[In, Out, Part any](
	e api.Endpoint[In, Out], pick func(*call, *daemon.Instance) Part, handle func(*call, Part, In) (Out, error),
) route {
	return route{e.Declaration, onRelay(func(c *call, relay *daemon.Instance, in any) (any, error) {
		return handle(c, pick(c, relay), in.(In))
	})}
}

// always binds a handler that works while the relay is down, or reopens it.
func always[In, Out any](e api.Endpoint[In, Out], handle func(*Server, *http.Request, In) (Out, error)) route {
	return route{e.Declaration, onServer(func(s *Server, r *http.Request, in any) (any, error) {
		return handle(s, r, in.(In))
	})}
}

// Handle adds an endpoint to another mux than the Server's own. It answers and refuses as the rest do.
func Handle[In, Out any](
	s *Server, mux *http.ServeMux, e api.Endpoint[In, Out], handle func(*http.Request, In) (Out, error),
) {
	bound := always(e, func(_ *Server, r *http.Request, in In) (Out, error) { return handle(r, in) })
	mux.Handle(e.Pattern(), s.serve(bound))
}

type (
	onServer      func(*Server, *http.Request, any) (any, error)
	onRelay       func(*call, *daemon.Instance, any) (any, error)
	onSnapshot    func(*call, store.Tx, any) (any, error)
	inTransaction func(*call, *ingest.Tx, any) (any, error)
)

func (handle onServer) answer(s *Server, r *http.Request, in any) (any, error) {
	return handle(s, r, in)
}

func (handle onRelay) answer(s *Server, r *http.Request, in any) (any, error) {
	return withRelay(s, r, func(c *call, relay *daemon.Instance) (any, error) { return handle(c, relay, in) })
}

func (handle onSnapshot) answer(s *Server, r *http.Request, in any) (any, error) {
	return withRelay(s, r, func(c *call, _ *daemon.Instance) (any, error) {
		return read(c, func(tx store.Tx) (any, error) { return handle(c, tx, in) })
	})
}

func (handle inTransaction) answer(s *Server, r *http.Request, in any) (any, error) {
	return withRelay(s, r, func(c *call, _ *daemon.Instance) (any, error) {
		return write(c, func(tx *ingest.Tx) (any, error) { return handle(c, tx, in) })
	})
}

func (s *Server) serve(route route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.recoverPanic(w, r)

		if err := s.resolveKey(r); err != nil {
			s.writeError(w, r, err)
			return
		}

		in, err := api.Decode(route.Declaration, r)
		if err != nil {
			s.writeError(w, r, invalid(err))
			return
		}

		out, err := route.handler.answer(s, r, in)
		if err != nil {
			s.writeError(w, r, err)
			return
		}

		s.writeOutput(w, r, out)
	})
}

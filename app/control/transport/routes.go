package transport

import (
	"fmt"
	"net/http"
	"time"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/protocol"
)

func (s *Server) addRoutes() {
	for _, route := range control.Routes() {
		s.mux.Handle(route.Pattern(), s.serve(func(r *http.Request) (any, error) { return route.Answer(s.daemon, r) }))
	}

	// These are about the server itself.
	Handle(s, s.mux, api.Retry, s.retry)
	Handle(s, s.mux, api.AwaitChange, s.awaitChange)
	Handle(s, s.mux, api.CreateConsoleLink, s.createConsoleLink)
	Handle(s, s.mux, api.ShowWindow, s.showWindow)
	Handle(s, s.mux, api.AwaitLaunch, s.awaitLaunch)

	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		const text = "the running Skep does not know %s %s: it may be another version"
		s.writeError(w, r, protocol.Refuse(http.StatusNotFound, text, r.Method, r.URL.Path))
	})
}

// Handle adds an endpoint that package control does not have to a mux. It answers and refuses as the rest do.
func Handle[In, Out any](
	s *Server, mux *http.ServeMux, e api.Endpoint[In, Out], handle func(*http.Request, In) (Out, error),
) {
	mux.Handle(e.Pattern(), s.serve(func(r *http.Request) (any, error) {
		in, err := api.Decode(e.Declaration, r)
		if err != nil {
			return nil, protocol.Refuse(http.StatusBadRequest, "%v", err)
		}
		return handle(r, in.(In))
	}))
}

func (s *Server) serve(answer func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.recoverPanic(w, r)

		out, err := answer(r)
		if err != nil {
			s.writeError(w, r, err)
			return
		}
		s.writeOutput(w, r, out)
	})
}

func (s *Server) retry(r *http.Request, _ api.None) (api.Status, error) {
	_ = s.Start(r.Context()) // The status tells of a failure.
	return control.Status(s.daemon, r)
}

// changeWait ends the calls that the window's page has given up, of which the window tells nothing.
const changeWait = time.Minute

// awaitChange does not keep the relay open while it waits. One that closes counts as a change.
func (s *Server) awaitChange(r *http.Request, in api.SinceVersion) (api.ChangeVersion, error) {
	now, changed, err := s.changeVersion()
	if err != nil {
		return api.ChangeVersion{}, err
	}
	if now.Version != in.Since {
		return now, nil
	}

	select {
	case <-changed:
		now, _, err = s.changeVersion()
	case <-time.After(changeWait):
	case <-r.Context().Done():
	case <-s.lifetime.Done():
	}
	return now, err
}

func (s *Server) changeVersion() (now api.ChangeVersion, changed <-chan struct{}, _ error) {
	err := s.daemon.Use(func(relay *daemon.Instance) error {
		var count int64
		count, changed = relay.Managed.Next()
		now.Version = fmt.Sprintf("%d-%d", relay.StartedAt.UnixNano(), count)
		return nil
	})
	return now, changed, err
}

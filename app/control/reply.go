package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/protocol"
)

func refuse(status int, format string, args ...any) error {
	return &api.Error{Status: status, Text: fmt.Sprintf(format, args...)}
}

// invalid marks err as the fault of the input.
func invalid(err error) error { return refuse(http.StatusBadRequest, "%v", err) }

// recoverPanic is deferred, because neither Wails nor the CLI's direct call recovers as net/http would.
func (s *Server) recoverPanic(w http.ResponseWriter, r *http.Request) {
	if p := recover(); p != nil {
		s.daemon.Logger().Error("a control call panicked", "stack", string(debug.Stack()))
		s.writeError(w, r, fmt.Errorf("internal error: %v", p))
	}
}

func (s *Server) writeOutput(w http.ResponseWriter, r *http.Request, out any) {
	switch out := out.(type) {
	case api.None:
		writeJSON(w, http.StatusOK, struct{}{})
	case api.Stream:
		s.writeStream(w, r, out)
	default:
		writeJSON(w, http.StatusOK, out)
	}
}

func (s *Server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	refusal := s.explain(err)
	if refusal.Status == http.StatusInternalServerError && !s.daemon.Offline {
		s.daemon.Logger().Error("a control call failed", "route", r.Pattern, "error", err)
	}

	writeRefusal(w, r, refusal)
}

// explain gives an error its status. It hides nothing: the caller is the operator.
func (s *Server) explain(err error) api.Error {
	if e, ok := errors.AsType[*api.Error](err); ok {
		return api.Error{Status: e.Status, Text: err.Error()}
	}
	if disk.IsFull(err) {
		text := fmt.Sprintf("the disk is full: free some space, and try again (%v)", err)
		return api.Error{Status: disk.ErrFull.Status, Text: text}
	}
	if e, ok := errors.AsType[*protocol.Refusal](err); ok {
		return api.Error{Status: max(e.Status, http.StatusBadRequest), Text: strings.TrimPrefix(e.Text, "invalid: ")}
	}

	status := http.StatusInternalServerError
	switch {
	case errors.As(err, new(*problem.Error)), errors.Is(err, config.ErrPinned):
		status = http.StatusConflict
	case errors.As(err, new(*daemon.SettingsError)):
		status = http.StatusBadRequest
	case errors.Is(err, daemon.ErrNotRunning):
		status = http.StatusServiceUnavailable
		if p := s.daemon.Problem(); p != nil {
			err = p
		}
	}

	return api.Error{Status: status, Text: err.Error()}
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // it fails only if the caller has gone
}

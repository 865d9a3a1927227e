package control

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/protocol"
)

// maxBody leaves room for a join policy's two texts, however they are escaped.
const maxBody = 4 << 20

// Error is a refusal by the API, as both the handlers and the Client see it.
type Error struct {
	Status int    `json:"-"`
	Text   string `json:"error"`
}

func (e *Error) Error() string { return e.Text }

func refuse(status int, format string, args ...any) error {
	return &Error{Status: status, Text: fmt.Sprintf(format, args...)}
}

// invalid marks err, if there is one, as the fault of the input.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return refuse(http.StatusBadRequest, "%v", err)
}

// decode reads a request's body, which may be empty. An unknown field is
// refused, because a misspelt limit must not pass for no limit.
func decode[T any](r *http.Request) (T, error) {
	var in T
	return in, decodeInto(r, &in)
}

// decodeInto is decode for a value that already holds the defaults.
func decodeInto(r *http.Request, in any) error {
	body := json.NewDecoder(http.MaxBytesReader(nil, cmp.Or[io.ReadCloser](r.Body, http.NoBody), maxBody))
	body.DisallowUnknownFields()
	body.UseNumber()
	if err := body.Decode(in); err != nil && !errors.Is(err, io.EOF) {
		return refuse(http.StatusBadRequest, "the request is not the JSON expected: %v", err)
	}
	return nil
}

// answer makes an http.Handler of a function that returns JSON. A nil result is
// sent as {}; one that is itself an http.Handler writes its own reply.
func (s *Server) answer(handle func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Neither Wails nor the CLI's direct call recovers, as net/http would.
		defer func() {
			if p := recover(); p != nil {
				s.daemon.Logger().Error("a control call panicked", "stack", string(debug.Stack()))
				s.writeError(w, r, fmt.Errorf("internal error: %v", p))
			}
		}()
		out, err := handle(r)
		if err != nil {
			s.writeError(w, r, err)
			return
		}
		switch out := out.(type) {
		case nil:
			writeJSON(w, http.StatusOK, struct{}{})
		case streamed:
			s.writeStream(w, r, out)
		case http.Handler:
			out.ServeHTTP(w, r)
		default:
			writeJSON(w, http.StatusOK, out)
		}
	})
}

// writeError hides nothing: the caller is the operator.
func (s *Server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	reply := Error{Status: http.StatusInternalServerError, Text: err.Error()}
	if e, ok := errors.AsType[*Error](err); ok {
		reply.Status = e.Status
	} else if disk.IsFull(err) {
		reply = Error{Status: disk.ErrFull.Status, Text: "the disk is full: free some space, and try again (" + err.Error() + ")"}
	} else if refusal, ok := errors.AsType[*protocol.Refusal](err); ok {
		reply = Error{Status: max(refusal.Status, http.StatusBadRequest), Text: strings.TrimPrefix(refusal.Text, "invalid: ")}
	} else if _, ok := errors.AsType[*problem.Error](err); ok || errors.Is(err, config.ErrPinned) {
		reply.Status = http.StatusConflict
	} else if _, ok := errors.AsType[*daemon.SettingsError](err); ok {
		reply.Status = http.StatusBadRequest
	} else if errors.Is(err, daemon.ErrNotRunning) {
		reply.Status = http.StatusServiceUnavailable
		if p := s.daemon.Problem(); p != nil {
			reply.Text = p.Error()
		}
	} else if !s.daemon.Offline {
		s.daemon.Logger().Error("a control call failed", "route", r.Pattern, "error", err)
	}
	writeRefusal(w, r, reply)
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // it fails only if the caller has gone
}

// listOf converts a list for a reply, where an empty one is [] and not null.
func listOf[T, Out any](list []T, convert func(T) Out) []Out {
	out := make([]Out, len(list))
	for i, item := range list {
		out[i] = convert(item)
	}
	return out
}

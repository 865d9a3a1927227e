package transport

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/protocol"
)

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

// lingering is how long the rest of a refused request's body may pause.
const lingering = 2 * time.Second

// writeRefusal sends a refusal at once, and then takes what is left of the request. Closing
// on an unread body resets the connection, and a caller that is still sending would see
// only that.
func writeRefusal(w http.ResponseWriter, r *http.Request, refusal api.Error) {
	conn := http.NewResponseController(w)
	// A request that takes no deadline came by no connection.
	if r.ContentLength == 0 || conn.SetReadDeadline(time.Now().Add(lingering)) != nil {
		writeJSON(w, refusal.Status, refusal)
		return
	}

	// With its length, the reply is whole before the handler returns.
	text, _ := json.Marshal(refusal) // a string always encodes
	w.Header().Set("Content-Length", strconv.Itoa(len(text)+len("\n")))
	w.Header().Set("Connection", "close")
	writeJSON(w, refusal.Status, refusal)

	rest := make([]byte, 64<<10)
	for err := conn.Flush(); err == nil; _, err = r.Body.Read(rest) {
		_ = conn.SetReadDeadline(time.Now().Add(lingering)) // if it fails, so does the read
	}
}

func (s *Server) writeStream(w http.ResponseWriter, r *http.Request, write api.Stream) {
	body := &streamBody{w: w}
	switch err := write(body); {
	case err == nil:
	case !body.begun:
		s.writeError(w, r, err)
	case r.Header.Get("TE") == "trailers":
		w.Header().Set(api.ErrorTrailer, url.PathEscape(err.Error()))
	default:
		// A browser reads no trailer, and must not take a part for the whole.
		s.daemon.Logger().Error("a control call failed midway", "route", r.Pattern, "error", err)
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = conn.Close()
		}
	}
}

type streamBody struct {
	w     http.ResponseWriter
	begun bool
}

func (b *streamBody) Write(p []byte) (int, error) {
	if !b.begun {
		b.begun = true
		b.w.Header().Set("Content-Type", "application/octet-stream")
		b.w.Header().Set("Cache-Control", "no-store")
		b.w.Header().Set("Trailer", api.ErrorTrailer)
	}
	return b.w.Write(p)
}

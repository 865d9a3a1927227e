// Package smart speaks git's smart HTTP protocol, gitprotocol-http(5), for
// callers that have been let in already.
//
// A fetch is piped through "git upload-pack". A push is read here, not by "git
// receive-pack", whose only way to ask for permission is a hook script.
package smart

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/hosting/bare"
)

// Service is one of git's two services.
type Service string

// The services.
const (
	Fetch Service = "git-upload-pack"
	Push  Service = "git-receive-pack"
)

const (
	maxOperations     = 20
	maxOperationsEach = 10
	maxDuration       = 30 * time.Minute
)

var shares = admission.Bound{All: maxOperations, Each: maxOperationsEach}

var errBusy = (&protocol.Refusal{
	Status: http.StatusServiceUnavailable, Text: "git service busy", RetryAfter: 5 * time.Second,
}).
	Because(protocol.CauseQuota, "The relay serves %d git requests at once, and its member's share was in use.",
		maxOperations)

// Grant is the permission to use one service of one repository.
type Grant struct {
	Repository string // its id
	Service    Service
	MaxPush    int64  // the bytes that one push may send
	MaxSize    int64  // the bytes that the repository may grow to
	By         string // the caller's key
	Member     string // whose share of the relay the request uses
	// The rest are those of a [bare.Push].
	Allow func(context.Context, []git.Update) error
	Moved bare.Announce
}

// Server answers git's requests from the repositories in a folder.
type Server struct {
	folder *bare.Folder
	log    *slog.Logger
	slots  admission.Pool
	pushed chan *bare.Repository
}

// NewServer returns a Server for the repositories in folder.
func NewServer(folder *bare.Folder, log *slog.Logger) *Server {
	return &Server{
		folder: folder, log: log,
		pushed: make(chan *bare.Repository, maxOperations),
	}
}

// Pushed yields repositories that have just taken a push, and may want tidying.
// It is never closed, and no push waits for its reader.
func (s *Server) Pushed() <-chan *bare.Repository { return s.pushed }

// Serve answers a POST with the granted service, and a GET with its opening.
// If it returns an error, it has written nothing.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, grant Grant) error {
	if !s.slots.Take(grant.Member, 1, shares) {
		return errBusy
	}
	defer s.slots.Release(grant.Member, 1)

	ctx, cancel := context.WithTimeout(r.Context(), maxDuration)
	defer cancel()

	x := newExchange(w, r, grant.Service)
	err := s.serve(ctx, x, grant)
	_, unfit := errors.AsType[*bare.UnfitError](err)
	switch {
	case err == nil, errors.Is(err, context.Canceled): // The client has gone.
		return nil
	case x.replied:
		s.log.Warn("git reply ended early", "repository", grant.Repository, "error", err)
		return nil
	case errors.Is(err, bare.ErrNoGit):
		return protocol.Refuse(http.StatusServiceUnavailable, "%s", err).Because(protocol.CauseForbidden,
			"It asked for a repository, but git is not installed on this computer.")
	case unfit:
		return malformed(err)
	}

	return err
}

func (s *Server) serve(ctx context.Context, x *exchange, grant Grant) error {
	repo, err := s.folder.Open(ctx, grant.Repository)
	if err != nil {
		return err
	}

	v2 := slices.Contains(strings.Split(x.request.Header.Get("Git-Protocol"), ":"), "version=2")
	switch {
	case x.opening && grant.Service == Push:
		return openPush(ctx, x, repo)
	case x.opening:
		return openFetch(ctx, x, repo, v2)
	case grant.Service == Push:
		return s.push(ctx, x, repo, grant)
	}

	return fetch(ctx, x, repo, v2)
}

// greeting starts a service's opening in version 0 of the protocol.
func greeting(service Service) string { return packet("# service="+string(service)+"\n") + flush }

func openFetch(ctx context.Context, x *exchange, repo *bare.Repository, v2 bool) error {
	if !v2 {
		if _, err := io.WriteString(x, greeting(Fetch)); err != nil {
			return err
		}
	}
	return repo.Advertise(ctx, v2, x)
}

// fetch reads the whole request first. It is only a list of object ids, and
// HTTP/1 would lose the rest of it once git began to reply.
func fetch(ctx context.Context, x *exchange, repo *bare.Repository, v2 bool) error {
	body, err := x.body(maxTextSize)
	if err != nil {
		return err
	}

	request, err := io.ReadAll(body)
	if err != nil {
		return malformed(err)
	}
	return repo.Fetch(ctx, v2, bytes.NewReader(request), x)
}

// malformed refuses a request that could not be read or understood.
func malformed(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return bare.ErrTooLarge
	}
	return protocol.Refuse(http.StatusBadRequest, "invalid git request: %s", err)
}

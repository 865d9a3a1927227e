package control

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/storage/redis"
)

// pingRedis tries a URL without saving it or, given none, the one in force.
func (s *Server) pingRedis(r *http.Request) (any, error) {
	in, err := decode[struct {
		URL string `json:"url"`
	}](r)
	if err != nil {
		return nil, err
	}
	url := cmp.Or(strings.TrimSpace(in.URL), config.Redis.Get(s.daemon.Settings()))
	if url == "" {
		return nil, refuse(http.StatusBadRequest, "there is no Redis URL to test")
	}
	if err := redis.CheckURL(url); err != nil {
		return nil, refuse(http.StatusBadRequest, "it %v", err)
	}
	if err := ping(r.Context(), url, s.daemon.Clock); err != nil {
		return nil, refuse(http.StatusBadGateway, "the test failed: %v", err)
	}
	return nil, nil
}

// ping asks a Redis on a connection of its own, so that the relay need not be running.
func ping(ctx context.Context, url string, clock clockwork.Clock) error {
	client, err := redis.Open(url, clock, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer client.Close()
	err = client.Ping(ctx)
	return cmp.Or(errors.Unwrap(err), err)
}

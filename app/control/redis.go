package control

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strings"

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
	client, err := redis.Open(url, s.daemon.Clock, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "it %v", err)
	}
	defer client.Close()
	if err := client.Ping(r.Context()); err != nil {
		return nil, refuse(http.StatusBadGateway, "the test failed: %v", errors.Unwrap(err))
	}
	return nil, nil
}

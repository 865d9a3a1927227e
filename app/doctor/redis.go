package doctor

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/storage/redis"
)

// TestRedis tries a URL without saving it or, given none, the one in force.
func TestRedis(ctx context.Context, d *daemon.Daemon, typed string) error {
	url := cmp.Or(strings.TrimSpace(typed), config.Redis.Get(d.Settings()))
	if url == "" {
		return protocol.Refuse(http.StatusBadRequest, "there is no Redis URL to test")
	}
	if err := redis.CheckURL(url); err != nil {
		return protocol.Refuse(http.StatusBadRequest, "it %v", err)
	}

	if err := ping(ctx, url, d.Clock); err != nil {
		return protocol.Refuse(http.StatusBadGateway, "the test failed: %v", err)
	}
	return nil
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

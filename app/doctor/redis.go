package doctor

import (
	"cmp"
	"context"
	"net/http"
	"strings"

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

	if err := daemon.PingRedis(ctx, url, d.Clock); err != nil {
		return protocol.Refuse(http.StatusBadGateway, "the test failed: %v", err)
	}
	return nil
}

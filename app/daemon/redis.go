package daemon

import (
	"context"
	"errors"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/storage/redis"
)

// openRedis starts the relay even if Redis is down, as it may be when both start at
// boot: the gates refuse, and readiness fails, until it answers.
func openRedis(ctx context.Context, in *Instance, cfg *relay.Config, url string) error {
	client, err := redis.Open(url, cfg.Clock, cfg.Log)
	if err != nil {
		return err
	}
	in.OnClose(client.Close)
	cfg.Limiter, cfg.Replay, cfg.Probes["redis"] = redis.Limiter{Client: client}, redis.Replay{Client: client}, client.Ping
	if cfg.Replica != nil {
		cfg.Replica.Bus = redis.Bus{Client: client, Relay: cfg.RelayKey.Public()}
		cfg.Probes["redis"] = func(ctx context.Context) error {
			if !in.Replica.Listening() {
				return errors.New("this replica does not hear the others")
			}
			return client.Ping(ctx)
		}
	}
	_ = client.Ping(ctx) // the client logs a failure
	return nil
}

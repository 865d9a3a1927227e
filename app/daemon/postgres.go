package daemon

import (
	"context"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/storage/postgres"
)

func openPostgres(ctx context.Context, in *Instance, cfg *relay.Config, url string) error {
	if err := in.daemon.takeRelayKey(ctx); err != nil {
		return err
	}
	in.Keys = in.daemon.keys
	cfg.RelayKey = in.Keys.Relay

	db, err := postgres.Open(ctx, url, in.Keys.Relay.Public())
	if err != nil {
		return err
	}
	in.OnClose(db.Close)
	in.watchDamage(db.DB)
	cfg.DB, cfg.Probes["database"] = db, db.Ping
	return in.joinReplicas(ctx, db, cfg)
}

package daemon

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/protocol"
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

// matchDatabase refuses two starts on PostgreSQL that would be hard to undo: one that
// leaves the folder's data behind, and one that makes a new key for an old relay.
func (d *Daemon) matchDatabase(ctx context.Context, cfg *config.Config) error {
	url := config.Database.Get(cfg)
	if url == "" {
		return nil
	}

	held, err := postgres.ReadKeys(ctx, url)
	if err != nil {
		return err
	}

	switch given := givenRelayKey(cfg); {
	case held.Relay == "" && d.folder.Has(datadir.DatabaseFile):
		return &problem.Error{
			Kind:    problem.Other,
			Message: fmt.Sprintf("The %s is empty, and this relay's data is in %s.", postgres.Name(url), d.Dir),
			Fix:     `Copy it there with "skep migrate --to URL". For a new relay, pick another folder with --data.`,
		}
	case given != nil && given.Public() == held.Relay:
		return keychain.Supply(d.folder, held.Relay, held.FormerRelay)
	case held.Relay == "" || d.folder.Has(keychain.Files...):
		return nil
	case given == nil || handedOver(given, held).Public() != held.Relay:
		return errKeyMissing(url, held)
	}
	return nil
}

func errKeyMissing(url string, held postgres.Keys) error {
	message := fmt.Sprintf("The %s belongs to the relay %s, whose key this Skep does not have.",
		postgres.Name(url), protocol.Npub(held.Relay))
	if len(held.FormerRelay) > 0 {
		message += " The key has been rotated."
	}

	return &problem.Error{
		Kind:    problem.Other,
		Message: message,
		Fix:     "Give its secret key in SKEP_RELAY_KEY, or copy keys.json and *.key from its data folder.",
	}
}

package daemon

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/storage/memory"
)

const (
	databaseName = "skep.db"
	replayName   = "used-tokens"
	leaseName    = "used-tokens.lease"
)

func openDatabase(ctx context.Context, in *Instance, cfg *relay.Config) error {
	if url := in.daemon.database; url != "" {
		return openPostgres(ctx, in, cfg, url)
	}
	in.daemon.adoptShared(nil)
	db, err := in.openSQLite(ctx)
	if err != nil {
		return err
	}
	cfg.DB, cfg.Probes["database"] = db, db.Ping
	return nil
}

// openGateStores keeps quotas and used tokens in Redis, if the settings name one, and
// otherwise in this process.
func openGateStores(ctx context.Context, in *Instance, cfg *relay.Config) error {
	if url := config.Redis.Get(in.Config()); url != "" && (!in.Offline() || cfg.Replica != nil) {
		return openRedis(ctx, in, cfg, url)
	}

	cfg.Limiter = memory.NewLimiter(cfg.Clock)
	if in.Offline() {
		cfg.Replay = memory.NewReplay(cfg.Clock)
		return nil
	}
	return openUsedTokens(in, cfg)
}

// openUsedTokens sees to it that neither a restart nor a crash is a chance to use a token again.
func openUsedTokens(in *Instance, cfg *relay.Config) error {
	table, path := memory.NewReplay(cfg.Clock), in.Folder.Path(replayName)
	saved, err := os.ReadFile(path)
	if err == nil {
		err = table.Load(bytes.NewReader(saved))
	}
	lost := err != nil && !errors.Is(err, fs.ErrNotExist)
	if lost {
		cfg.Log.Warn("the used tokens cannot be read, so all from before this start are refused", "error", err)
	}

	replay, err := memory.OpenReplay(table, lost, in.Folder.Path(leaseName))
	if err != nil {
		return err
	}
	cfg.Replay = replay

	in.OnClose(func() error {
		err := datadir.WriteFrom(path, table.Save)
		if err != nil { // That is no worse than a crash, and must not keep the relay from reopening.
			cfg.Log.Warn("the used tokens are not saved", "error", err)
		}
		return replay.Close(err == nil)
	})
	return datadir.SyncFolder(in.Folder.Path())
}

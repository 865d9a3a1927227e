package daemon

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/datadir"
	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/disk"
	"github.com/skep-relay/skep/storage/memory"
)

const (
	databaseName = "skep.db"
	replayName   = "used-tokens"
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

// openGateStores keeps quotas and used tokens in Redis, if the settings name one.
// Otherwise they are in this process, and the tokens are saved at closing, so that
// a restart is no chance to use one again.
func openGateStores(ctx context.Context, in *Instance, cfg *relay.Config) error {
	if url := config.Redis.Get(in.Config()); url != "" && (!in.Offline() || cfg.Replica != nil) {
		return openRedis(ctx, in, cfg, url)
	}
	replay := memory.NewReplay(cfg.Clock)
	cfg.Limiter, cfg.Replay = memory.NewLimiter(cfg.Clock), replay
	if in.Offline() {
		return nil
	}
	path := in.Folder.Path(replayName)
	saved, err := os.ReadFile(path)
	if err == nil {
		err = replay.Load(bytes.NewReader(saved))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// A crash loses the table too, and a token is good for two minutes at most.
		cfg.Log.Warn("the tokens used before the restart are forgotten", "error", err)
	}
	in.OnClose(func() error {
		var table bytes.Buffer
		if err := replay.Save(&table); err != nil {
			return err
		}
		err := datadir.WriteFile(path, table.Bytes())
		if disk.IsFull(err) { // That is no worse than a crash, and must not keep the relay from reopening.
			cfg.Log.Warn("the used tokens are not saved", "error", err)
			return nil
		}
		return err
	})
	return nil
}

package daemon

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/storage/blob"
	"github.com/skep-relay/skep/storage/memory"
	"github.com/skep-relay/skep/storage/redis"
)

const (
	replayName = "used-tokens"
	leaseName  = "used-tokens.lease"
)

func openDatabase(ctx context.Context, in *Instance, cfg *relay.Config) error {
	if url := in.daemon.database; url != "" {
		return openPostgres(ctx, in, cfg, url)
	}
	in.daemon.setShared(nil)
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
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}

	lost := err != nil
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
	return disk.SyncFolder(in.Folder.Path())
}

// openRedis starts the relay even if Redis is down, as it may be when both start at
// boot: the gates refuse, and readiness fails, until it answers.
func openRedis(ctx context.Context, in *Instance, cfg *relay.Config, url string) error {
	client, err := redis.Open(url, cfg.Clock, cfg.Log)
	if err != nil {
		return err
	}
	in.OnClose(client.Close)

	cfg.Limiter = redis.Limiter{Client: client}
	cfg.Replay = redis.Replay{Client: client}
	cfg.Probes["redis"] = client.Ping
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

// openFiles finds the places of uploads and repositories. A bucket that does not
// answer stops only files, so the relay starts without it.
func openFiles(ctx context.Context, in *Instance, cfg *relay.Config) error {
	cfg.GitDir = cmp.Or(config.GitDir.Get(in.Config()), cfg.GitDir)
	if err := in.finishRestoringGit(ctx, cfg.GitDir); err != nil {
		return err
	}

	bucket, err := config.Bucket(in.Config())
	if err != nil {
		return &SettingsError{err}
	}
	if bucket == nil {
		cfg.FreeDisk = in.Folder.Free
		cfg.Blobs, err = blob.OpenDisk(in.Folder.Path(datadir.FilesFolder))
		return err
	}

	s3, err := blob.OpenS3(*bucket, in.Folder.Path(datadir.FilesFolder))
	if err != nil {
		return err
	}

	cfg.Blobs = s3
	if in.Offline() {
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if err := s3.Ping(ctx); err != nil {
		cfg.Log.Error("the bucket is unavailable, so uploads and downloads fail until it answers",
			"s3", bucket.URL, "error", err)
	}
	return nil
}

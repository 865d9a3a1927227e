package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/reach/server"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/storage/blob"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/redis"
)

const (
	trialTimeout = 5 * time.Second

	// A smaller frame holds no long message, and a larger one is more than may be half-arrived at once.
	leastFrameBytes, mostFrameBytes = 64 << 10, 64 << 20
)

// trial tries values that work only together. A start tries none: the relay must come up while
// Redis or a bucket is still down.
type trial struct {
	values func(*config.Config) []any
	try    func(*Daemon, context.Context, *config.Config) error
}

var trials = []trial{
	{func(c *config.Config) []any { return []any{settings.MaxFrameBytes.Get(c)} }, (*Daemon).tryFrameSize},
	{func(c *config.Config) []any { return []any{config.TLSCert.Get(c), config.TLSKey.Get(c)} }, (*Daemon).tryTLS},
	{func(c *config.Config) []any { return []any{config.GitDir.Get(c)} }, (*Daemon).tryGitDir},
	{func(c *config.Config) []any { return []any{config.Redis.Get(c)} }, (*Daemon).tryRedis},
	{func(c *config.Config) []any { return []any{config.Database.Get(c)} }, (*Daemon).tryDatabase},
	{func(c *config.Config) []any {
		bucket, err := config.Bucket(c)
		return []any{bucket, err}
	}, (*Daemon).tryBucket},
}

// try refuses new values that would not work. It leaves the others alone, so that a server which
// is down keeps no other setting from being saved.
func (d *Daemon) try(ctx context.Context, old, next *config.Config) error {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()

	for _, t := range trials {
		if reflect.DeepEqual(t.values(old), t.values(next)) {
			continue
		}
		if err := t.try(d, ctx, next); err != nil {
			return &SettingsError{err}
		}
	}

	return nil
}

func (*Daemon) tryFrameSize(_ context.Context, cfg *config.Config) error {
	if size := settings.MaxFrameBytes.Get(cfg); size < leastFrameBytes || size > mostFrameBytes {
		const text = "max-frame-bytes must be from %d to %d, so that messages fit"
		return fmt.Errorf(text, leastFrameBytes, mostFrameBytes)
	}

	return nil
}

func (d *Daemon) tryTLS(_ context.Context, cfg *config.Config) error {
	_, err := server.TLSConfig(config.TLSCert.Get(cfg), config.TLSKey.Get(cfg), d.Clock, d.Logger())
	return err
}

func (*Daemon) tryGitDir(_ context.Context, cfg *config.Config) error {
	dir := config.GitDir.Get(cfg)
	if dir == "" {
		return nil
	}

	if err := tryWriting(dir); err != nil {
		return fmt.Errorf("git-dir must be a folder that Skep can write in: %w", err)
	}

	return nil
}

func tryWriting(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}

	probe, err := os.MkdirTemp(dir, ".trial-")
	if err != nil {
		return err
	}

	return os.Remove(probe)
}

func (d *Daemon) tryRedis(ctx context.Context, cfg *config.Config) error {
	url := config.Redis.Get(cfg)
	if url == "" {
		return nil
	}

	return unusable("that Redis", PingRedis(ctx, url, d.Clock))
}

// PingRedis asks a Redis on a connection of its own, so that the relay need not be running.
func PingRedis(ctx context.Context, url string, clock clockwork.Clock) error {
	client, err := redis.Open(url, clock, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer client.Close()

	err = client.Ping(ctx)
	return problem.InWords(cmp.Or(errors.Unwrap(err), err))
}

func (*Daemon) tryDatabase(ctx context.Context, cfg *config.Config) error {
	url := config.Database.Get(cfg)
	if url == "" {
		return nil
	}

	return unusable("that database", postgres.Try(ctx, url))
}

func (*Daemon) tryBucket(ctx context.Context, cfg *config.Config) error {
	bucket, err := config.Bucket(cfg)
	if bucket == nil {
		return err
	}

	// Not the folder of the uploads that are arriving.
	drafts, err := os.MkdirTemp("", "skep-trial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(drafts)

	s3, err := blob.OpenS3(*bucket, drafts)
	if err != nil {
		return err
	}

	return unusable("that bucket", s3.Ping(ctx))
}

func unusable(what string, err error) error {
	if err == nil {
		return nil
	}

	return fmt.Errorf("%s cannot be used, so nothing was saved: %w", what, problem.InWords(err))
}

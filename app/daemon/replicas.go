package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/service/replica"
	"github.com/skep-relay/skep/storage/postgres"
)

// joinReplicas makes the relay one of those on a database. Even the only one that serves
// is a replica, since a command on another data folder may write there too.
func (in *Instance) joinReplicas(ctx context.Context, db *postgres.DB, cfg *relay.Config) error {
	if !in.Offline() {
		lease, err := db.TakeLease(ctx, config.Redis.Get(in.Config()) != "")
		if err != nil {
			return explainOccupied(err)
		}
		in.lease = lease
		in.OnClose(lease.Close)
	}

	// The operator is one to the members, whichever replica they work through: their
	// agents, workflows and repositories all belong to one host key.
	if err := db.Seed(ctx, keychain.Seal(in.Keys.Relay, in.Keys.Host), in.Config().Shareable()); err != nil {
		return fmt.Errorf("storing what the replicas share: %w", err)
	}

	held, err := postgres.ReadKeys(ctx, in.daemon.database)
	if err != nil {
		return err
	}

	if err := in.takeSharedKeys(held); err != nil {
		return err
	}
	in.endHandover(held)

	checkKeys := in.keyGuard(db, held)
	importSettings := func(ctx context.Context, texts map[string]string) error {
		if err := checkKeys(ctx); err != nil {
			return err
		}
		return in.importSettings(ctx, texts)
	}

	cfg.HostKey, cfg.FileLock = in.Keys.Host, db.Lock
	cfg.Replica = &replica.Config{Latest: db.Latest, Import: importSettings}
	return nil
}

func explainOccupied(err error) error {
	if !errors.Is(err, postgres.ErrOccupied) {
		return err
	}
	return &problem.Error{
		Kind:    problem.Other,
		Message: fmt.Sprintf("Skep cannot use the %v, and replicas need Redis to act as one relay.", err),
		Fix:     "Stop the other Skep, or start both with the same --redis.",
	}
}

// addHostAsAdmin makes the host key an admin of the communities that came from a data
// folder with another.
func (in *Instance) addHostAsAdmin(ctx context.Context) (err error) {
	if in.Replica == nil {
		return nil
	}

	for _, c := range in.Directory.All() {
		err = errors.Join(err, in.Pipeline.Operate(ctx, c.ID, func(tx *ingest.Tx) error {
			_, err := tx.Roster().Add(tx.HostKey, member.Admin)
			return err
		}))
	}
	return err
}

func followReplicas(in *Instance) error {
	if in.Replica == nil {
		return nil
	}

	if names := in.Config().Overruled(); len(names) > 0 {
		in.Log.Warn(`the database holds these settings, so their values in the file do not count; `+
			`"skep settings set" changes them`,
			"file", in.Folder.Path(config.FileName), "settings", names)
	}

	cfg := in.Config()
	if config.Redis.Get(cfg) != "" && (config.S3.Get(cfg) == "" || config.GitDir.Get(cfg) == "") {
		in.Log.Warn("other replicas reach this one's files only through s3, " +
			"and its repositories only through a shared git-dir")
	}

	started := make(chan struct{})
	in.Go(func(ctx context.Context) error { return explainOccupied(in.lease.Keep(ctx)) })
	in.Go(func(ctx context.Context) error {
		in.Replica.Run(ctx, func() { close(started) })
		return nil
	})
	<-started
	return nil
}

// importSettings takes the database's settings, whichever replica saved them.
func (in *Instance) importSettings(ctx context.Context, texts map[string]string) error {
	shared, err := config.ReadShared(texts)
	if err != nil {
		return err
	}
	in.daemon.setShared(shared)
	if in.Relay == nil { // it takes them when it opens
		return nil
	}

	if err := in.configureRelay(ctx); err != nil { // Failing would leave no way to change it.
		in.Log.Error("a setting cannot be followed", "error", err)
	}
	return nil
}

func (d *Daemon) setShared(shared config.Shared) {
	d.settingsMu.Lock()
	defer d.settingsMu.Unlock()
	d.shared = shared
	d.config.Store(d.Settings().WithShared(shared))
}

// split tells the changes to the settings file from those to the database.
func (d *Daemon) split(changes map[string]string) (own, shared map[string]string) {
	d.settingsMu.Lock()
	defer d.settingsMu.Unlock()
	own, shared = map[string]string{}, map[string]string{}
	for name, text := range changes {
		if d.shared != nil && config.IsShared(name) {
			shared[name] = strings.TrimSpace(text)
		} else {
			own[name] = text
		}
	}
	return own, shared
}

// saveShared commits changes, which give the settings wanted, for every replica. The
// caller holds d.life.
func (d *Daemon) saveShared(ctx context.Context, wanted *config.Config, changes map[string]string) error {
	in := d.instance
	if in == nil || in.Replica == nil {
		return ErrNotRunning
	}
	return in.Pipeline.Operate(ctx, community.First, func(tx *ingest.Tx) error {
		if _, changed := changes[config.PublicURL.Name]; changed { // Only now are all replicas' hosts known.
			if _, err := in.publicAddress(wanted); err != nil {
				return err
			}
		}

		saved, err := tx.Replicas.Settings()
		if err != nil {
			return err
		}
		maps.Copy(saved, changes)
		maps.DeleteFunc(saved, func(_, text string) bool { return text == "" })
		tx.Change.Settings = true
		return tx.Replicas.SetSettings(saved)
	})
}

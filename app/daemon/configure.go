package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
)

// Configure changes saved settings, as config.Config.With takes them, and puts
// them in force. If the relay cannot run with them, the old ones stay. It also
// works after a failed start, once the data folder is the daemon's.
func (d *Daemon) Configure(ctx context.Context, changes map[string]string) error {
	if err := d.job.checkIdle(); err != nil { // Waiting for the lock would hold up every other call.
		return err
	}
	d.life.Lock()
	defer d.life.Unlock()
	if d.folder == nil {
		return ErrNotRunning
	}

	// Reading the file again keeps what was edited by hand since the start.
	path := d.folder.Path(config.FileName)
	file, err := d.Config.WithFile(path)
	if err != nil {
		return &SettingsError{err}
	}

	own, shared := d.split(changes)
	next, errOwn := file.With(own)
	wanted, errShared := file.With(shared)
	if err := cmp.Or(errOwn, errShared); err != nil {
		return &SettingsError{err}
	}

	if err := d.try(ctx, file, next); err != nil {
		return err
	}

	defer d.auto.changed.raise()

	// A caller that hangs up must not leave the relay half changed.
	ctx = context.WithoutCancel(ctx)
	old := d.Settings()
	change := func() error {
		if err := d.apply(ctx, next); err != nil {
			return err
		}

		if err := next.Save(path); err != nil {
			return err
		}
		if len(shared) == 0 {
			return nil
		}

		if err := d.saveShared(ctx, wanted, shared); err != nil {
			return errors.Join(err, file.Save(path))
		}
		return nil
	}

	err = change()
	if err != nil {
		if err := d.apply(ctx, old); err != nil {
			d.fail(err)
		}
	}
	return err
}

func (d *Daemon) apply(ctx context.Context, next *config.Config) error {
	reopen := d.instance == nil || d.Settings().NeedsReopen(next)
	d.setConfig(next)
	switch {
	case !d.Running():
		return nil
	case reopen:
		if err := d.shut(); err != nil {
			return err
		}
		return d.open(ctx)
	}

	err := d.instance.configureRelay(ctx)
	d.instance.LAN.Refresh()
	return err
}

// configureRelay puts the daemon's settings in force in the open relay.
func (in *Instance) configureRelay(ctx context.Context) error {
	in.configuring.Lock()
	defer in.configuring.Unlock()
	cfg := in.Config()
	in.Configure(ctx, cfg.Values)
	address, err := in.publicAddress(cfg)
	if err != nil {
		return err
	}

	addresses := in.secureAddresses()
	if address.Host != "" {
		addresses = append(addresses, address)
	}
	in.Directory.SetTailnet(in.tailnetOnlyHost())
	in.Directory.SetPublic(addresses...)

	return nil
}

// publicAddress returns the address in public-url, or the zero one.
func (in *Instance) publicAddress(cfg *config.Config) (community.Address, error) {
	url := config.PublicURL.Get(cfg)
	if url == "" {
		return community.Address{}, nil
	}

	address, err := community.ParseAddress(url)
	if err != nil {
		return address, err
	}

	if site, known := in.Directory.Lookup(address.Host); known && site.ID != community.First {
		return address, &SettingsError{fmt.Errorf("public-url %s is the address of another community", url)}
	}
	return address, nil
}

// AutomaticAddress reports whether an address is this computer's own, or follows from a setting.
func (in *Instance) AutomaticAddress(address community.Address) bool {
	site, known := in.Directory.Lookup(address.Host)
	if !known {
		return false
	}

	isPublicURL := site.HTTP() == config.PublicURL.Get(in.Config())

	return site.Local || isPublicURL || slices.Contains(in.secureAddresses(), site.Address)
}

// PolicyPinnedBy names a variable that gives the first community's join policy,
// or returns "" if none does.
func PolicyPinnedBy(cfg *config.Config) string {
	return cmp.Or(config.Terms.PinnedBy(cfg), config.Privacy.PinnedBy(cfg), config.RequireAge.PinnedBy(cfg))
}

// applyStartSettings gives the first community its first channel, and the owner and join
// policy that cfg names.
func (in *Instance) applyStartSettings(ctx context.Context, cfg *config.Config) error {
	return in.Pipeline.Operate(ctx, community.First, func(tx *ingest.Tx) error {
		// Here too, because a headless Skep may never be asked the first run's questions.
		if err := tx.General().Create(); err != nil {
			return err
		}

		if owner := config.Owner.Get(cfg); owner != "" {
			if err := tx.SetOwner(owner); err != nil {
				return err
			}
		}
		if PolicyPinnedBy(cfg) == "" {
			return nil
		}
		return applyPolicy(tx, cfg)
	})
}

// applyPolicy sets the parts of the join policy that variables give. The others stay, so
// that a variable filled from an empty file drops nothing.
func applyPolicy(tx *ingest.Tx, cfg *config.Config) error {
	policy, err := tx.Invites.Policy()
	if err != nil {
		return err
	}

	policy.Terms = cmp.Or(config.Terms.Get(cfg), policy.Terms)
	policy.Privacy = cmp.Or(config.Privacy.Get(cfg), policy.Privacy)
	if config.RequireAge.PinnedBy(cfg) != "" {
		policy.RequireAge = config.RequireAge.Get(cfg)
	}

	_, err = tx.InviteRules().SetPolicy(policy)
	return err
}

// SettingsError is Configure's refusal of a name or value.
type SettingsError struct{ error }

// Unwrap returns the reason.
func (e *SettingsError) Unwrap() error { return e.error }

// CheckSettings returns why Settings may not be the saved ones: a start failed before it
// could read them, and defaults stand in.
func (d *Daemon) CheckSettings() error {
	if d.Running() {
		return nil
	}
	if _, err := d.Config.WithFile(filepath.Join(d.Dir, config.FileName)); err != nil {
		return &SettingsError{err}
	}

	d.settingsMu.Lock()
	defer d.settingsMu.Unlock()
	if d.shared == nil && config.Database.Get(d.Settings()) != "" { // the database holds most of them
		return ErrNotRunning
	}
	return nil
}

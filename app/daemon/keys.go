package daemon

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
)

// RotateRelayKey gives the relay a new key, and returns its public half.
func (d *Daemon) RotateRelayKey(ctx context.Context) (pubkey string, err error) {
	return d.rotate(ctx, "relay key", func(ctx context.Context, next *protocol.Signer) (err error) {
		if d.database != "" {
			return d.shareRelayKey(ctx, next)
		}
		d.keys, err = d.keys.WithRelay(ctx, d.folder, d.Keychain, next)
		return err
	})
}

// RotateHostKey gives the operator a new key, and returns its public half.
func (d *Daemon) RotateHostKey(ctx context.Context) (pubkey string, err error) {
	if err := d.Use((*Instance).checkHostIsNotNamed); err != nil {
		return "", err
	}

	return d.rotate(ctx, "host key", func(ctx context.Context, next *protocol.Signer) (err error) {
		if d.database != "" {
			return d.shareHostKey(ctx, next)
		}
		d.keys, err = d.keys.WithHost(ctx, d.folder, d.Keychain, next)
		return err
	})
}

func (in *Instance) checkHostIsNotNamed() error {
	if config.Owner.Get(in.Config()) != in.HostKey.Public() {
		return nil
	}
	return &problem.Error{
		Kind:    problem.Other,
		Message: `The setting "owner" names the host key, so each start would let the old one back in.`,
		Fix:     "Unset it: the new host key takes over the role.",
	}
}

// rotate has record put a new key in force while the relay is shut. That one write decides
// it; taking over from the old key is a part of each start, so a crash only puts that off.
// After an error record may leave d.keys nil, and the next start reads what was recorded.
func (d *Daemon) rotate(
	ctx context.Context, name string, record func(context.Context, *protocol.Signer) error,
) (string, error) {
	if !d.Running() {
		return "", ErrNotRunning
	}

	next := protocol.NewSigner()
	err := d.job.do(ctx, "a new "+name, func(ctx context.Context) error {
		return d.whileStopped(ctx, func() error {
			if d.keys == nil {
				return ErrNotRunning
			}
			return record(ctx, next)
		})
	})
	if err != nil {
		return "", err
	}

	if p := d.Problem(); p != nil {
		return "", fmt.Errorf("the %s is now %s, but the relay did not start again: %w",
			name, protocol.Npub(next.Public()), p)
	}
	return next.Public(), nil
}

// replaceFormerKeys takes over whatever a former key has left, as it has after a rotation,
// and after going back to a snapshot from before one.
func (in *Instance) replaceFormerKeys(ctx context.Context) error {
	if in.isGivenFormerKey() {
		in.Log.Warn("SKEP_RELAY_KEY or BUZZ_RELAY_PRIVATE_KEY gives a former relay key, which is ignored: "+
			"unset it, or give it the new one",
			"keys", in.Keys.Record.Location(in.Folder.Path()))
	}

	for _, c := range in.Directory.All() {
		for _, former := range in.Keys.Record.Former {
			if err := in.Pipeline.ReplaceRelayKey(ctx, c.ID, former); err != nil {
				return fmt.Errorf("signing the relay's lists with its new key: %w", err)
			}
		}

		for _, former := range in.Keys.Record.FormerHosts {
			if err := in.Pipeline.ReplaceHostKey(ctx, c.ID, former); err != nil {
				return fmt.Errorf("putting the new host key in the place of the old: %w", err)
			}
		}
	}
	return nil
}

// isGivenFormerKey reports whether a variable still gives a relay key from before a rotation.
func (in *Instance) isGivenFormerKey() bool {
	given := givenRelayKey(in.Config())
	return given != nil && given.Public() != in.Keys.Relay.Public()
}

// givenRelayKey returns the relay key that a variable gives, or nil.
func givenRelayKey(cfg *config.Config) *protocol.Signer {
	key, err := protocol.ParseSecret(config.RelayKey.Get(cfg))
	if err != nil { // it is not set, as Config has checked the value
		return nil
	}
	return key
}

// MoveToKeychain moves the keys from their files to the system keychain. If that
// fails they stay where they are.
func (d *Daemon) MoveToKeychain(ctx context.Context) error {
	if err := d.job.checkIdle(); err != nil {
		return err
	}
	d.life.Lock()
	defer d.life.Unlock()
	if d.instance == nil {
		return ErrNotRunning
	}

	opts := keychain.Options{Keychain: d.Keychain, Store: keychain.InKeychain, HasData: true}
	if d.keys.Record.Supplied {
		opts.RelayKey = d.keys.Relay
	}

	moved, err := keychain.Open(ctx, d.folder, opts)
	if err == nil {
		d.keys.Record = moved.Record
	}
	return err
}

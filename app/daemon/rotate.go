package daemon

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
)

// RotateRelayKey gives the relay a new key, and returns its public half. Recording the
// key decides it; signing anew is a part of each start, so a crash only puts that off.
func (d *Daemon) RotateRelayKey(ctx context.Context) (pubkey string, err error) {
	if err := d.Use((*Instance).canRotate); err != nil {
		return "", err
	}
	err = d.chore.do(ctx, "a new relay key", func(ctx context.Context) error {
		return d.whileShut(ctx, func() error {
			if d.keys == nil {
				return ErrNotRunning
			}
			keys, err := d.keys.Rotate(ctx, d.folder, d.Keychain)
			d.keys = keys // After an error the next start reads which key is recorded.
			if err == nil {
				pubkey = keys.Relay.Public()
			}
			return err
		})
	})
	if p := d.Problem(); err == nil && p != nil {
		err = fmt.Errorf("the relay's key is now %s, but the relay did not start again: %w", protocol.Npub(pubkey), p)
	}
	return pubkey, err
}

func (in *Instance) canRotate() error {
	if in.DatabaseFile == "" || config.Database.Get(in.Config()) != "" {
		return &problem.Error{
			Kind:    problem.Other,
			Message: "Skep cannot rotate the key of a relay on PostgreSQL, because other replicas may be signing with it.",
		}
	}
	if variable := config.RelayKey.PinnedBy(in.Config()); variable != "" && !in.Offline() {
		return &problem.Error{
			Kind:    problem.Other,
			Message: fmt.Sprintf("%s gives the relay's key, so the next start would fail with any other.", variable),
			Fix:     `Stop Skep, run "skep relay-key rotate" with the variable set, and start Skep without it.`,
		}
	}
	return nil
}

// succeedFormerKeys signs anew whatever a former relay key has left, as it has after a
// rotation, and after going back to a snapshot from before one.
func (in *Instance) succeedFormerKeys(ctx context.Context) error {
	for _, former := range in.Keys.Record.Former {
		for _, c := range in.Directory.All() {
			if err := in.Pipeline.Succeed(ctx, c.ID, former); err != nil {
				return fmt.Errorf("signing the relay's lists with its new key: %w", err)
			}
		}
	}
	return nil
}

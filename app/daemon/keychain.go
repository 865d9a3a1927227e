package daemon

import (
	"context"

	"github.com/skep-relay/skep/app/host/keychain"
)

// MoveToKeychain moves the keys from their files to the system keychain. If that
// fails they stay where they are.
func (d *Daemon) MoveToKeychain(ctx context.Context) error {
	if err := d.chore.idle(); err != nil {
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

package daemon

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
)

// keepOwn is for a backup of the relay that is in the data folder, whose settings, secure
// addresses and rotated keys do not go back. It puts the first two in scratch, and returns the keys
// to install. For any other backup those are its own.
func (d *Daemon) keepOwn(
	ctx context.Context, scratch string, backedUp *keychain.Keys,
) (keys *keychain.Keys, own bool, err error) {
	present, _ := keychain.ReadRecord(d.Dir) // Without one, no key matches.
	relay := backedUp.Relay.Public()
	rotated := slices.Contains(present.Former, relay)
	if !rotated && present.RelayPubkey != relay {
		return backedUp, false, nil
	}

	if err := d.keepSettings(scratch); err != nil {
		return nil, false, err
	}
	if err := d.keepFile(scratch, datadir.AddressesFile); err != nil {
		return nil, false, err
	}
	if !rotated && !slices.Contains(present.FormerHosts, backedUp.Host.Public()) {
		return backedUp, true, nil
	}

	keys, err = d.presentKeys(ctx)
	return keys, true, err
}

// keepSettings leaves the backup's settings only where the present ones are lost or damaged.
func (d *Daemon) keepSettings(scratch string) error {
	path := filepath.Join(d.Dir, config.FileName)
	_, damage := d.Config.WithFile(path)
	if damage != nil {
		return nil //nolint:nilerr // A restore is the cure for that.
	}

	return d.keepFile(scratch, config.FileName)
}

// keepFile puts a file of the data folder, if it is there, in the place of the backup's.
func (d *Daemon) keepFile(scratch, name string) error {
	if !datadir.Has(d.Dir, name) {
		return nil
	}

	content, err := os.ReadFile(filepath.Join(d.Dir, name))
	if err != nil {
		return err
	}

	return datadir.WriteFile(filepath.Join(scratch, name), content)
}

func (d *Daemon) presentKeys(ctx context.Context) (*keychain.Keys, error) {
	opts, err := d.keyOptions(d.Settings())
	if err != nil {
		return nil, err
	}
	opts.Store = "" // They stay where they are.

	folder, err := d.heldFolder()
	if err != nil {
		return nil, err
	}

	keys, err := keychain.Open(ctx, folder, opts)
	if err != nil {
		return nil, &problem.Error{
			Kind: problem.Keychain,
			Message: fmt.Sprintf("A key in the backup was rotated since, and the present keys cannot be read. %s",
				problem.From(err).Message),
			Fix: "Make them readable. If they are lost, " +
				"restore into another folder with --data, and rotate both keys there.",
		}
	}
	return keys, nil
}

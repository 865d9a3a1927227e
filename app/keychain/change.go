package keychain

import (
	"context"
	"os"
	"slices"

	"github.com/skep-relay/skep/app/datadir"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rotate gives the folder a new relay key, which is stored even if a variable gave the
// old one. After an error or a crash the folder has one key or the other, whole.
func (k *Keys) Rotate(ctx context.Context, dir *datadir.Dir, keychain Vault) (*Keys, error) {
	next := &Keys{Relay: protocol.NewSigner(), Host: k.Host, Record: k.Record}
	next.Record.RelayPubkey, next.Record.Supplied = next.Relay.Public(), false
	next.Record.Former = append(slices.Clip(k.Record.Former), k.Relay.Public())
	if err := (folder{dir, Options{Keychain: keychain}}).save(ctx, next); err != nil {
		return nil, unsaved(next.Record.Store, err)
	}
	// Nothing reads the old file again. A keychain's entry stays, as a copy of the folder may share it.
	_ = os.Remove(files{dir}.path(k.Record.relayName()))
	return next, nil
}

// NoteDatabase records that the folder has a database.
func (k *Keys) NoteDatabase(dir *datadir.Dir) error {
	if k.Record.HasDatabase {
		return nil
	}
	k.Record.HasDatabase = true
	return k.Record.write(dir)
}

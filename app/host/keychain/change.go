package keychain

import (
	"context"
	"os"
	"slices"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/protocol"
)

// WithRelay gives the folder another relay key, which is stored even if a variable gave
// the old one. After an error or a crash the folder has one key or the other, whole.
func (k *Keys) WithRelay(ctx context.Context, dir *datadir.Dir, keychain Vault, relay *protocol.Signer) (*Keys, error) {
	next := &Keys{Relay: relay, Host: k.Host, Record: k.Record.withRelay(relay.Public())}
	next.Record.Supplied = false
	return folder{dir, Options{Keychain: keychain}}.replace(ctx, k.Record.relayName(), next)
}

// WithHost is WithRelay for the host key.
func (k *Keys) WithHost(ctx context.Context, dir *datadir.Dir, keychain Vault, host *protocol.Signer) (*Keys, error) {
	next := &Keys{Relay: k.Relay, Host: host, Record: k.Record}
	next.Record.HostPubkey = host.Public()
	next.Record.FormerHosts = append(slices.Clip(k.Record.FormerHosts), k.Host.Public())
	return folder{dir, Options{Keychain: keychain}}.replace(ctx, k.Record.hostName(), next)
}

func (f folder) replace(ctx context.Context, oldName string, next *Keys) (*Keys, error) {
	if err := f.save(ctx, next); err != nil {
		return nil, unsaved(next.Record.Store, err)
	}

	// Nothing reads the old file again. A keychain's entry stays, as a copy of the folder may share it.
	_ = os.Remove(files{f.dir}.path(oldName))
	return next, nil
}

// Supply records that a variable now gives the folder's relay key, if the one that the
// folder knows is among those that were rotated elsewhere.
func Supply(dir *datadir.Dir, pubkey string, rotated []string) error {
	record, err := ReadRecord(dir.Path())
	if err != nil {
		return datadir.UnlessGone(err)
	}
	if !slices.Contains(rotated, record.RelayPubkey) {
		return nil
	}

	record = record.withRelay(pubkey)
	record.Supplied = true
	return record.write(dir)
}

// NoteDatabase records that the folder has a database.
func (k *Keys) NoteDatabase(dir *datadir.Dir) error {
	if k.Record.HasDatabase {
		return nil
	}
	k.Record.HasDatabase = true
	return k.Record.write(dir)
}

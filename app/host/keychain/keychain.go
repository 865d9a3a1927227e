// Package keychain keeps a data folder's two secret keys, in the system's
// keychain where there is one. It makes keys only for a new folder: one that is
// locked away, missing or different stops the start.
package keychain

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/protocol"
)

// Files are patterns for the files that this package keeps in a data folder.
var Files = []string{recordName, "relay.key", "relay-????????.key", "host.key", "host-????????.key"}

// Keys are a data folder's keys, and the record of them.
type Keys struct {
	// Relay signs the relay's own events.
	Relay *protocol.Signer
	// Host signs what the operator does.
	Host   *protocol.Signer
	Record Record
}

// Options say where Open may find and put keys.
type Options struct {
	// Keychain is the system's keychain.
	Keychain Vault
	// Store is where the keys should be; they are moved if they are elsewhere.
	// If it is empty they stay, and new ones go to the keychain if there is one.
	Store Store
	// RelayKey, if not nil, is the relay key as a variable supplied it.
	RelayKey *protocol.Signer
	// HasData says that the folder has been used, so its keys cannot be new.
	HasData bool
}

// Open returns the folder's keys, making them on its first run. What the
// operator can fix is a *problem.Error.
func Open(ctx context.Context, dir *datadir.Dir, opts Options) (*Keys, error) {
	f := folder{dir, opts}
	record, err := ReadRecord(dir.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return f.create(ctx)
	}
	if err != nil {
		return nil, err
	}

	f.ignoreFormerKey(record)
	keys, err := f.load(ctx, record)
	if err != nil {
		return nil, err
	}
	if opts.Store == "" || opts.Store == record.Store {
		return keys, nil
	}
	return keys, f.move(ctx, keys)
}

type folder struct {
	dir *datadir.Dir
	Options
}

// ignoreFormerKey lets a start go on while a variable still gives a key that was rotated.
func (o *Options) ignoreFormerKey(r Record) {
	if o.RelayKey != nil && slices.Contains(r.Former, o.RelayKey.Public()) {
		o.RelayKey = nil
	}
}

func (f folder) vault(r Record) Vault {
	if r.Store == InFiles {
		return files{f.dir}
	}
	return entries{f.Keychain, r.Entry}
}

func (f folder) create(ctx context.Context) (*Keys, error) {
	if f.HasData && f.RelayKey == nil {
		return nil, keyProblem(
			fmt.Sprintf("%s holds a relay's data, but %s, which says where its keys are, is gone.",
				f.dir.Path(), recordName),
			"Put that file back from a backup, or give the relay's secret key in SKEP_RELAY_KEY.")
	}
	keys := &Keys{Relay: cmp.Or(f.RelayKey, protocol.NewSigner()), Host: protocol.NewSigner()}
	return keys, f.install(ctx, keys)
}

// Install puts keys that come from elsewhere in a folder that has none, where Open
// would put new ones. It fills in what their Record lacks.
func Install(ctx context.Context, dir *datadir.Dir, keys *Keys, opts Options) error {
	opts.ignoreFormerKey(keys.Record)
	if opts.RelayKey != nil && opts.RelayKey.Public() != keys.Relay.Public() {
		return keyProblem(
			fmt.Sprintf("SKEP_RELAY_KEY or BUZZ_RELAY_PRIVATE_KEY gives the key %s, but this relay is %s.",
				protocol.Npub(opts.RelayKey.Public()), protocol.Npub(keys.Relay.Public())),
			"Unset or correct the variable.")
	}
	return folder{dir, opts}.install(ctx, keys)
}

func (f folder) install(ctx context.Context, keys *Keys) error {
	r := &keys.Record
	r.RelayPubkey, r.HostPubkey = keys.Relay.Public(), keys.Host.Public()
	r.Store, r.Entry, r.Supplied = cmp.Or(f.Store, InKeychain), rand.Text(), f.RelayKey != nil
	err := f.save(ctx, keys)
	if errors.Is(err, ErrNoKeychain) && f.Store == "" {
		keys.Record.Store = InFiles
		err = f.save(ctx, keys)
	}
	return unsaved(keys.Record.Store, err)
}

// save writes the record last, so that it never points at keys that a crash lost.
func (f folder) save(ctx context.Context, keys *Keys) error {
	vault := f.vault(keys.Record)
	if !keys.Record.Supplied {
		if err := vault.Set(ctx, keys.Record.relayName(), keys.Relay.Secret()); err != nil {
			return err
		}
	}

	if err := vault.Set(ctx, keys.Record.hostName(), keys.Host.Secret()); err != nil {
		return err
	}
	return keys.Record.write(f.dir)
}

func unsaved(store Store, err error) error {
	if err == nil {
		return nil
	}
	if store == InFiles {
		return err
	}
	return keyProblem(
		fmt.Sprintf("Skep cannot put its keys in the system keychain, which may be locked: %v.", err),
		"Unlock the keychain and try again, or start with --key-store file to keep the keys in the data folder.")
}

// move leaves keychain entries in place, as a copy of the folder may share them.
func (f folder) move(ctx context.Context, keys *Keys) error {
	keys.Record.Store = f.Store
	if err := f.save(ctx, keys); err != nil {
		return unsaved(f.Store, err)
	}
	if f.Store == InFiles {
		return nil
	}

	old := files{f.dir}
	return errors.Join(os.RemoveAll(old.path(keys.Record.relayName())), os.RemoveAll(old.path(keys.Record.hostName())))
}

func (f folder) load(ctx context.Context, record Record) (keys *Keys, err error) {
	keys = &Keys{Relay: f.RelayKey, Record: record}
	switch {
	case keys.Relay != nil && keys.Relay.Public() != record.RelayPubkey:
		return nil, keyProblem(
			fmt.Sprintf("SKEP_RELAY_KEY or BUZZ_RELAY_PRIVATE_KEY gives the key %s, but the relay in %s is %s.",
				protocol.Npub(keys.Relay.Public()), f.dir.Path(), protocol.Npub(record.RelayPubkey)),
			"Unset or correct the variable, or give that key a data folder of its own with --data.")
	case keys.Relay == nil && record.Supplied:
		return nil, keyProblem(
			fmt.Sprintf("The key of the relay in %s comes from a variable, which is not set.", f.dir.Path()),
			"Set SKEP_RELAY_KEY or BUZZ_RELAY_PRIVATE_KEY, or pass the --env-file that holds it.")
	case keys.Relay == nil:
		if keys.Relay, err = f.loadKey(ctx, record, record.relayName(), record.RelayPubkey); err != nil {
			return nil, err
		}
	}

	if keys.Host, err = f.loadKey(ctx, record, record.hostName(), record.HostPubkey); err != nil {
		return nil, err
	}
	return keys, nil
}

func (f folder) loadKey(ctx context.Context, record Record, name, pubkey string) (*protocol.Signer, error) {
	where := "the system keychain"
	restore := `On the computer and account that made this folder, run "skep serve --key-store file" once, ` +
		"and copy the folder again. For a new relay, pick another folder with --data."
	retry := "Unlock the keychain, or start Skep from your desktop session, and try again."
	if record.Store == InFiles {
		where = files{f.dir}.path(name)
		restore = "Put that file back from a backup. For a new relay, pick another folder with --data."
		retry = "Let your user read that file, and try again."
	}

	secret, err := f.vault(record).Get(ctx, name)
	if errors.Is(err, ErrNotFound) {
		return nil, keyProblem(fmt.Sprintf("The %s key is missing from %s.", name, where), restore)
	}
	if err != nil {
		return nil, keyProblem(fmt.Sprintf("Skep cannot read its %s key from %s: %v.", name, where, err), retry)
	}

	wrong := fmt.Sprintf("The %s key in %s is not this folder's, which is %s.", name, where, protocol.Npub(pubkey))
	signer, err := protocol.ParseSecret(secret)
	if err != nil {
		return nil, keyProblem(wrong, restore)
	}
	if signer.Public() != pubkey {
		return nil, keyProblem(wrong, restore)
	}
	return signer, nil
}

func keyProblem(message, fix string) error {
	return &problem.Error{Kind: problem.Keychain, Message: message, Fix: fix}
}

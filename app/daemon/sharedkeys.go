package daemon

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/storage/postgres"
)

// On PostgreSQL the database decides which keys are in force, and each replica follows it.

// handoverTime is how long the database keeps a new relay key, sealed with the old one, for
// the other replicas. After it, the old key opens nothing in a copy of the database.
const handoverTime = 10 * time.Minute

var errKeysRotated = errors.New("a key was rotated, and this replica is starting again with the new one")

// shareRelayKey puts a new relay key in force for all replicas, and then in this folder.
func (d *Daemon) shareRelayKey(ctx context.Context, next *protocol.Signer) error {
	err := postgres.ChangeKeys(ctx, d.database, func(held *postgres.Keys) error {
		host, err := keychain.Unseal(d.keys.Relay, held.SealedHost)
		if err != nil {
			return err
		}

		held.FormerRelay = append(held.FormerRelay, held.Relay)
		held.Handovers = append(held.Handovers, keychain.Seal(d.keys.Relay, next))
		held.Relay, held.SealedHost = next.Public(), keychain.Seal(next, host)
		return nil
	})
	if err != nil {
		return err
	}

	d.keys, err = d.keys.WithRelay(ctx, d.folder, d.Keychain, next)
	return err
}

// shareHostKey puts a new host key in force for all replicas. It retires this folder's own
// too, which has rights if the data came from here and another replica served it first.
func (d *Daemon) shareHostKey(ctx context.Context, next *protocol.Signer) error {
	return postgres.ChangeKeys(ctx, d.database, func(held *postgres.Keys) error {
		host, err := keychain.Unseal(d.keys.Relay, held.SealedHost)
		if err != nil {
			return err
		}

		held.FormerHost = union(held.FormerHost, []string{host.Public(), d.keys.Host.Public()})
		held.SealedHost = keychain.Seal(d.keys.Relay, next)
		return nil
	})
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// handedOver returns the latest relay key that a key leads to, which may be that key.
func handedOver(key *protocol.Signer, held postgres.Keys) *protocol.Signer {
	for _, sealed := range held.Handovers {
		if next, err := keychain.Unseal(key, sealed); err == nil {
			key = next
		}
	}
	return key
}

// takeRelayKey stores in the folder a relay key that another replica has handed over.
func (d *Daemon) takeRelayKey(ctx context.Context) error {
	held, err := postgres.ReadKeys(ctx, d.database)
	if err != nil {
		return err
	}

	switch latest := handedOver(d.keys.Relay, held); {
	case latest.Public() != held.Relay && slices.Contains(held.FormerRelay, latest.Public()):
		return errKeyMissing(d.database, held)
	case latest != d.keys.Relay:
		d.keys, err = d.keys.WithRelay(ctx, d.folder, d.Keychain, latest)
	}
	return err
}

// takeSharedKeys gives the instance the database's host key and former keys. The data
// folder keeps its own.
func (in *Instance) takeSharedKeys(held postgres.Keys) (err error) {
	keys := *in.Keys
	keys.Record.Former = union(keys.Record.Former, held.FormerRelay)
	keys.Record.FormerHosts = union(keys.Record.FormerHosts, held.FormerHost)
	keys.Host, err = keychain.Unseal(keys.Relay, held.SealedHost)
	in.Keys = &keys
	return err
}

// keyGuard returns a check that fails from the next rotation on, and then has the relay
// start again. A replica makes it before it trusts what it holds in memory.
func (in *Instance) keyGuard(db *postgres.DB, held postgres.Keys) func(context.Context) error {
	reopen := sync.OnceFunc(func() { go in.daemon.reopen(in) })

	return func(ctx context.Context) error {
		sealed, err := db.SealedHost(ctx)
		if err != nil {
			return err
		}
		if !bytes.Equal(sealed, held.SealedHost) {
			reopen()
			return errKeysRotated
		}
		return nil
	}
}

// reopen puts a new instance in the place of one, unless that has been done or it has closed.
func (d *Daemon) reopen(in *Instance) {
	d.life.Lock()
	defer d.life.Unlock()
	if d.instance != in || d.Offline {
		return
	}

	if err := d.start(context.Background(), nil); err != nil {
		d.fail(err)
	}
}

// endHandover takes the sealed relay keys out of the database in time. A replica that is
// still given the old key leaves them: its folder may not outlive its container.
func (in *Instance) endHandover(held postgres.Keys) {
	if len(held.Handovers) == 0 || in.Offline() || in.isGivenFormerKey() {
		return
	}

	url, log, ticker := in.daemon.database, in.daemon.Logger(), in.daemon.Clock.NewTicker(handoverTime)
	in.Go(func(ctx context.Context) error {
		defer ticker.Stop()

		for {
			select {
			case <-ctx.Done():
				return nil
			case <-ticker.Chan():
			}

			err := postgres.ChangeKeys(ctx, url, func(now *postgres.Keys) error {
				if now.Relay == held.Relay {
					now.Handovers = nil
				}
				return nil
			})
			if err == nil {
				return nil
			}
			log.Warn("the database still holds the relay key, sealed with the former one", "error", err)
		}
	})
}

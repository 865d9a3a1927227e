package query

import (
	"context"
	"slices"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// guestRoster emits a guest's part of the roster, if a filter asks for the roster by its kind.
// History withholds the whole one.
func (r Reader) guestRoster(ctx context.Context, filters []protocol.Filter, emit Emit) error {
	asking := slices.DeleteFunc(slices.Clone(filters), func(f protocol.Filter) bool {
		return names(f, protocol.KindRoster) == 0 || f.Search != nil || f.LimitOr(1, 1) == 0
	})
	if len(asking) == 0 {
		return nil
	}

	var draft *protocol.Draft
	err := r.read(ctx, func(tx store.Tx) (err error) {
		draft, err = channel.GuestRoster(tx.Channels, tx.Members, r.pass.Key)
		return err
	})
	if err != nil {
		return err
	}
	if draft == nil {
		return nil
	}

	roster := protocol.Record{Event: r.env.RelayKey.Sign(*draft, r.env.Clock.Now())}
	if !slices.ContainsFunc(asking, func(f protocol.Filter) bool { return f.Matches(roster) }) {
		return nil
	}
	return emit(roster.Raw)
}

// knownAuthors returns the filters' authors, for a guest only its peers among them.
func (r Reader) knownAuthors(ctx context.Context, filters []protocol.Filter) (keys []string, _ error) {
	for _, f := range filters {
		keys = append(keys, f.Authors...)
	}
	if !r.pass.IsGuest() {
		return keys, nil
	}

	err := r.read(ctx, func(tx store.Tx) (err error) {
		keys, err = channel.KeepPeers(tx.Channels, r.pass.Guests, keys)
		return err
	})
	return keys, err
}

package query

import (
	"context"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// These gates refuse filters that ask for other people's private events. Secrecy does
// not rest on them, since each event is also withheld by its audience; they are here
// because Buzz's clients expect the refusal in place of an empty answer.
var (
	pGated = []int{
		protocol.KindGiftWrap, protocol.KindObserverFrame, protocol.KindJoinedNotice, protocol.KindLeftNotice,
		protocol.KindHiddenDMs, protocol.KindTurnMetric,
	}
	pGatedEvenByID = []int{protocol.KindHiddenDMs, protocol.KindTurnMetric}
	authorOnly     = []int{protocol.KindReminder, protocol.KindPushLease, protocol.KindPrivateAgent}

	errPGatedREQ  = protocol.Restricted("p-gated events require #p matching your pubkey")
	errPGated     = protocol.Restricted("p-gated kinds require #p tag matching your pubkey")
	errEngram     = protocol.Restricted("agent-engram reads require authors=[self] or #p=[self]")
	errAuthorOnly = protocol.Restricted("author-only kinds require authors=[self]")
)

const mixedSearch = "mixed search and non-search filters not supported"

// CheckSubscription refuses a REQ that the reader may not make, and reports whether
// it goes live: a search does not.
func (r Reader) CheckSubscription(ctx context.Context, filters []protocol.Filter) (live bool, err error) {
	if id := protocol.SoleChannel(filters); id == "" {
		err = r.checkGates(filters, errPGatedREQ)
	} else if err = r.checkScope(); err == nil {
		err = r.env.DB.Read(ctx, r.community, func(tx store.Tx) error {
			_, err := channel.Access(tx.Channels, id, r.pass.Key)
			return err
		})
	}
	if err != nil {
		return false, err
	}

	searches := countSearches(filters)
	if searches > 0 && searches < len(filters) {
		return false, protocol.Refuse(http.StatusBadRequest, "error: "+mixedSearch)
	}
	return searches == 0, nil
}

func countSearches(filters []protocol.Filter) (n int) {
	for _, f := range filters {
		if f.Search != nil {
			n++
		}
	}
	return n
}

func (r Reader) checkScope() error {
	if r.pass.Scopes.Has(auth.MessagesRead) {
		return nil
	}
	return auth.MissingScope(r.pass.Key, auth.MessagesRead).ShownAs(hub.ErrNoScope)
}

func (r Reader) checkGates(filters []protocol.Filter, notAddressed error) error {
	if err := r.checkScope(); err != nil {
		return err
	}

	self := []string{r.pass.Key}
	for _, f := range filters {
		mine := slices.Equal(f.Authors, self)
		toMe := slices.Equal(f.Tags["p"], self)
		byID := len(f.IDs) > 0
		switch {
		case isEmpty(f): // Buzz's tests demand this; any other filter needs no kinds.
			return notAddressed
		case names(f, pGated...) > 0 && !toMe && (!byID || names(f, pGatedEvenByID...) > 0):
			return notAddressed
		case names(f, protocol.KindEngram) > 0 && !mine && !toMe && !byID:
			return errEngram
		case len(f.Kinds) > 0 && names(f, authorOnly...) == len(f.Kinds) && !mine:
			return errAuthorOnly
		}
	}

	return nil
}

func isEmpty(f protocol.Filter) bool {
	return f.IDs == nil && f.Authors == nil && f.Kinds == nil && len(f.Tags) == 0 &&
		f.Since == 0 && f.Until == nil && f.Limit == nil && f.Search == nil
}

// names returns how many of the kinds a filter names.
func names(f protocol.Filter, kinds ...int) (n int) {
	for _, kind := range kinds {
		if slices.Contains(f.Kinds, kind) {
			n++
		}
	}
	return n
}

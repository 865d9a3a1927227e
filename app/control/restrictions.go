package control

import (
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/moderation"
)

var restrictionRoutes = []Route{
	reads(api.ListBans, bans.list),
	writes(api.AddBan, bans.impose),
	writes(api.RemoveBan, bans.lift),
	reads(api.ListTimeouts, timeouts.list),
	writes(api.AddTimeout, timeouts.impose),
	writes(api.RemoveTimeout, timeouts.lift),
}

// restrictions has the handlers of bans, or of timeouts.
type restrictions struct{ sanction moderation.Sanction }

var (
	bans     = restrictions{moderation.Ban}
	timeouts = restrictions{moderation.Timeout}
)

func (r restrictions) list(c *call, tx store.Tx, _ api.None) ([]api.Restriction, error) {
	standings, err := moderation.Restricted(tx.Members, c.now, r.sanction)
	if err != nil {
		return nil, err
	}

	return collect(standings, func(s member.Standing) (api.Restriction, error) {
		return describeRestriction(tx, s.Key, *r.sanction.Of(&s))
	})
}

func (r restrictions) impose(c *call, tx *ingest.Tx, in api.NewRestriction) (api.Restriction, error) {
	key, err := findKey(c, tx.Tx, in.Key)
	if err != nil {
		return api.Restriction{}, err
	}

	terms, err := penaltyTerms(in.Penalty, tx.Now)
	if err != nil {
		return api.Restriction{}, err
	}
	if err := tx.ModerationRules().Impose(r.sanction, key, terms); err != nil {
		return api.Restriction{}, err
	}

	return describeRestriction(tx.Tx, key, terms)
}

func (r restrictions) lift(_ *call, tx *ingest.Tx, in api.ByKey) (api.None, error) {
	return nil, tx.ModerationRules().Lift(r.sanction, in.Key)
}

func extend(tx *ingest.Tx, sanction moderation.Sanction, key string, p api.Penalty) error {
	terms, err := penaltyTerms(p, tx.Now)
	if err != nil {
		return err
	}

	return tx.ModerationRules().Extend(sanction, key, terms)
}

func penaltyTerms(p api.Penalty, now time.Time) (member.Restriction, error) {
	const century = 100 * 365 * 24 * 60 * 60

	terms := member.Restriction{Until: auth.Forever, Reason: strings.TrimSpace(p.Reason)}
	if p.Seconds == nil {
		return terms, nil
	}
	if *p.Seconds < 1 || *p.Seconds > century {
		return terms, refuse(http.StatusBadRequest, "the duration must be from 1 second to 100 years")
	}

	terms.Until = now.Unix() + *p.Seconds
	return terms, nil
}

func describeRestriction(tx store.Tx, key string, terms member.Restriction) (api.Restriction, error) {
	who, err := person(tx, key)

	out := api.Restriction{Person: who, Reason: terms.Reason}
	if terms.Until != auth.Forever {
		out.Until = &terms.Until
	}

	return out, err
}

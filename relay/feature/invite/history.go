package invite

import (
	"time"

	"github.com/skep-relay/skep/relay/feature/member"
)

// redeemHistory answers the claim of an invite that comes with an imported account. A member may
// claim one too, but only one: whoever tries a colleague's link must not walk off with their DMs.
func (r Rules) redeemHistory(invite *Invite, self member.Standing) (Outcome, error) {
	claimable, err := r.Imported.Claimable(invite.History)
	if err != nil {
		return "", err
	}
	taken, err := r.Imported.HasClaimed(self.Key)
	if err != nil {
		return "", err
	}
	if !claimable || taken {
		return "", errRevoked.About(invite.ID)
	}

	outcome := AlreadyMember
	if self.Role == member.None {
		outcome = Joined
		if err := r.welcome(invite); err != nil {
			return "", err
		}
	}

	if err := r.noteJoined(invite); err != nil {
		return "", err
	}
	if err := r.spend(invite); err != nil {
		return "", err
	}
	return outcome, r.Imported.Claim(invite.History)
}

// OpenHistories returns the open invites that come with an imported account, by its key.
func OpenHistories(store Store, now time.Time) (map[string]Invite, error) {
	all, err := store.All()
	if err != nil {
		return nil, err
	}

	open := map[string]Invite{}
	for _, invite := range all {
		if invite.History != "" && invite.State(now) == Open {
			open[invite.History] = invite
		}
	}
	return open, nil
}

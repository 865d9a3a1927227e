package control

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/consequences"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// consequenceRoutes say what a call would bring about.
var consequenceRoutes = []Route{
	rehearses(api.AddMember, addMember),
	rehearses(api.SetRole, setRole),
	rehearses(api.SetScopes, setScopes),
	rehearses(api.SetPaused, setPaused),
	rehearses(api.RemoveMember, removeMember),
	rehearses(api.RemoveAgent, removeAgent),
	rehearses(api.RekeyAgent, tryRekey),
	rehearses(api.PauseAgents, pauseAgents),
	rehearses(api.Disallow, disallow),
	rehearses(api.AddBan, bans.impose),
	rehearses(api.AddTimeout, timeouts.impose),
	rehearses(api.CreateRejoinLink, useRejoinLink),
	rehearses(api.AdmitRejoin, admitRejoin),
	rehearses(api.SetArchived, setArchived),
	uses(api.AddToChannel.Rehearsal(), previewOf, foreseeChannelRole),
	rehearses(api.RemoveFromChannel, removeFromChannel),
	rehearses(api.EditWorkflow, editWorkflow),
	uses(api.EraseMember.Rehearsal(), previewOf, foreseeErasure),
	uses(api.DeleteMessage.Rehearsal(), previewOf, foreseeDeletion),
	uses(api.SetRetention.Rehearsal(), previewOf, foreseeRetention),
	answers(api.AddHost.Rehearsal(), foreseeAddHost),
	uses(api.RemoveHost.Rehearsal(), previewOf, foreseeRemoveHost),
	always(api.ChooseReach.Rehearsal(), request.foreseeReach),
	always(api.ChangeSettings.Rehearsal(), request.foreseeSettings),
	always(api.RestoreSnapshot.Rehearsal(), request.foreseeSnapshot),
}

// HasConsequences reports whether an endpoint can be asked what a call would bring about.
func HasConsequences(d api.Declaration) bool {
	return slices.ContainsFunc(consequenceRoutes, func(route Route) bool {
		return route.Method == d.Method && route.Path == api.ConsequencesPrefix+d.Path
	})
}

func previewOf(c *call, relay *daemon.Instance) consequences.Preview {
	return consequences.New(c.ctx, relay, c.community)
}

// rehearses binds an endpoint's rehearsal to the handler that makes its change.
func rehearses[In, Out any](e api.Endpoint[In, Out], handle func(*call, *ingest.Tx, In) (Out, error)) Route {
	return uses(e.Rehearsal(), previewOf, func(c *call, p consequences.Preview, in In) ([]string, error) {
		return p.Of(func(tx *ingest.Tx) error {
			_, err := handle(c, tx, in)
			return err
		})
	})
}

// useRejoinLink goes on to what happens when the link is opened.
func useRejoinLink(c *call, tx *ingest.Tx, in api.ByKey) (invite.TicketLink, error) {
	link, err := createRejoinLink(c, tx, in)
	if err != nil {
		return link, err
	}

	return link, tx.Roster().Depart(member.Departure{From: in.Key, To: protocol.NewSigner().Public()})
}

func foreseeAddHost(c *call, in api.NewHost) ([]string, error) {
	address, err := c.directory.FreeAddress(in.URL, c.community.ID)
	if err != nil {
		return nil, err
	}
	if in.Preferred {
		return []string{}, nil
	}

	return append([]string{}, consequences.OfNewAddress(c.directory, c.community.ID, address)...), nil
}

const notAGuest = "In a channel, the role guest only makes git read-only: they will still read every open channel. " +
	`To keep them to their own, make them a guest of the community, under People or by "skep member role".`

// foreseeChannelRole also tells a channel's role guest from the community's.
func foreseeChannelRole(c *call, p consequences.Preview, in api.ChannelRole) ([]string, error) {
	var guests []string
	said, err := p.Of(func(tx *ingest.Tx) (err error) {
		if guests, err = tx.Channels.GuestsOver(in.Key); err != nil {
			return err
		}

		_, err = addToChannel(c, tx, in)
		return err
	})
	if err != nil {
		return nil, err
	}

	if len(guests) == 0 && strings.EqualFold(strings.TrimSpace(in.Role), string(channel.Guest)) {
		said = append(said, notAGuest)
	}
	return said, nil
}

func (r request) foreseeReach(in api.ReachChoice) ([]string, error) {
	changes, err := r.planReach(in)
	if err != nil {
		return nil, err
	}

	return consequences.OfSettings(r.ctx, r.daemon, changes)
}

func (r request) foreseeSettings(in map[string]any) ([]string, error) {
	return consequences.OfSettings(r.ctx, r.daemon, settingTexts(in))
}

func foreseeErasure(_ *call, p consequences.Preview, in api.ByKey) ([]string, error) {
	return p.OfErasure(in.Key)
}

func foreseeDeletion(_ *call, p consequences.Preview, in api.ByMessage) ([]string, error) {
	return p.OfDeletion(func(tx *ingest.Tx) (*history.Entry, error) { return eraseEvent(tx, in) })
}

func foreseeRetention(_ *call, p consequences.Preview, in api.RetentionChange) ([]string, error) {
	return p.OfRetention(func(tx *ingest.Tx) (string, error) { return changeRetention(tx, in) })
}

func foreseeRemoveHost(_ *call, p consequences.Preview, in api.ByHost) ([]string, error) {
	address, err := community.ParseAddress(in.Host)
	if err != nil {
		return nil, invalid(err)
	}
	return p.OfLostAddress(address.Host)
}

func (r request) foreseeSnapshot(in api.ByName) ([]string, error) {
	return consequences.OfSnapshot(r.ctx, r.daemon, in.Name)
}

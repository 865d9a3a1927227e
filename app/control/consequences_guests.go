package control

import (
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
)

// guestsChannels returns, for each guest, the names of the channels that they are in.
func guestsChannels(tx *ingest.Tx, standings []member.Standing) (map[string][]string, error) {
	names := map[string][]string{}
	for _, s := range standings {
		if !s.Guest {
			continue
		}

		joined, err := tx.Channels.Joined(s.Key)
		if err != nil {
			return nil, err
		}
		for _, c := range joined {
			if c.Type != channel.DM {
				names[s.Key] = append(names[s.Key], "#"+c.Name)
			}
		}
	}
	return names, nil
}

// newGuestSees says what is left to somebody who becomes a guest.
func newGuestSees(channels []string) string {
	if len(channels) == 0 {
		return "As a guest, they will see no channel until they are added to one."
	}
	return "As a guest, they will still see the channels that they are in: " + strings.Join(channels, ", ") + "."
}

const notAGuest = "In a channel, the role guest only makes git read-only: they will still read every open channel. " +
	`To keep them to their own, make them a guest of the community, under People or by "skep member role".`

// foreseeChannelRole also tells a channel's role guest from the community's.
func foreseeChannelRole(c *call, pipeline *ingest.Pipeline, in api.ChannelRole) ([]string, error) {
	var guests []string
	said, err := rehearse(c, pipeline, func(tx *ingest.Tx) (err error) {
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

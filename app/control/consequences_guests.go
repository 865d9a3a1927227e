package control

import (
	"strings"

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

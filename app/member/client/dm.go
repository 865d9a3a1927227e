package client

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// namesMembers reports whether a text names members, in a place where it could name a channel.
func namesMembers(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "@") || profile.LooksLikeKey(text)
}

// nextMember parts the members of a direct conversation. A name may hold spaces and commas.
var nextMember = regexp.MustCompile(`[,\s]+@`)

// noDMError says that a direct conversation has not been opened, and who would be in it.
type noDMError struct{ others []string }

func (noDMError) Error() string {
	return "there is no direct conversation with them yet; the first message opens it"
}

// findDM returns, of some channels, the direct conversation with the members that a text names.
func (c *Client) findDM(ctx context.Context, channels []Channel, members string) (Channel, error) {
	keys, err := c.findMembers(ctx, nextMember.Split(strings.TrimSpace(members), -1))
	if err != nil {
		return Channel{}, err
	}

	others := distinct(c.others(keys))
	if len(others) == 0 {
		return Channel{}, errors.New("a direct conversation needs somebody other than this key")
	}

	for _, ch := range channels {
		if ch.Type == channel.DM && slices.Equal(c.others(ch.party), others) {
			return ch, nil
		}
	}
	return Channel{}, noDMError{others}
}

// destination is FindChannel, but opens a direct conversation that is new.
func (c *Client) destination(ctx context.Context, nameOrID string) (Channel, error) {
	ch, err := c.FindChannel(ctx, nameOrID)
	missing, isNew := errors.AsType[noDMError](err)
	if !isNew {
		return ch, err
	}

	if err := c.publish(ctx, protocol.KindOpenDM, "", append(keyTags(missing.others), nonce())); err != nil {
		return Channel{}, err
	}
	return c.FindChannel(ctx, nameOrID)
}

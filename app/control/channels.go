package control

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// In a path, {channel} is a channel's id or its name.
var channelRoutes = []route{
	{"GET /channels", listChannels},
	{"POST /channels", withBody(createChannel)},
	{"PUT /channels/{channel}/archived", withBody(setArchived)},
	{"GET /channels/{channel}/members", listSeats},
	{"PUT /channels/{channel}/members/{key}", withKey(giveSeat)},
	{"DELETE /channels/{channel}/members/{key}", withKey(takeSeat)},
}

// Channel is a channel other than a DM, which the operator neither lists nor changes.
type Channel struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	About    string `json:"about"`
	Type     string `json:"type"`
	Private  bool   `json:"private"`
	Archived bool   `json:"archived"`
	Members  int    `json:"members"`
}

// NewChannel is a stream to create. Only the name is required.
type NewChannel struct {
	Name    string `json:"name"`
	About   string `json:"about"`
	Private bool   `json:"private"`
}

type archiving struct {
	Archived bool `json:"archived"`
}

func channelPath(nameOrID string) string { return "/channels/" + url.PathEscape(nameOrID) }

func describeChannel(tx store.Tx, id string) (Channel, error) {
	ch, err := tx.Channels.Get(id)
	if err != nil {
		return Channel{}, err
	}
	seats, err := tx.Channels.Members(id)
	return Channel{
		ID: id, Name: ch.Name, About: ch.About, Type: string(ch.Type),
		Private: ch.Private, Archived: ch.Archived, Members: len(seats),
	}, err
}

func isDM(ch *channel.Channel) bool { return ch.Type == channel.DM }

// commandChannel has the host key sign a NIP-29 command for a channel, and returns
// the channel as that leaves it.
func commandChannel(tx *ingest.Tx, id string, kind int, tags ...protocol.Tag) (Channel, error) {
	if _, _, err := tx.AsHost(protocol.Draft{Kind: kind, Tags: append(protocol.Tags{{"h", id}}, tags...)}); err != nil {
		return Channel{}, err
	}
	return describeChannel(tx.Tx, id)
}

// changeChannel is write for the path's {channel}.
func (c *call) changeChannel(change func(*ingest.Tx, *channel.Channel) (Channel, error)) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) {
		ch, err := channel.Find(tx.Channels, c.r.PathValue("channel"))
		if err != nil {
			return nil, err
		}
		return change(tx, ch)
	})
}

// Channels lists the channels by name, with the archived ones last.
func (c *Client) Channels(ctx context.Context) ([]Channel, error) {
	return request[[]Channel](ctx, c, http.MethodGet, "/channels", nil)
}

func listChannels(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		all, err := tx.Channels.All()
		if err != nil {
			return nil, err
		}
		all = slices.DeleteFunc(all, isDM)
		slices.SortStableFunc(all, compareChannels)
		return collect(all, func(ch *channel.Channel) (Channel, error) { return describeChannel(tx, ch.ID) })
	})
}

func compareChannels(a, b *channel.Channel) int {
	switch {
	case a.Archived == b.Archived:
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	case a.Archived:
		return 1
	}
	return -1
}

// CreateChannel creates a channel that the host key owns. Its name must be free.
func (c *Client) CreateChannel(ctx context.Context, in NewChannel) (Channel, error) {
	return request[Channel](ctx, c, http.MethodPost, "/channels", in)
}

func createChannel(c *call, in NewChannel) (any, error) {
	visibility := "open"
	if in.Private {
		visibility = "private"
	}
	return c.write(func(tx *ingest.Tx) (any, error) {
		if taken, err := channel.Match(tx.Channels, in.Name); err != nil {
			return nil, err
		} else if len(taken) > 0 {
			return nil, refuse(http.StatusConflict, "there is already a channel named %q", taken[0].Name)
		}
		return commandChannel(tx, uuid.NewString(), protocol.KindCreateChannel,
			protocol.Tag{"name", channel.CleanName(in.Name)},
			protocol.Tag{"about", strings.TrimSpace(in.About)},
			protocol.Tag{"visibility", visibility})
	})
}

// SetArchived archives a channel or brings it back. Doing so twice changes nothing.
func (c *Client) SetArchived(ctx context.Context, nameOrID string, archived bool) (Channel, error) {
	return request[Channel](ctx, c, http.MethodPut, channelPath(nameOrID)+"/archived", archiving{archived})
}

func setArchived(c *call, in archiving) (any, error) {
	return c.changeChannel(func(tx *ingest.Tx, ch *channel.Channel) (Channel, error) {
		if ch.Archived == in.Archived {
			return describeChannel(tx.Tx, ch.ID)
		}
		return commandChannel(tx, ch.ID, protocol.KindEditChannel, protocol.Tag{"archived", strconv.FormatBool(in.Archived)})
	})
}

func findChannel(tx store.Tx, nameOrID string) (*channel.Channel, error) {
	return channel.Find(tx.Channels, nameOrID)
}

package control

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

var channelRoutes = []Route{
	reads(api.ListChannels, listChannels),
	writes(api.CreateChannel, createChannel),
	writes(api.SetArchived, setArchived),
	writes(api.DeleteChannel, deleteChannel),
	reads(api.ListChannelMembers, listChannelMembers),
	writes(api.AddToChannel, addToChannel),
	writes(api.RemoveFromChannel, removeFromChannel),
}

func listChannels(_ *call, tx store.Tx, _ api.None) ([]api.Channel, error) {
	all, err := tx.Channels.All()
	if err != nil {
		return nil, err
	}

	all = slices.DeleteFunc(all, func(ch *channel.Channel) bool { return ch.Type == channel.DM })
	slices.SortStableFunc(all, compareChannels)
	return collect(all, func(ch *channel.Channel) (api.Channel, error) { return describeChannel(tx, ch.ID) })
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

func describeChannel(tx store.Tx, id string) (api.Channel, error) {
	ch, err := tx.Channels.Get(id)
	if err != nil {
		return api.Channel{}, err
	}

	members, err := tx.Channels.Members(id)
	return api.Channel{
		ID: id, Name: ch.Name, About: ch.About, Type: string(ch.Type),
		Private: ch.Private, Archived: ch.Archived, Members: len(members),
	}, err
}

// commandChannel has the host key sign a NIP-29 command for a channel, and returns
// the channel as that leaves it.
func commandChannel(tx *ingest.Tx, id string, kind int, tags ...protocol.Tag) (api.Channel, error) {
	command := protocol.Draft{Kind: kind, Tags: append(protocol.Tags{{"h", id}}, tags...)}
	if _, _, err := tx.AsHost(command); err != nil {
		return api.Channel{}, err
	}

	return describeChannel(tx.Tx, id)
}

func createChannel(_ *call, tx *ingest.Tx, in api.NewChannel) (api.Channel, error) {
	taken, err := channel.Match(tx.Channels, in.Name)
	if err != nil {
		return api.Channel{}, err
	}
	if len(taken) > 0 {
		return api.Channel{}, refuse(http.StatusConflict, "there is already a channel named %q", taken[0].Name)
	}

	visibility := "open"
	if in.Private {
		visibility = "private"
	}

	return commandChannel(tx, uuid.NewString(), protocol.KindCreateChannel,
		protocol.Tag{"name", channel.CleanName(in.Name)},
		protocol.Tag{"about", strings.TrimSpace(in.About)},
		protocol.Tag{"visibility", visibility})
}

func setArchived(_ *call, tx *ingest.Tx, in api.ArchiveChange) (api.Channel, error) {
	ch, err := channel.Find(tx.Channels, in.Channel)
	if err != nil {
		return api.Channel{}, err
	}
	if ch.Archived == in.Archived {
		return describeChannel(tx.Tx, ch.ID)
	}

	archived := protocol.Tag{"archived", strconv.FormatBool(in.Archived)}
	return commandChannel(tx, ch.ID, protocol.KindEditChannel, archived)
}

func deleteChannel(_ *call, tx *ingest.Tx, in api.ByChannel) (api.Channel, error) {
	ch, err := channel.Find(tx.Channels, in.Channel)
	if err != nil {
		return api.Channel{}, err
	}

	return commandChannel(tx, ch.ID, protocol.KindDeleteChannel)
}

func listChannelMembers(_ *call, tx store.Tx, in api.ByChannel) ([]api.ChannelMember, error) {
	ch, err := channel.Find(tx.Channels, in.Channel)
	if err != nil {
		return nil, err
	}

	members, err := tx.Channels.Members(ch.ID)
	if err != nil {
		return nil, err
	}

	return collect(members, func(m channel.Member) (api.ChannelMember, error) {
		p, err := person(tx, m.Key)
		return api.ChannelMember{Person: p, Role: string(m.Role)}, err
	})
}

func addToChannel(_ *call, tx *ingest.Tx, in api.ChannelRole) (api.Channel, error) {
	tags := protocol.Tags{{"p", in.Key}}
	if role := channel.Role(strings.ToLower(strings.TrimSpace(in.Role))); role.Valid() {
		tags = append(tags, protocol.Tag{"role", string(role)})
	} else if role != channel.None {
		const text = "a role in a channel is owner, admin, member, guest or bot, not %q"
		return api.Channel{}, refuse(http.StatusBadRequest, text, in.Role)
	}

	ch, err := channel.Find(tx.Channels, in.Channel)
	if err != nil {
		return api.Channel{}, err
	}
	if err := tx.Roster().RequireInsider(in.Key); err != nil {
		return api.Channel{}, err
	}

	return commandChannel(tx, ch.ID, protocol.KindPutUser, tags...)
}

func removeFromChannel(_ *call, tx *ingest.Tx, in api.ChannelKey) (api.Channel, error) {
	ch, err := channel.Find(tx.Channels, in.Channel)
	if err != nil {
		return api.Channel{}, err
	}

	return commandChannel(tx, ch.ID, protocol.KindRemoveUser, protocol.Tag{"p", in.Key})
}

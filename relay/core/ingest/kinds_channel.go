package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// channelKinds are NIP-29's commands, and Buzz's for direct messages.
func channelKinds() []kind {
	do := func(method func(channel.Rules) error) rule { return using((*Tx).ChannelRules, method) }
	return []kind{
		{Kinds: []int{protocol.KindCreateChannel}, Scope: auth.ChannelsWrite, Command: do(channel.Rules.Create)},
		{
			Kinds: []int{protocol.KindEditChannel}, ScopeFor: editScope, Place: inNamedChannel, OwnAccess: true,
			Command: do(channel.Rules.Edit),
		},
		{
			Kinds: []int{protocol.KindDeleteChannel}, Scope: auth.AdminChannels, Place: inNamedChannel,
			OwnAccess: true, Command: do(channel.Rules.Delete),
		},
		{
			Kinds: []int{protocol.KindPutUser}, Scope: auth.AdminChannels, Place: inNamedChannel,
			Command: do(channel.Rules.PutUser),
		},
		{
			Kinds: []int{protocol.KindRemoveUser}, Scope: auth.AdminChannels, Place: inNamedChannel,
			Command: do(channel.Rules.RemoveUser),
		},
		{
			Kinds: []int{protocol.KindChannelInvite}, Scope: auth.AdminChannels, Place: inNamedChannel,
			Audience: protocol.Author, Command: do(channel.Rules.CreateInvite),
		},
		{
			Kinds: []int{protocol.KindJoinChannel}, Scope: auth.ChannelsRead, Place: inNamedChannel, OwnAccess: true,
			Command: do(channel.Rules.Join),
		},
		{
			Kinds: []int{protocol.KindLeaveChannel}, Scope: auth.ChannelsRead, Place: inNamedChannel,
			Command: do(channel.Rules.Leave),
		},

		{
			Kinds: []int{protocol.KindOpenDM}, Scope: auth.MessagesWrite, Keep: storedQuietly,
			Command: do(channel.Rules.OpenDM),
		},
		{
			Kinds: []int{protocol.KindWidenDM}, Scope: auth.MessagesWrite, Keep: storedQuietly,
			Place: inNamedChannel, OwnAccess: true, Command: do(channel.Rules.WidenDM),
		},
		{
			Kinds: []int{protocol.KindHideDM}, Scope: auth.MessagesWrite, Keep: storedQuietly,
			Audience: protocol.Author, Place: inNamedChannel, OwnAccess: true, Command: do(channel.Rules.HideDM),
		},

		// It says who may add its author to a channel.
		{Kinds: []int{protocol.KindAgentProfile}, Scope: auth.UsersWrite},

		{
			Kinds:   []int{protocol.KindJoinedNotice, protocol.KindLeftNotice},
			Refusal: protocol.Invalid("membership notifications are relay-signed only"),
		},
		{Refusal: errRelayOnly, Kinds: []int{
			protocol.KindChannelMetadata, protocol.KindChannelAdmins, protocol.KindChannelMembers,
			protocol.KindSystemMessage,
			protocol.KindDMCreated, protocol.KindHiddenDMs, protocol.KindThreadSummary, protocol.KindWindowBounds,
			protocol.KindChannelSummary, protocol.KindPresenceSnapshot,
		}},
	}
}

func editScope(e *protocol.Event) auth.Scope {
	if _, archives := e.Lookup("archived"); archives {
		return auth.AdminChannels
	}
	return auth.ChannelsWrite
}

package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// rosterKinds are NIP-43 and Buzz's commands for the roster.
func rosterKinds() []kind {
	command := func(number int, scope auth.Scope, run rule) kind {
		return kind{Kinds: []int{number}, Scope: scope, Command: run, Keep: notStored, DuringTimeout: true}
	}
	return []kind{
		command(protocol.KindAddMember, auth.AdminUsers, using((*Tx).Roster, member.Roster.AddCommand)),
		command(protocol.KindRemoveMember, auth.AdminUsers, using((*Tx).Roster, member.Roster.RemoveCommand)),
		command(protocol.KindChangeRole, auth.AdminUsers, using((*Tx).Roster, member.Roster.RoleCommand)),
		command(protocol.KindSetIcon, auth.AdminUsers, func(tx *Tx) error {
			return tx.Roster().IconCommand(tx.Communities)
		}),
		command(protocol.KindLeaveRelay, auth.ChannelsRead, using((*Tx).Roster, member.Roster.LeaveCommand)),
		// A socket takes a join request to the invite gate itself. It holds a code, so
		// it must never be relayed.
		{
			Kinds:   []int{protocol.KindJoinRelay},
			Refusal: protocol.Invalid("kind %d is only accepted via WebSocket", protocol.KindJoinRelay),
		},
		{
			Kinds: []int{
				protocol.KindRoster, protocol.KindMemberAdded, protocol.KindMemberRemoved, protocol.KindInviteOffer,
			}, Refusal: errRelayOnly,
		},
	}
}

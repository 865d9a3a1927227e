package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/agent"
	"github.com/skep-relay/skep/relay/feature/reminder"
	"github.com/skep-relay/skep/relay/protocol"
)

// agentKinds are what agents and their owners publish, and reminders.
func agentKinds() []kind {
	do := func(method func(agent.Rules) error) rule { return using((*Tx).agentRules, method) }
	const messages, users = auth.MessagesWrite, auth.UsersWrite
	return []kind{
		{
			Kinds: []int{protocol.KindObserverFrame}, Scope: messages, Audience: protocol.Addressees,
			SocketOnly: true, Keep: notStored, Command: do(agent.Rules.RelayFrame),
		},
		{
			Kinds: []int{protocol.KindEngram}, Scope: users, Audience: protocol.Author | protocol.Addressees,
			Check: do(agent.Rules.CheckEngram),
		},
		{
			Kinds: []int{protocol.KindTurnMetric}, Scope: messages, Audience: protocol.Addressees,
			Check: do(agent.Rules.CheckTurnMetric),
		},
		{Kinds: []int{protocol.KindPersona}, Scope: users, Check: do(agent.Rules.CheckPersona)},
		{Kinds: []int{protocol.KindTeamCatalog}, Scope: users, Check: do(agent.Rules.CheckCatalog)},
		// A team, and a managed agent.
		{Kinds: []int{protocol.KindTeam, protocol.KindManagedAgent}, Scope: users},
		{Kinds: []int{protocol.KindPrivateAgent}, Scope: users, Audience: protocol.Author},

		{
			Kinds: []int{protocol.KindArchiveIdentity, protocol.KindUnarchiveIdentity}, Scope: users,
			Command: do(agent.Rules.Archive),
		},
		{Kinds: []int{
			protocol.KindIdentityArchived, protocol.KindIdentityUnarchived, protocol.KindArchivedIdentities,
		}, Refusal: errRelayOnly},

		{
			Kinds: []int{protocol.KindReminder}, Scope: users, Audience: protocol.Author,
			Check:  using((*Tx).ReminderRules, reminder.Rules.Check),
			Stored: using((*Tx).ReminderRules, reminder.Rules.Schedule),
		},
	}
}

package ingest

import (
	"github.com/skep-relay/skep/relay/feature/agent"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/feature/reminder"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

// Membership returns the membership rules as of this write.
func (tx *Tx) Membership() member.Membership { return tx.pipeline.env.Membership(tx.Members, tx.Now) }

// Roster returns the rules for members.
func (tx *Tx) Roster() member.Roster { return member.Roster{Act: tx.Act, Store: tx.Members} }

// InviteRules returns the rules for invites and the join policy.
func (tx *Tx) InviteRules() invite.Rules {
	return invite.Rules{
		Act: tx.Act, Store: tx.Invites, Roster: tx.Roster(), Channels: tx.ChannelRules(), Seal: tx.pipeline.seal,
		Imported: tx.ImportRules(),
	}
}

// TicketRules returns the rules for rejoin links and the operator's link to the chat.
func (tx *Tx) TicketRules() invite.TicketRules {
	return invite.TicketRules{Roster: tx.Roster(), Tickets: tx.Tickets}
}

// RejoinRules returns the rules for requests to rejoin.
func (tx *Tx) RejoinRules() invite.RejoinRules {
	return invite.RejoinRules{Invites: tx.InviteRules(), Tickets: tx.TicketRules()}
}

// ChannelRules returns the rules for channels.
func (tx *Tx) ChannelRules() channel.Rules {
	return channel.Rules{Act: tx.Act, Store: tx.Channels, Standings: tx.Members, Events: tx.Events}
}

// MessageRules returns the rules for what is said in channels.
func (tx *Tx) MessageRules() message.Rules {
	return message.Rules{Rules: tx.ChannelRules(), Threads: tx.Threads}
}

// ModerationRules returns the rules for reports, bans and timeouts.
func (tx *Tx) ModerationRules() moderation.Rules {
	return moderation.Rules{Rules: tx.ChannelRules(), Records: tx.Moderation, Files: tx.Files}
}

func (tx *Tx) agentRules() agent.Rules {
	return agent.Rules{Act: tx.Act, Standings: tx.Members, Events: tx.Events}
}

// ReminderRules returns the rules for reminders.
func (tx *Tx) ReminderRules() reminder.Rules {
	return reminder.Rules{Act: tx.Act, Store: tx.Reminders, Events: tx.Events}
}

// GitRules returns the rules for repositories.
func (tx *Tx) GitRules() git.Rules {
	return git.Rules{Act: tx.Act, Store: tx.Repositories, Events: tx.Events, Membership: tx.Membership()}
}

// WorkflowRules returns the rules for workflows and their runs.
func (tx *Tx) WorkflowRules() workflow.Rules {
	return workflow.Rules{
		Act: tx.Act, Store: tx.Workflows, Messages: tx.MessageRules(), Membership: tx.Membership(),
		Publisher: tx, Runtime: tx.pipeline.Workflows,
	}
}

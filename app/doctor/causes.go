package doctor

import (
	"maps"
	"slices"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/library"
)

// cause is what the operator is told about one kind of refusal.
type cause struct {
	title, advice string
	remedy        remedy // nil if only the caller can fix it
}

// Causes lists every cause of the door log by name, with its title and advice and no entries.
func Causes() []Refusals {
	var all []Refusals
	for _, name := range slices.Sorted(maps.Keys(causes)) {
		all = append(all, Refusals{Cause: name, Title: causes[name].title, Advice: causes[name].advice})
	}

	return all
}

const inviteAdvice = "Send them a new invite, or add their key if you know it to be theirs."

// causes has a row for every cause.
var causes = map[protocol.Cause]cause{
	protocol.CauseUnknownHost: {
		"Unknown address", "The relay answers only to its own addresses. Add this one if it is yours.", addAddress,
	},
	protocol.CauseWrongURL: {
		"Signed for another address",
		"A client must sign for the address that it calls. A proxy must pass the Host header on, and one that" +
			" ends TLS needs its https address added.",
		secureAddress,
	},
	protocol.CauseForeignOrigin: {
		"Web page not allowed", "Allow an origin only if you trust every page on it.", allowOrigin,
	},
	protocol.CauseClockSkew: {
		"Clock is off",
		"Turn on automatic time on that computer. If every caller is off alike, it is this computer's clock.",
		nil,
	},
	protocol.CauseNoAuth: {
		"Did not sign in", "The client needs a key, and must speak NIP-42 on a socket or NIP-98 over HTTP.", nil,
	},
	protocol.CauseAuthTimeout: {
		"Never answered", "The client needs a key and NIP-42. A remote signer has 30 seconds to approve.", nil,
	},
	protocol.CauseBadAuth: {
		"Bad proof of identity", "This is a fault in the client, or a proxy has changed its request.", nil,
	},
	protocol.CauseReplay: {
		"Token used twice",
		"A client that retries must sign again, with a nonce tag if it does so within the second.",
		nil,
	},

	protocol.CauseNotMember: {
		"Not a member", "Add a key only if you know whose it is. Otherwise send an invite.", letIn,
	},
	protocol.CauseNotAllowlisted: {
		"Not on the allowlist", "While the allowlist is enforced, members need to be on it too.", letIn,
	},
	protocol.CauseAgentsOff: {
		"Agents are off", "Let members bring their agents, or add this agent as a member.", letIn,
	},
	protocol.CauseBadAttestation: {
		"Owner's tag not valid", "The agent's owner must sign a new tag for it.", nil,
	},
	protocol.CausePaused:   {"Paused", "A paused key stays connected and can read.", resumeCaller},
	protocol.CauseBanned:   {"Banned", "A ban holds for a key's agents too.", letIn},
	protocol.CauseTimedOut: {"Timed out", "A timeout ends by itself.", liftTimeout},
	protocol.CauseScopeMissing: {
		"Scope missing", "An agent has no scope that its owner lacks.", grantScope,
	},
	protocol.CauseRoleMissing: {
		"Not an admin", "Only the owner and admins invite and moderate.", promoteCaller,
	},
	protocol.CauseNotInChannel: {
		"Not in the channel", "A private channel, and any repository, is for the channel's members.", addToChannel,
	},
	protocol.CauseForbidden: {
		"Not allowed", "The caller got in, but asked for something that it may not have.", nil,
	},

	protocol.CauseQuota: {
		"Over a limit",
		"The relay works, and the caller may try again later. Raise the limit if its pace is right.",
		openScreen("Open Settings", "settings"),
	},
	monitor.CauseAgentLoop: {
		"Agents in a loop",
		"They keep answering each other, and only the limit slows them. Pause them, or give each a budget.",
		pauseLoop,
	},
	member.CauseBudgetSpent: {
		"Budget spent", "An agent's own agents spend its budget too. It can still read.", renewBudget,
	},
	library.CauseFileQuota: {
		"No room for files", "Delete files, or raise the quota.", openScreen("Open Files", "files"),
	},
	disk.CauseFull: {
		"Disk full", "This is no fault of the caller's. Reading still works.", openScreen("Open Files", "files"),
	},
	protocol.CauseUnavailable: {
		"Store unavailable",
		"This is no fault of the caller's. Everyone is refused until Redis answers, or is cleared from the " +
			"settings.",
		openScreen("Open Settings", "settings"),
	},
	protocol.CauseSlowReader: {
		"Too slow to keep up",
		"The client has stopped reading, or its network is too slow for what it subscribes to.",
		nil,
	},
	protocol.CauseLoop: {
		"Reconnecting in a loop",
		"Read that client's log, and look for its key under the other causes. A proxy with a short idle " +
			"timeout does this too, as does a script that opens a socket for each message.",
		nil,
	},

	invite.CauseNoInvite: {
		"Came without an invite", "Send them an invite, or a rejoin link if they have lost their key.", welcomeCaller,
	},
	protocol.CauseInviteInvalid:   {"Invite not known", inviteAdvice, welcomeCaller},
	protocol.CauseInviteExpired:   {"Invite expired", inviteAdvice, welcomeCaller},
	protocol.CauseInviteExhausted: {"Invite used up", inviteAdvice, welcomeCaller},
	protocol.CauseInviteRevoked:   {"Invite revoked", inviteAdvice, welcomeCaller},
	protocol.CausePolicyRequired: {
		"Join policy not accepted", "Have them open the invite's link in a browser.", orOnceIn(nil),
	},
	invite.CauseApproval: {
		"Not approved",
		"Their invite needs approval. Admit them only if you know who they are.",
		orOnceIn(&Fix{Label: "Open Invites", Screen: "invites"}),
	},

	workflow.CauseHookUnknown: {
		"Webhook not known",
		"Give the caller the URL of a webhook that exists.",
		openScreen("Open Webhooks", "webhooks"),
	},
	workflow.CauseHookSecret: {
		"Wrong webhook secret",
		"A secret is shown only once. If it is lost, rotate it and give the caller the new one.",
		rotateWebhook,
	},
	workflow.CauseHookDisabled: {
		"Webhook disabled", "A disabled webhook answers as if it did not exist.", reviveWebhook,
	},
	workflow.CauseHookArchived: {
		"Webhook's channel archived", "Nothing can be posted in an archived channel.", reviveWebhook,
	},
	workflow.CauseHookNoAuthority: {
		"Webhook lost its authority", "A webhook acts with its owner's rights, and stops when they do.", reviveWebhook,
	},
}

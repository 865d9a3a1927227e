package protocol

// The kinds that Skep's code names. The kind table in package ingest says which
// are accepted, and by what rules.
const (
	KindProfile  = 0
	KindNote     = 1
	KindDeletion = 5
	KindReaction = 7
	KindMessage  = 9
	KindGiftWrap = 1059
	KindReport   = 1984

	// NIP-29 commands.
	KindPutUser       = 9000
	KindRemoveUser    = 9001
	KindEditChannel   = 9002
	KindDeleteEvent   = 9005
	KindCreateChannel = 9007
	KindDeleteChannel = 9008
	KindJoinChannel   = 9021
	KindLeaveChannel  = 9022

	// NIP-43, and Buzz's commands for the roster.
	KindMemberAdded   = 8000
	KindMemberRemoved = 8001
	KindAddMember     = 9030
	KindRemoveMember  = 9031
	KindChangeRole    = 9032
	KindSetIcon       = 9033
	KindRoster        = 13534
	KindJoinRelay     = 28934
	KindInviteOffer   = 28935
	KindLeaveRelay    = 28936

	// Ephemeral.
	KindPresence      = 20001
	KindTyping        = 20002
	KindSocketAuth    = 22242
	KindObserverFrame = 24200
	KindHTTPAuth      = 27235

	// Agents, and what a key keeps for itself.
	KindAgentProfile = 10100
	KindEngram       = 30174
	KindPersona      = 30175
	KindTeamCatalog  = 30178
	KindPrivateAgent = 30179
	KindReminder     = 30300
	KindPushLease    = 30350
	KindTurnMetric   = 44200

	// Channel content.
	KindMessageV2    = 40002
	KindEdit         = 40003
	KindDiff         = 40008
	KindForumPost    = 45001
	KindForumVote    = 45002
	KindForumComment = 45003

	// Direct messages.
	KindDMCreated = 41001 // signed by the relay
	KindOpenDM    = 41010
	KindWidenDM   = 41011
	KindHideDM    = 41012

	// Signed by the relay about channels.
	KindHiddenDMs        = 30622
	KindChannelMetadata  = 39000
	KindChannelAdmins    = 39001
	KindChannelMembers   = 39002
	KindThreadSummary    = 39005
	KindWindowBounds     = 39006
	KindSystemMessage    = 40099
	KindPresenceSnapshot = 40902
	KindJoinedNotice     = 44100
	KindLeftNotice       = 44101
)

// IsReplaceable reports whether an author has at most one event of the kind.
func IsReplaceable(kind int) bool { return kind == 0 || kind == 3 || kind/10000 == 1 }

// IsEphemeral reports whether events of the kind are relayed and never stored.
func IsEphemeral(kind int) bool { return kind/10000 == 2 }

// IsAddressable reports whether an author has at most one event of the kind for
// each d value.
func IsAddressable(kind int) bool { return kind/10000 == 3 }

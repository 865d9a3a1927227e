package protocol

// Every kind that Skep knows. The kind table in package ingest says which
// are accepted, and by what rules.
const (
	KindProfile  = 0
	KindNote     = 1
	KindDeletion = 5
	KindReaction = 7
	KindMessage  = 9
	KindVanish   = 62
	KindGiftWrap = 1059
	KindReport   = 1984
	KindThread   = 11
	KindComment  = 1111
	KindArticle  = 30023

	// What a key lists about itself.
	KindContacts    = 3
	KindMutes       = 10000
	KindPins        = 10001
	KindRelays      = 10002
	KindBookmarks   = 10003
	KindGroups      = 10009
	KindEmoji       = 10030
	KindDMRelays    = 10050
	KindFileServers = 10063
	KindFollowSet   = 30000
	KindBookmarkSet = 30003
	KindEmojiSet    = 30030
	KindAppData     = 30078
	KindUserStatus  = 30315

	// NIP-29 commands.
	KindPutUser       = 9000
	KindRemoveUser    = 9001
	KindEditChannel   = 9002
	KindDeleteEvent   = 9005
	KindCreateChannel = 9007
	KindDeleteChannel = 9008
	KindChannelInvite = 9009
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
	KindPairing       = 24134
	KindBlossomAuth   = 24242

	// Agents, and what a key keeps for itself.
	KindAgentProfile = 10100
	KindEngram       = 30174
	KindPersona      = 30175
	KindTeam         = 30176
	KindManagedAgent = 30177
	KindTeamCatalog  = 30178
	KindPrivateAgent = 30179
	KindReminder     = 30300
	KindPushLease    = 30350
	KindJobRequest   = 43001
	KindJobProgress  = 43003
	KindJobResult    = 43004
	KindTurnMetric   = 44200

	// Archived identities.
	KindIdentityArchived   = 8002
	KindIdentityUnarchived = 8003
	KindArchiveIdentity    = 9035
	KindUnarchiveIdentity  = 9036
	KindArchivedIdentities = 13535

	// Moderation.
	KindBan           = 9040
	KindUnban         = 9041
	KindTimeout       = 9042
	KindEndTimeout    = 9043
	KindResolveReport = 9044
	KindFeedback      = 42000

	// Channel content.
	KindMessageV2         = 40002
	KindEdit              = 40003
	KindPinnedMessage     = 40004
	KindBookmarkedMessage = 40005
	KindScheduledMessage  = 40006
	KindMessageReminder   = 40007
	KindDiff              = 40008
	KindCanvas            = 40100
	KindForumPost         = 45001
	KindForumVote         = 45002
	KindForumComment      = 45003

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
	KindChannelSummary   = 40901
	KindPresenceSnapshot = 40902
	KindJoinedNotice     = 44100
	KindLeftNotice       = 44101

	// Git: NIP-34, and the project of NIP-MP.
	KindPatch             = 1617
	KindPullRequest       = 1618
	KindPullRequestUpdate = 1619
	KindIssue             = 1621
	KindStatusOpen        = 1630
	KindStatusMerged      = 1631
	KindStatusClosed      = 1632
	KindStatusDraft       = 1633
	KindRepository        = 30617
	KindRepositoryState   = 30618
	KindProject           = 30621

	// Workflows, and what members ask of them.
	KindWorkflow        = 30620
	KindTriggerWorkflow = 46020
	KindGrantApproval   = 46030
	KindDenyApproval    = 46031

	// Signed by the relay about runs.
	KindRunTriggered      = 46001
	KindStepStarted       = 46002
	KindStepEnded         = 46003
	KindStepFailed        = 46004
	KindRunCompleted      = 46005
	KindRunFailed         = 46006
	KindRunCancelled      = 46007
	KindApprovalRequested = 46010
	KindApprovalGranted   = 46011
	KindApprovalDenied    = 46012

	// Huddles. The relay signs who joined and left, and the end.
	KindHuddleStarted    = 48100
	KindHuddleJoined     = 48101
	KindHuddleLeft       = 48102
	KindHuddleEnded      = 48103
	KindHuddleGuidelines = 48106
)

// IsReplaceable reports whether an author has at most one event of the kind.
func IsReplaceable(kind int) bool {
	return kind == KindProfile || kind == KindContacts || kind/10000 == 1
}

// IsEphemeral reports whether events of the kind are relayed and never stored.
func IsEphemeral(kind int) bool { return kind/10000 == 2 }

// IsAddressable reports whether an author has at most one event of the kind for
// each d value.
func IsAddressable(kind int) bool { return kind/10000 == 3 }

// HasSlot reports whether a newer event can replace one of the kind.
func HasSlot(kind int) bool { return IsReplaceable(kind) || IsAddressable(kind) }

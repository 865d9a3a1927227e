package settings

import "github.com/skep-relay/skep/relay/protocol"

// This file has the settings that the relay reads. Those about this computer are in app/config/settings.go.

// Whom the relay lets in.
var (
	Open = Define(Setting[bool]{
		Name: "open", Label: "Open to everyone", Group: GroupAccess,
		Help:    "Let in any key that can reach the relay, not only members.",
		Warning: "Anyone who can reach the relay will be able to read open channels and write, with no invite.",
		Parse:   Bool, Live: true, Buzz: "BUZZ_REQUIRE_RELAY_MEMBERSHIP", FromBuzz: parseNegated,
	})

	AgentsViaOwner = Define(Setting[bool]{
		Name: "agents-via-owner", Label: "Let members bring their agents", Group: GroupAccess,
		Help:  "Let in an agent when the owner who vouches for it is a member.",
		Parse: Bool, Live: true, Buzz: "BUZZ_ALLOW_NIP_OA_AUTH",
	})

	AgentsPaused = Define(Setting[bool]{
		Name: "agents-paused", Label: "Pause all agents", Group: GroupAccess,
		Help:  "Refuse what any agent writes. Agents stay connected, and can read.",
		Parse: Bool, Live: true,
	})

	Allowlist = Define(Setting[bool]{
		Name: "allowlist", Label: "Enforce the allowlist", Group: GroupAccess,
		Help:    "Refuse every key that is not on the allowlist, members too.",
		Warning: "Only keys on the allowlist will get in, whether or not they are members.",
		Parse:   Bool, Live: true, Buzz: "BUZZ_PUBKEY_ALLOWLIST",
	})
)

// How much anyone may do. Where Buzz has a limit, the default is Buzz's.
var (
	MessagesPerMin = Define(Setting[int]{
		Name: "messages-per-min", Label: "Messages a minute, per person", Group: GroupLimits,
		Help:  "Stored events that one person may send in a minute.",
		Parse: Positive, Default: 60, Live: true,
		Buzz: "BUZZ_RATE_LIMIT_HUMAN_MESSAGES_PER_MIN",
	})

	AgentMessagesPerMin = Define(Setting[int]{
		Name: "agent-messages-per-min", Label: "Messages a minute, per agent", Group: GroupLimits,
		Help:  "Stored events that one agent may send in a minute.",
		Parse: Positive, Default: 120, Live: true,
		Buzz: "BUZZ_RATE_LIMIT_AGENT_STANDARD_MESSAGES_PER_MIN",
	})

	APICallsPerMin = Define(Setting[int]{
		Name: "api-calls-per-min", Label: "HTTP calls a minute", Group: GroupLimits,
		Help:  "HTTP calls that one key may make in a minute.",
		Parse: Positive, Default: 300, Live: true,
		Buzz: "BUZZ_RATE_LIMIT_HUMAN_API_CALLS_PER_MIN",
	})

	WSEventsPerSec = Define(Setting[int]{
		Name: "ws-events-per-sec", Label: "Requests a second", Group: GroupLimits,
		Help:  "Subscriptions, typing and presence events that one key may send in a second.",
		Parse: Positive, Default: 10, Live: true,
		Buzz: "BUZZ_RATE_LIMIT_HUMAN_WS_EVENTS_PER_SEC",
	})

	// The default lets fifty agents on one machine reconnect at once, with several sockets each.
	ConnectionsPerMin = Define(Setting[int]{
		Name: "connections-per-min", Label: "New connections a minute", Group: GroupLimits,
		Help:  "New connections and failed claims that one address may make in a minute.",
		Parse: Positive, Default: 300, Live: true,
	})

	WebhookCallsPerMin = Define(Setting[int]{
		Name: "webhook-calls-per-min", Label: "Calls a minute, per webhook", Group: GroupLimits,
		Help:  "Calls that one webhook accepts in a minute.",
		Parse: Positive, Default: 60, Live: true,
	})

	MaxConnections = Define(Setting[int]{
		Name: "max-connections", Label: "Connections at once", Group: GroupLimits,
		Help:  "Sockets that may be open at once.",
		Parse: Positive, Default: 10_000, Live: true, Buzz: "BUZZ_MAX_CONNECTIONS",
	})
)

// The choices of FileReads.
const (
	ReadsByMembers = "members" // with a member's signed token
	ReadsByLink    = "link"    // with the hash in its link
	ReadsAuto      = "auto"    // by members, which on an open relay is anyone
)

// What may be uploaded, and who may read it.
var (
	FileReads = Define(Setting[string]{
		Name: "file-reads", Label: "Who may read files", Group: GroupFiles,
		Help: "Who may read a file: members, anyone with its link, or auto (members, which on an open " +
			"relay is anyone).",
		Choices: []string{ReadsAuto, ReadsByMembers, ReadsByLink},
		Default: ReadsAuto, Live: true, Buzz: "BUZZ_REQUIRE_MEDIA_GET_AUTH",
		FromBuzz: parseGetAuth,
	})

	FileQuotaMB = Define(Setting[int]{
		Name: "file-quota-mb", Label: "Quota in megabytes", Group: GroupFiles,
		Help:  "Megabytes of files that each community may keep; 0 is no limit.",
		Parse: parseMegabytes, Live: true,
	})

	UploadsPerMin = Define(Setting[int]{
		Name: "uploads-per-min", Label: "Uploads a minute", Group: GroupFiles,
		Help:  "Files that one key may upload in a minute.",
		Parse: Positive, Default: 30, Live: true,
		Buzz: "BUZZ_MEDIA_UPLOADS_PER_MINUTE",
	})
)

// How much disk repositories may take.
var (
	GitMaxPushBytes = Define(Setting[int]{
		Name: "git-max-push-bytes", Label: "Largest push, in bytes", Group: GroupGit,
		Help:  "The most bytes that one git push may send.",
		Parse: Positive, Default: 500 << 20, Live: true, Buzz: "BUZZ_GIT_MAX_PACK_BYTES",
	})

	GitMaxRepoBytes = Define(Setting[int]{
		Name: "git-max-repo-bytes", Label: "Largest repository, in bytes", Group: GroupGit,
		Help:  "The most bytes that one repository may take on disk.",
		Parse: Positive, Default: 1000 << 20, Live: true, Buzz: "BUZZ_GIT_MAX_REPO_BYTES",
	})
)

// How the relay is reached, and what it may reach.
var (
	TrustedProxies = Define(Setting[[]string]{
		Name: "trusted-proxies", Label: "Trusted proxies", Group: GroupConnections,
		Help:  "Addresses or networks whose X-Forwarded-For header is believed.",
		Parse: ListOf(parseNetwork), Live: true,
	})

	CORSOrigins = Define(Setting[[]string]{
		Name: "cors-origins", Label: "Allowed web origins", Group: GroupConnections,
		Help:  "Origins of the web pages that may use the relay.",
		Parse: ListOf(parseOrigin), Live: true, Buzz: "BUZZ_CORS_ORIGINS",
	})

	WorkflowHosts = Define(Setting[[]string]{
		Name: "workflow-hosts", Label: "Local hosts that workflows may call", Group: GroupConnections,
		Help:  "Hosts on this computer or its network that workflows may call, as host or host:port.",
		Parse: ListOf(parseCallableHost), Live: true,
	})

	PairingURL = Define(Setting[string]{
		Name: "pairing-url", Label: "Pairing URL", Group: GroupConnections,
		Help:  "A ws or wss URL at which clients pair devices, in place of this relay.",
		Parse: URLOf("a ws or wss URL", "ws", "wss"), Live: true, Buzz: "BUZZ_PAIRING_RELAY_URL",
	})
)

// What few operators change.
var (
	ExtraKinds = Define(Setting[[]string]{
		Name: "extra-kinds", Label: "Extra kinds",
		Help: "Further event kinds to accept, for the readers of the channel that they name and of what " +
			"they point at.",
		Parse: ListOf(parseKind), Live: true,
	})

	MaxFrameBytes = Define(Setting[int]{
		Name: "max-frame-bytes", Label: "Largest WebSocket message, in bytes",
		Help:  "The size of the largest WebSocket message.",
		Parse: Positive, Default: protocol.MaxFrameBytes, Buzz: "BUZZ_MAX_FRAME_BYTES",
	})
)

package config

import (
	"net/netip"
	"strconv"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/storage/blob"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/redis"
)

// This file is the table of settings, in the console's order. A row gives a setting its
// flag, its variable, its key in the settings file, its control and its line in the manual.

var defaults = settings.Default()

// Whom the relay lets in.
var (
	Open = Define(Setting[bool]{
		Name: "open", Label: "Open to everyone", Group: GroupAccess,
		Help:    "Let in any key that can reach the relay, not only members.",
		Warning: "Anyone who can reach the relay will be able to read open channels and write, with no invite.",
		Parse:   Bool, Live: true, Buzz: buzzMembership, FromBuzz: parseNegated,
		Apply: func(s *settings.Settings, v bool) { s.Open = v },
	})

	AgentsViaOwner = Define(Setting[bool]{
		Name: "agents-via-owner", Label: "Let members bring their agents", Group: GroupAccess,
		Help:  "Let in an agent when the owner who vouches for it is a member.",
		Parse: Bool, Live: true, Buzz: "BUZZ_ALLOW_NIP_OA_AUTH",
		Apply: func(s *settings.Settings, v bool) { s.Agents = v },
	})

	AgentsPaused = Define(Setting[bool]{
		Name: "agents-paused", Label: "Pause all agents", Group: GroupAccess,
		Help:  "Refuse what any agent writes. Agents stay connected, and can read.",
		Parse: Bool, Live: true,
		Apply: func(s *settings.Settings, v bool) { s.AgentsPaused = v },
	})

	Allowlist = Define(Setting[bool]{
		Name: "allowlist", Label: "Enforce the allowlist", Group: GroupAccess,
		Help:    "Refuse every key that is not on the allowlist, members too.",
		Warning: "Only keys on the allowlist will get in, whether or not they are members.",
		Parse:   Bool, Live: true, Buzz: "BUZZ_PUBKEY_ALLOWLIST",
		Apply: func(s *settings.Settings, v bool) { s.Allowlist = v },
	})
)

// How the relay is shared. The switch for one network is no
// setting: app/reach/lan remembers it.
var (
	LAN = Define(Setting[bool]{
		Name: "lan", Label: "Share on every network", Group: GroupSharing,
		Help: "Share on every network that this computer joins, without asking.",
		Warning: "Skep will be reachable on every network that this computer joins, a café’s too, with no " +
			"question asked.",
		Parse: Bool, Live: true, Local: true,
	})

	LANName = Define(Setting[string]{
		Name: "lan-name", Label: "Name on the network", Group: GroupSharing,
		Help: "The .local name to answer to while shared, in place of one that Skep makes up. " +
			"Tailscale gets it at the first sign-in.",
		Parse: parseLocalName, Live: true, Local: true,
	})

	Anywhere = Define(Setting[bool]{
		Name: "anywhere", Label: "Share anywhere", Group: GroupSharing,
		Help:    "Get a lasting https address through Tailscale. A server signs in with TS_AUTHKEY.",
		Warning: "Anyone on the internet will be able to reach the relay, unless you keep it to your tailnet.",
		Parse:   Bool,
	})

	TailnetOnly = Define(Setting[bool]{
		Name: "tailnet-only", Label: "Only my tailnet", Group: GroupSharing,
		Help:  "Keep the Tailscale address to the devices of your own tailnet.",
		Parse: Bool,
	})

	Domain = Define(Setting[string]{
		Name: "domain", Label: "Your own domain", Group: GroupSharing,
		Help: "A name that leads to this computer, to serve on port 443 with a certificate that Skep gets " +
			"and renews. It accepts the authority's terms.",
		Parse: parseDomain,
	})

	KeepAwake = Define(Setting[bool]{
		Name: "keep-awake", Label: "Keep this computer awake", Group: GroupSharing,
		Help:  "Keep this computer from sleeping while it is shared and plugged in.",
		Parse: Bool, Live: true, Local: true,
	})
)

// How much anyone may do.
var (
	MessagesPerMin = Define(Setting[int]{
		Name: "messages-per-min", Label: "Messages a minute, per person", Group: GroupLimits,
		Help:  "Stored events that one person may send in a minute.",
		Parse: Positive, Default: defaults.Limits.HumanMessagesPerMin, Live: true,
		Buzz:  "BUZZ_RATE_LIMIT_HUMAN_MESSAGES_PER_MIN",
		Apply: func(s *settings.Settings, v int) { s.Limits.HumanMessagesPerMin = v },
	})

	AgentMessagesPerMin = Define(Setting[int]{
		Name: "agent-messages-per-min", Label: "Messages a minute, per agent", Group: GroupLimits,
		Help:  "Stored events that one agent may send in a minute.",
		Parse: Positive, Default: defaults.Limits.AgentMessagesPerMin, Live: true,
		Buzz:  "BUZZ_RATE_LIMIT_AGENT_STANDARD_MESSAGES_PER_MIN",
		Apply: func(s *settings.Settings, v int) { s.Limits.AgentMessagesPerMin = v },
	})

	APICallsPerMin = Define(Setting[int]{
		Name: "api-calls-per-min", Label: "HTTP calls a minute", Group: GroupLimits,
		Help:  "HTTP calls that one key may make in a minute.",
		Parse: Positive, Default: defaults.Limits.APICallsPerMin, Live: true,
		Buzz:  "BUZZ_RATE_LIMIT_HUMAN_API_CALLS_PER_MIN",
		Apply: func(s *settings.Settings, v int) { s.Limits.APICallsPerMin = v },
	})

	WSEventsPerSec = Define(Setting[int]{
		Name: "ws-events-per-sec", Label: "Requests a second", Group: GroupLimits,
		Help:  "Subscriptions, typing and presence events that one key may send in a second.",
		Parse: Positive, Default: defaults.Limits.WSEventsPerSec, Live: true,
		Buzz:  "BUZZ_RATE_LIMIT_HUMAN_WS_EVENTS_PER_SEC",
		Apply: func(s *settings.Settings, v int) { s.Limits.WSEventsPerSec = v },
	})

	ConnectionsPerMin = Define(Setting[int]{
		Name: "connections-per-min", Label: "New connections a minute", Group: GroupLimits,
		Help:  "New connections and failed claims that one address may make in a minute.",
		Parse: Positive, Default: defaults.Limits.ConnectionsPerMin, Live: true,
		Apply: func(s *settings.Settings, v int) { s.Limits.ConnectionsPerMin = v },
	})

	WebhookCallsPerMin = Define(Setting[int]{
		Name: "webhook-calls-per-min", Label: "Calls a minute, per webhook", Group: GroupLimits,
		Help:  "Calls that one webhook accepts in a minute.",
		Parse: Positive, Default: defaults.WebhookCallsPerMin, Live: true,
		Apply: func(s *settings.Settings, v int) { s.WebhookCallsPerMin = v },
	})

	MaxConnections = Define(Setting[int]{
		Name: "max-connections", Label: "Connections at once", Group: GroupLimits,
		Help:  "Sockets that may be open at once.",
		Parse: Positive, Default: defaults.MaxConnections, Live: true, Buzz: "BUZZ_MAX_CONNECTIONS",
		Apply: func(s *settings.Settings, v int) { s.MaxConnections = v },
	})
)

// What may be uploaded, and who may read it.
var (
	FileReads = Define(Setting[string]{
		Name: "file-reads", Label: "Who may read files", Group: GroupFiles,
		Help: "Who may read a file: members, anyone with its link, or auto (members, which on an open " +
			"relay is anyone).",
		Choices: []string{string(settings.ReadsAuto), string(settings.ReadsByMembers), string(settings.ReadsByLink)},
		Default: string(defaults.Files.Reads), Live: true, Buzz: "BUZZ_REQUIRE_MEDIA_GET_AUTH",
		FromBuzz: parseGetAuth,
		Apply:    func(s *settings.Settings, v string) { s.Files.Reads = settings.Reads(v) },
	})

	FileQuotaMB = Define(Setting[int]{
		Name: "file-quota-mb", Label: "Quota in megabytes", Group: GroupFiles,
		Help:  "Megabytes of files that each community may keep; 0 is no limit.",
		Parse: parseMegabytes, Live: true,
		Apply: func(s *settings.Settings, v int) { s.Files.QuotaBytes = int64(v) * 1_000_000 },
	})

	UploadsPerMin = Define(Setting[int]{
		Name: "uploads-per-min", Label: "Uploads a minute", Group: GroupFiles,
		Help:  "Files that one key may upload in a minute.",
		Parse: Positive, Default: defaults.Files.UploadsPerMin, Live: true,
		Buzz:  "BUZZ_MEDIA_UPLOADS_PER_MINUTE",
		Apply: func(s *settings.Settings, v int) { s.Files.UploadsPerMin = v },
	})
)

// Where repositories are, and how much disk they may take.
var (
	GitMaxPushBytes = Define(Setting[int]{
		Name: "git-max-push-bytes", Label: "Largest push, in bytes", Group: GroupGit,
		Help:  "The most bytes that one git push may send.",
		Parse: Positive, Default: defaults.Git.PushBytes, Live: true, Buzz: "BUZZ_GIT_MAX_PACK_BYTES",
		Apply: func(s *settings.Settings, v int) { s.Git.PushBytes = v },
	})

	GitMaxRepoBytes = Define(Setting[int]{
		Name: "git-max-repo-bytes", Label: "Largest repository, in bytes", Group: GroupGit,
		Help:  "The most bytes that one repository may take on disk.",
		Parse: Positive, Default: defaults.Git.RepositoryBytes, Live: true, Buzz: "BUZZ_GIT_MAX_REPO_BYTES",
		Apply: func(s *settings.Settings, v int) { s.Git.RepositoryBytes = v },
	})

	GitDir = Define(Setting[string]{
		Name: "git-dir", Label: "Folder for repositories", Group: GroupGit,
		Help:  "A folder for repositories, in place of git/ in the data folder. Replicas must share it.",
		Parse: Path,
	})
)

// Where uploads are kept, if not in the data folder. Buzz's variables do not count:
// they name Buzz's own bucket.
var (
	S3 = Define(Setting[string]{
		Name: "s3", Label: "Bucket URL", Group: GroupUploads,
		Help: "An S3-compatible endpoint and bucket to keep uploads in, as https://HOST/BUCKET. Files are" +
			" not moved there.",
		Parse: checkedBy(blob.CheckBucketURL),
	})

	S3Region = Define(Setting[string]{
		Name: "s3-region", Label: "Region", Group: GroupUploads,
		Help:  "The bucket's region. If it is empty, the store is asked.",
		Parse: Text,
	})

	S3AccessKey = Define(Setting[string]{
		Name: "s3-access-key", Label: "Access key", Group: GroupUploads,
		Help:  "The id of the key for s3.",
		Parse: Text,
	})

	S3SecretKey = Define(Setting[string]{
		Name: "s3-secret-key", Label: "Secret key", Group: GroupUploads,
		Help:  "The secret of the key for s3.",
		Parse: Text, Secret: true,
	})

	S3VirtualHost = Define(Setting[bool]{
		Name: "s3-virtual-host", Label: "Bucket in the host name", Group: GroupUploads,
		Help:  "Reach the bucket at BUCKET.HOST, for a store that takes no bucket in the path.",
		Parse: Bool,
	})
)

// How the relay is reached, and what it may reach.
var (
	Listen = Define(Setting[string]{
		Name: "listen", Label: "Listen on", Group: GroupConnections,
		Help:  "The relay's address; localhost means 127.0.0.1 and ::1.",
		Parse: Address, Default: "localhost:3000", Buzz: "BUZZ_BIND_ADDR",
	})

	PublicURL = Define(Setting[string]{
		Name: "public-url", Label: "Public URL", Group: GroupConnections,
		Help:  "The URL of a proxy or tunnel that leads to the first community.",
		Parse: parsePublicURL, Live: true, Buzz: "RELAY_URL", FromBuzz: parseRelayURL,
	})

	TrustedProxies = Define(Setting[[]string]{
		Name: "trusted-proxies", Label: "Trusted proxies", Group: GroupConnections,
		Help:  "Addresses or networks whose X-Forwarded-For header is believed.",
		Parse: ListOf(parseNetwork), Live: true,
		Apply: func(s *settings.Settings, v []string) {
			for _, network := range v {
				s.TrustedProxies = append(s.TrustedProxies, netip.MustParsePrefix(network))
			}
		},
	})

	CORSOrigins = Define(Setting[[]string]{
		Name: "cors-origins", Label: "Allowed web origins", Group: GroupConnections,
		Help:  "Origins of the web pages that may use the relay.",
		Parse: ListOf(parseOrigin), Live: true, Buzz: "BUZZ_CORS_ORIGINS",
		Apply: func(s *settings.Settings, v []string) { s.Origins = v },
	})

	WorkflowHosts = Define(Setting[[]string]{
		Name: "workflow-hosts", Label: "Local hosts that workflows may call", Group: GroupConnections,
		Help:  "Hosts on this computer or its network that workflows may call, as host or host:port.",
		Parse: ListOf(parseCallableHost), Live: true,
		Apply: func(s *settings.Settings, v []string) { s.WorkflowHosts = v },
	})

	PairingURL = Define(Setting[string]{
		Name: "pairing-url", Label: "Pairing URL", Group: GroupConnections,
		Help:  "A ws or wss URL at which clients pair devices, in place of this relay.",
		Parse: parseSocketURL, Live: true, Buzz: "BUZZ_PAIRING_RELAY_URL",
		Apply: func(s *settings.Settings, v string) { s.PairingURL = v },
	})

	TLSCert = Define(Setting[string]{
		Name: "tls-cert", Label: "TLS certificate", Group: GroupConnections,
		Help:  "A PEM certificate chain, to serve TLS directly. Renewals are picked up.",
		Parse: Path,
	})

	TLSKey = Define(Setting[string]{
		Name: "tls-key", Label: "TLS key", Group: GroupConnections,
		Help:  "The PEM private key of tls-cert.",
		Parse: Path,
	})
)

// What few operators change.
var (
	ExtraKinds = Define(Setting[[]string]{
		Name: "extra-kinds", Label: "Extra kinds",
		Help: "Further event kinds to accept, for the readers of the channel that they name and of what " +
			"they point at.",
		Parse: ListOf(parseKind), Live: true,
		Apply: func(s *settings.Settings, v []string) {
			for _, text := range v {
				kind, _ := strconv.Atoi(text) // Parse has checked it.
				s.ExtraKinds = append(s.ExtraKinds, kind)
			}
		},
	})

	ACMEDirectory = Define(Setting[string]{
		Name: "acme-directory", Label: "Certificate authority",
		Help:  "The ACME directory that the certificates for anywhere and domain come from.",
		Parse: parseSecureURL, Default: "https://acme-v02.api.letsencrypt.org/directory",
	})

	LogLevel = Define(Setting[string]{
		Name: "log-level", Label: "Log level",
		Help:    "The least important kind of log line to write: debug, info, warn or error.",
		Choices: []string{"debug", "info", "warn", "error"}, Default: "info", Live: true, Local: true,
	})

	MaxFrameBytes = Define(Setting[int]{
		Name: "max-frame-bytes", Label: "Largest WebSocket message, in bytes",
		Help:  "The size of the largest WebSocket message.",
		Parse: Positive, Default: defaults.MaxFrameBytes, Buzz: "BUZZ_MAX_FRAME_BYTES",
		Apply: func(s *settings.Settings, v int) { s.MaxFrameBytes = v },
	})

	Redis = Define(Setting[string]{
		Name: "redis", Label: "Redis URL",
		Help: "The URL of a Redis to keep quotas and used tokens in, and to join replicas through. While " +
			"it is down, callers are refused.",
		Parse: checkedBy(redis.CheckURL), Secret: true,
	})

	Metrics = Define(Setting[string]{
		Name: "metrics", Label: "Metrics",
		Help:  "An address on which to serve Prometheus metrics at /metrics.",
		Parse: Address, Buzz: "BUZZ_METRICS_PORT",
	})
)

// What is read only at the start, and so is not in the console.
var (
	Owner = Define(Setting[string]{
		Name:  "owner",
		Help:  "An npub or hex key that each start makes the first community's owner.",
		Parse: parseKey, AtLaunch: true, Buzz: "RELAY_OWNER_PUBKEY",
	})

	LogFormat = Define(Setting[string]{
		Name:    "log-format",
		Help:    "The form of log lines: text or json.",
		Choices: []string{"text", "json"}, Default: "text", AtLaunch: true,
	})

	KeyStore = Define(Setting[string]{
		Name:    "key-store",
		Help:    "Where to keep the keys, keychain or file. Existing keys are moved there.",
		Choices: []string{"keychain", "file"}, AtLaunch: true,
	})

	Database = Define(Setting[string]{
		Name: "database",
		Help: `The URL of a PostgreSQL database to use in place of the data folder's own. "skep migrate" ` +
			"copies the data there.",
		Parse: checkedBy(postgres.CheckURL), AtLaunch: true, Secret: true,
	})
)

// What only a variable can give: a flag would show the key to other users, and
// a join policy is otherwise kept with its community.
var (
	RelayKey = Define(Setting[string]{
		Name:  "relay-key",
		Help:  "The relay's secret key, as an nsec or hex, in place of a stored one.",
		Parse: parseSecretKey, EnvOnly: true, Secret: true, Buzz: "BUZZ_RELAY_PRIVATE_KEY",
	})

	Terms = Define(Setting[string]{
		Name:  "terms-markdown",
		Help:  "The terms in the first community's join policy.",
		Parse: Text, EnvOnly: true, Buzz: "BUZZ_TERMS_OF_SERVICE_MARKDOWN",
	})

	Privacy = Define(Setting[string]{
		Name:  "privacy-markdown",
		Help:  "The privacy notice in the first community's join policy.",
		Parse: Text, EnvOnly: true, Buzz: "BUZZ_PRIVACY_POLICY_MARKDOWN",
	})

	RequireAge = Define(Setting[bool]{
		Name:  "require-age",
		Help:  "Ask for an age statement in the first community's join policy.",
		Parse: Bool, EnvOnly: true, Buzz: "BUZZ_AGE_ATTESTATION_REQUIRED",
	})
)

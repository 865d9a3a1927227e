package config

import "github.com/skep-relay/skep/relay/base/settings"

var defaults = settings.Default()

// Whom the relay lets in.
var (
	Owner = Define(Setting[string]{
		Name: "owner", Parse: parseKey, Buzz: "RELAY_OWNER_PUBKEY", AtLaunch: true,
		Help: "An npub or hex key that each start makes the first community's owner.",
	})
	Open = Define(Setting[bool]{
		Name: "open", Live: true, Parse: Bool, Buzz: buzzMembership, FromBuzz: parseNegated,
		Help: "Let in any key that can reach the relay, not only members.",
	})
	AgentsViaOwner = Define(Setting[bool]{
		Name: "agents-via-owner", Live: true, Parse: Bool, Buzz: "BUZZ_ALLOW_NIP_OA_AUTH",
		Help: "Let in an agent when the owner who vouches for it is a member.",
	})
	AgentsPaused = Define(Setting[bool]{
		Name: "agents-paused", Live: true, Parse: Bool,
		Help: "Refuse what any agent writes. Agents stay connected, and can read.",
	})
	Allowlist = Define(Setting[bool]{
		Name: "allowlist", Live: true, Parse: Bool, Buzz: "BUZZ_PUBKEY_ALLOWLIST",
		Help: "Refuse every key that is not on the allowlist, members too.",
	})
)

// How the relay is reached.
var (
	Listen = Define(Setting[string]{
		Name: "listen", Default: "localhost:3000", Parse: Address, Buzz: "BUZZ_BIND_ADDR",
		Help: "The relay's address; localhost means 127.0.0.1 and ::1.",
	})
	PublicURL = Define(Setting[string]{
		Name: "public-url", Live: true, Parse: parsePublicURL, Buzz: "RELAY_URL", FromBuzz: parseRelayURL,
		Help: "The URL of a proxy or tunnel that leads to the first community.",
	})
	TrustedProxies = Define(Setting[[]string]{
		Name: "trusted-proxies", Live: true, Parse: ListOf(parseNetwork),
		Help: "Addresses or networks whose X-Forwarded-For header is believed.",
	})
	CORSOrigins = Define(Setting[[]string]{
		Name: "cors-origins", Live: true, Parse: ListOf(parseOrigin), Buzz: "BUZZ_CORS_ORIGINS",
		Help: "Origins of the web pages that may use the relay.",
	})
	PairingURL = Define(Setting[string]{
		Name: "pairing-url", Live: true, Parse: parseSocketURL, Buzz: "BUZZ_PAIRING_RELAY_URL",
		Help: "A ws or wss URL at which clients pair devices, in place of this relay.",
	})
	TLSCert = Define(Setting[string]{
		Name: "tls-cert", Parse: Path,
		Help: "A PEM certificate chain, to serve TLS directly. Renewals are picked up.",
	})
	TLSKey = Define(Setting[string]{
		Name: "tls-key", Parse: Path,
		Help: "The PEM private key of tls-cert.",
	})
)

// How much anyone may say.
var (
	MessagesPerMin = Define(Setting[int]{
		Name: "messages-per-min", Live: true, Default: defaults.Limits.HumanMessagesPerMin, Parse: Positive,
		Buzz: "BUZZ_RATE_LIMIT_HUMAN_MESSAGES_PER_MIN",
		Help: "Stored events that one person may send in a minute.",
	})
	AgentMessagesPerMin = Define(Setting[int]{
		Name: "agent-messages-per-min", Live: true, Default: defaults.Limits.AgentMessagesPerMin, Parse: Positive,
		Buzz: "BUZZ_RATE_LIMIT_AGENT_STANDARD_MESSAGES_PER_MIN",
		Help: "Stored events that one agent may send in a minute.",
	})
	APICallsPerMin = Define(Setting[int]{
		Name: "api-calls-per-min", Live: true, Default: defaults.Limits.APICallsPerMin, Parse: Positive,
		Buzz: "BUZZ_RATE_LIMIT_HUMAN_API_CALLS_PER_MIN",
		Help: "HTTP calls that one key may make in a minute.",
	})
	WSEventsPerSec = Define(Setting[int]{
		Name: "ws-events-per-sec", Live: true, Default: defaults.Limits.WSEventsPerSec, Parse: Positive,
		Buzz: "BUZZ_RATE_LIMIT_HUMAN_WS_EVENTS_PER_SEC",
		Help: "Subscriptions, typing and presence events that one key may send in a second.",
	})
	ConnectionsPerMin = Define(Setting[int]{
		Name: "connections-per-min", Live: true, Default: defaults.Limits.ConnectionsPerMin, Parse: Positive,
		Help: "New connections and failed claims that one address may make in a minute.",
	})
	MaxConnections = Define(Setting[int]{
		Name: "max-connections", Live: true, Default: defaults.MaxConnections, Parse: Positive, Buzz: "BUZZ_MAX_CONNECTIONS",
		Help: "Sockets that may be open at once.",
	})
	MaxFrameBytes = Define(Setting[int]{
		Name: "max-frame-bytes", Default: defaults.MaxFrameBytes, Parse: Positive, Buzz: "BUZZ_MAX_FRAME_BYTES",
		Help: "The size of the largest WebSocket message.",
	})
	ExtraKinds = Define(Setting[[]string]{
		Name: "extra-kinds", Live: true, Parse: ListOf(parseKind),
		Help: "Further event kinds to accept, for the readers of the channel that they name and of what they point at.",
	})
)

// How the program runs.
var (
	Metrics = Define(Setting[string]{
		Name: "metrics", Parse: Address, Buzz: "BUZZ_METRICS_PORT",
		Help: "An address on which to serve Prometheus metrics at /metrics.",
	})
	LogLevel = Define(Setting[string]{
		Name: "log-level", Default: "info", Parse: OneOf("debug", "info", "warn", "error"), Live: true, Local: true,
		Help: "The least important kind of log line to write: debug, info, warn or error.",
	})
	LogFormat = Define(Setting[string]{
		Name: "log-format", Default: "text", Parse: OneOf("text", "json"), AtLaunch: true,
		Help: "The form of log lines: text or json.",
	})
	KeyStore = Define(Setting[string]{
		Name: "key-store", Parse: OneOf("keychain", "file"), AtLaunch: true,
		Help: "Where to keep the keys, keychain or file. Existing keys are moved there.",
	})
)

// What only a variable can give: a flag would show the key to other users, and
// a join policy is otherwise kept with its community.
var (
	RelayKey = Define(Setting[string]{
		Name: "relay-key", Parse: parseSecretKey, Buzz: "BUZZ_RELAY_PRIVATE_KEY", EnvOnly: true, Secret: true,
		Help: "The relay's secret key, as an nsec or hex, in place of a stored one.",
	})
	Terms = Define(Setting[string]{
		Name: "terms-markdown", Parse: Text, Buzz: "BUZZ_TERMS_OF_SERVICE_MARKDOWN", EnvOnly: true,
		Help: "The terms in the first community's join policy.",
	})
	Privacy = Define(Setting[string]{
		Name: "privacy-markdown", Parse: Text, Buzz: "BUZZ_PRIVACY_POLICY_MARKDOWN", EnvOnly: true,
		Help: "The privacy notice in the first community's join policy.",
	})
	RequireAge = Define(Setting[bool]{
		Name: "require-age", Parse: Bool, Buzz: "BUZZ_AGE_ATTESTATION_REQUIRED", EnvOnly: true,
		Help: "Ask for an age statement in the first community's join policy.",
	})
)

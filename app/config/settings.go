package config

// Who the relay is and whom it lets in.
var (
	Name = Define(Setting[string]{
		Name: "name", Default: "Skep", Parse: parseName, Live: true,
		Help: "The name that clients and the invite page show.",
	})
	Owner = Define(Setting[string]{
		Name: "owner", Parse: parseKey, Buzz: "RELAY_OWNER_PUBKEY", Live: true,
		Help: "The owner of the first community, as an npub or hex key.",
	})
	Open = Define(Setting[bool]{
		Name: "open", Parse: Bool, Buzz: buzzMembership, FromBuzz: parseNegated,
		Help: "Let in any key that can reach the relay, not only members.",
	})
	AgentsViaOwner = Define(Setting[bool]{
		Name: "agents-via-owner", Parse: Bool, Buzz: "BUZZ_ALLOW_NIP_OA_AUTH",
		Help: "Let in an agent when the owner who vouches for it is a member.",
	})
	Allowlist = Define(Setting[bool]{
		Name: "allowlist", Parse: Bool, Buzz: "BUZZ_PUBKEY_ALLOWLIST",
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
		Name: "public-url", Parse: parsePublicURL, Buzz: "RELAY_URL", FromBuzz: parseRelayURL,
		Help: "The URL of a proxy or tunnel that leads to the first community.",
	})
	TrustedProxies = Define(Setting[[]string]{
		Name: "trusted-proxies", Parse: ListOf(parseNetwork),
		Help: "Addresses or networks whose X-Forwarded-For header is believed.",
	})
	CORSOrigins = Define(Setting[[]string]{
		Name: "cors-origins", Parse: ListOf(parseOrigin), Buzz: "BUZZ_CORS_ORIGINS",
		Help: "Origins of the web pages that may use the relay.",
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
		Name: "messages-per-min", Default: 60, Parse: Positive, Buzz: "BUZZ_RATE_LIMIT_HUMAN_MESSAGES_PER_MIN",
		Help: "Stored events that one person may send in a minute.",
	})
	AgentMessagesPerMin = Define(Setting[int]{
		Name: "agent-messages-per-min", Default: 120, Parse: Positive, Buzz: "BUZZ_RATE_LIMIT_AGENT_STANDARD_MESSAGES_PER_MIN",
		Help: "Stored events that one agent may send in a minute.",
	})
	APICallsPerMin = Define(Setting[int]{
		Name: "api-calls-per-min", Default: 300, Parse: Positive, Buzz: "BUZZ_RATE_LIMIT_HUMAN_API_CALLS_PER_MIN",
		Help: "HTTP calls that one key may make in a minute.",
	})
	WSEventsPerSec = Define(Setting[int]{
		Name: "ws-events-per-sec", Default: 10, Parse: Positive, Buzz: "BUZZ_RATE_LIMIT_HUMAN_WS_EVENTS_PER_SEC",
		Help: "Subscriptions, typing and presence events that one key may send in a second.",
	})
	ConnectionsPerMin = Define(Setting[int]{
		Name: "connections-per-min", Default: 300, Parse: Positive,
		Help: "New connections and failed claims that one address may make in a minute.",
	})
	MaxConnections = Define(Setting[int]{
		Name: "max-connections", Default: 10000, Parse: Positive, Buzz: "BUZZ_MAX_CONNECTIONS",
		Help: "Sockets that may be open at once.",
	})
)

// How the program runs.
var (
	Metrics = Define(Setting[string]{
		Name: "metrics", Parse: Address, Buzz: "BUZZ_METRICS_PORT",
		Help: "An address on which to serve Prometheus metrics at /metrics.",
	})
	LogLevel = Define(Setting[string]{
		Name: "log-level", Default: "info", Parse: OneOf("debug", "info", "warn", "error"), Live: true,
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

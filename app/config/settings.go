package config

import (
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/storage/blob"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/redis"
)

// This file has the settings about this computer. Those that the relay reads are in
// relay/base/settings/settings.go.

// How the relay is shared. The switch for one network is no
// setting: app/reach/lan remembers it.
var (
	LAN = settings.Define(settings.Setting[bool]{
		Name: "lan", Label: "Share on every network", Group: settings.GroupSharing,
		Help: "Share on every network that this computer joins, without asking.",
		Warning: "Skep will be reachable on every network that this computer joins, a café’s too, with no " +
			"question asked.",
		Parse: settings.Bool, Live: true, Local: true,
	})

	LANName = settings.Define(settings.Setting[string]{
		Name: "lan-name", Label: "Name on the network", Group: settings.GroupSharing,
		Help: "The .local name to answer to while shared, in place of one that Skep makes up. " +
			"Tailscale gets it at the first sign-in.",
		Parse: parseLocalName, Live: true, Local: true,
	})

	Anywhere = settings.Define(settings.Setting[bool]{
		Name: "anywhere", Label: "Share anywhere", Group: settings.GroupSharing,
		Help:    "Get a lasting https address through Tailscale. A server signs in with TS_AUTHKEY.",
		Warning: "Anyone on the internet will be able to reach the relay, unless you keep it to your tailnet.",
		Parse:   settings.Bool,
	})

	TailnetOnly = settings.Define(settings.Setting[bool]{
		Name: "tailnet-only", Label: "Only my tailnet", Group: settings.GroupSharing,
		Help:  "Keep the Tailscale address to the devices of your own tailnet.",
		Parse: settings.Bool,
	})

	Domain = settings.Define(settings.Setting[string]{
		Name: "domain", Label: "Your own domain", Group: settings.GroupSharing,
		Help: "A name that leads to this computer, to serve on port 443 with a certificate that Skep gets " +
			"and renews. It accepts the authority's terms.",
		Parse: parseDomain,
	})

	KeepAwake = settings.Define(settings.Setting[bool]{
		Name: "keep-awake", Label: "Keep this computer awake", Group: settings.GroupSharing,
		Help:  "Keep this computer from sleeping while it is shared and plugged in.",
		Parse: settings.Bool, Live: true, Local: true,
	})
)

// Where repositories are.
var (
	GitDir = settings.Define(settings.Setting[string]{
		Name: "git-dir", Label: "Folder for repositories", Group: settings.GroupGit,
		Help:  "A folder for repositories, in place of git/ in the data folder. Replicas must share it.",
		Parse: Path,
	})
)

// Where uploads are kept, if not in the data folder. Buzz's variables do not count:
// they name Buzz's own bucket.
var (
	S3 = settings.Define(settings.Setting[string]{
		Name: "s3", Label: "Bucket URL", Group: settings.GroupUploads,
		Help: "An S3-compatible endpoint and bucket to keep uploads in, as https://HOST/BUCKET. Files are" +
			" not moved there.",
		Parse: checkedBy(blob.CheckBucketURL),
	})

	S3Region = settings.Define(settings.Setting[string]{
		Name: "s3-region", Label: "Region", Group: settings.GroupUploads,
		Help:  "The bucket's region. If it is empty, the store is asked.",
		Parse: Text,
	})

	S3AccessKey = settings.Define(settings.Setting[string]{
		Name: "s3-access-key", Label: "Access key", Group: settings.GroupUploads,
		Help:  "The id of the key for s3.",
		Parse: Text,
	})

	S3SecretKey = settings.Define(settings.Setting[string]{
		Name: "s3-secret-key", Label: "Secret key", Group: settings.GroupUploads,
		Help:  "The secret of the key for s3.",
		Parse: Text, Secret: true,
	})

	S3VirtualHost = settings.Define(settings.Setting[bool]{
		Name: "s3-virtual-host", Label: "Bucket in the host name", Group: settings.GroupUploads,
		Help:  "Reach the bucket at BUCKET.HOST, for a store that takes no bucket in the path.",
		Parse: settings.Bool,
	})
)

// How the relay is reached.
var (
	Listen = settings.Define(settings.Setting[string]{
		Name: "listen", Label: "Listen on", Group: settings.GroupConnections, Before: settings.TrustedProxies.Name,
		Help:  "The relay's address; localhost means 127.0.0.1 and ::1.",
		Parse: Address, Default: "localhost:3000", Buzz: "BUZZ_BIND_ADDR",
	})

	PublicURL = settings.Define(settings.Setting[string]{
		Name: "public-url", Label: "Public URL", Group: settings.GroupConnections, Before: settings.TrustedProxies.Name,
		Help:  "The URL of a proxy or tunnel that leads to the first community.",
		Parse: parsePublicURL, Live: true, Buzz: "RELAY_URL", FromBuzz: parseRelayURL,
	})

	TLSCert = settings.Define(settings.Setting[string]{
		Name: "tls-cert", Label: "TLS certificate", Group: settings.GroupConnections,
		Help:  "A PEM certificate chain, to serve TLS directly. Renewals are picked up.",
		Parse: Path,
	})

	TLSKey = settings.Define(settings.Setting[string]{
		Name: "tls-key", Label: "TLS key", Group: settings.GroupConnections,
		Help:  "The PEM private key of tls-cert.",
		Parse: Path,
	})
)

// What few operators change.
var (
	ACMEDirectory = settings.Define(settings.Setting[string]{
		Name: "acme-directory", Label: "Certificate authority", Before: settings.MaxFrameBytes.Name,
		Help:    "The ACME directory that the certificates for anywhere and domain come from.",
		Parse:   settings.URLOf("an https URL", "https"),
		Default: "https://acme-v02.api.letsencrypt.org/directory",
	})

	LogLevel = settings.Define(settings.Setting[string]{
		Name: "log-level", Label: "Log level", Before: settings.MaxFrameBytes.Name,
		Help:    "The least important kind of log line to write: debug, info, warn or error.",
		Choices: []string{"debug", "info", "warn", "error"}, Default: "info", Live: true, Local: true,
	})

	Redis = settings.Define(settings.Setting[string]{
		Name: "redis", Label: "Redis URL",
		Help: "The URL of a Redis to keep quotas and used tokens in, and to join replicas through. While " +
			"it is down, callers are refused.",
		Parse: checkedBy(redis.CheckURL), Secret: true,
	})

	Metrics = settings.Define(settings.Setting[string]{
		Name: "metrics", Label: "Metrics",
		Help:  "An address on which to serve Prometheus metrics at /metrics.",
		Parse: Address, Buzz: "BUZZ_METRICS_PORT",
	})
)

// What is read only at the start, and so is not in the console.
var (
	Owner = settings.Define(settings.Setting[string]{
		Name:  "owner",
		Help:  "An npub or hex key that each start makes the first community's owner.",
		Parse: parseKey, AtLaunch: true, Buzz: "RELAY_OWNER_PUBKEY",
	})

	LogFormat = settings.Define(settings.Setting[string]{
		Name:    "log-format",
		Help:    "The form of log lines: text or json.",
		Choices: []string{"text", "json"}, Default: "text", AtLaunch: true,
	})

	KeyStore = settings.Define(settings.Setting[string]{
		Name:    "key-store",
		Help:    "Where to keep the keys, keychain or file. Existing keys are moved there.",
		Choices: []string{"keychain", "file"}, AtLaunch: true,
	})

	Database = settings.Define(settings.Setting[string]{
		Name: "database",
		Help: `The URL of a PostgreSQL database to use in place of the data folder's own. "skep migrate" ` +
			"copies the data there.",
		Parse: checkedBy(postgres.CheckURL), AtLaunch: true, Secret: true,
	})
)

// What only a variable can give: a flag would show the key to other users, and
// a join policy is otherwise kept with its community.
var (
	RelayKey = settings.Define(settings.Setting[string]{
		Name:  "relay-key",
		Help:  "The relay's secret key, as an nsec or hex, in place of a stored one.",
		Parse: parseSecretKey, EnvOnly: true, Secret: true, Buzz: "BUZZ_RELAY_PRIVATE_KEY",
	})

	Terms = settings.Define(settings.Setting[string]{
		Name:  "terms-markdown",
		Help:  "The terms in the first community's join policy.",
		Parse: Text, EnvOnly: true, Buzz: "BUZZ_TERMS_OF_SERVICE_MARKDOWN",
	})

	Privacy = settings.Define(settings.Setting[string]{
		Name:  "privacy-markdown",
		Help:  "The privacy notice in the first community's join policy.",
		Parse: Text, EnvOnly: true, Buzz: "BUZZ_PRIVACY_POLICY_MARKDOWN",
	})

	RequireAge = settings.Define(settings.Setting[bool]{
		Name:  "require-age",
		Help:  "Ask for an age statement in the first community's join policy.",
		Parse: settings.Bool, EnvOnly: true, Buzz: "BUZZ_AGE_ATTESTATION_REQUIRED",
	})
)

package api

import (
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/base/monitor"
)

var (
	// GetStatus returns the status of the relay and of the community.
	GetStatus = declare[None, Status]("GET /status")

	// Retry tries again to start a relay that did not start.
	Retry = declare[None, Status]("POST /retry")

	// SetUp names the community and its owner.
	SetUp = declare[Setup, Status]("POST /setup")

	// MoveToKeychain moves the two secret keys from files into the system's keychain.
	MoveToKeychain = declare[None, None]("POST /keychain")

	// GetActivity returns who is online, and the traffic since the relay opened, up to an hour.
	GetActivity = declare[None, Activity]("GET /activity")

	// AwaitChange answers once people, invites, channels or anything else that the operator manages has
	// changed since a version, or after a minute with the same version. Without one it answers at once.
	AwaitChange = declare[SinceVersion, ChangeVersion]("GET /changes")
)

// State says whether the relay answers clients.
type State string

// The states.
const (
	Starting State = "starting"
	Running  State = "running"
	Stopped  State = "stopped"
)

// Status is what runs and who can reach it. What is in the database is left
// empty while a Problem stands in the way.
type Status struct {
	State     State          `json:"state"`
	Problem   *problem.Error `json:"problem"`
	SetupDone bool           `json:"setup_done"`
	Version   string         `json:"version"`

	DataDir     string         `json:"data_dir"`
	KeyStore    keychain.Store `json:"key_store" ts:"| ''"`
	KeyLocation string         `json:"key_location"`

	Name           string `json:"name"`
	Open           bool   `json:"open"`
	AgentsViaOwner bool   `json:"agents_via_owner"`
	Allowlist      bool   `json:"allowlist"`
	// WhoGetsIn says in a sentence what the three above come to.
	WhoGetsIn string `json:"who_gets_in"`
	// AccessKnown is false, and the four above say nothing, while the settings cannot be read.
	AccessKnown bool `json:"access_known"`

	URL        string   `json:"url"`
	HTTPURL    string   `json:"http_url"`
	MetricsURL string   `json:"metrics_url"`
	Listen     []string `json:"listen"`
	StartedAt  int64    `json:"started_at"`
	// Shared means that other computers can connect. NewNetwork means that they cannot
	// here until the operator says so.
	Shared     bool `json:"shared"`
	NewNetwork bool `json:"new_network"`

	RelayPubkey string `json:"relay_pubkey"`
	HostPubkey  string `json:"host_pubkey"`
	OwnerPubkey string `json:"owner_pubkey"`
	OwnerNpub   string `json:"owner_npub"`

	Members     int      `json:"members"`
	Connections int      `json:"connections"`
	Notices     []string `json:"notices"`
}

// Setup holds the answers to the first run's questions. An answer that is left
// out changes nothing.
type Setup struct {
	Name           string `json:"name"`
	Owner          string `json:"owner"`
	AgentsViaOwner *bool  `json:"agents_via_owner"`
}

// Activity is who is online, and the last hour's traffic. A message is any event that
// a key sent and that was stored in a channel.
type Activity struct {
	// People and Agents count the keys that are online.
	People int `json:"people"`
	Agents int `json:"agents"`
	// Online lists the busiest of them.
	Online       []Online `json:"online"`
	AgentsPaused bool     `json:"agents_paused"`
	// ByPeople and ByAgents are the messages of each minute, ending with the present one.
	ByPeople monitor.Hour `json:"by_people"`
	ByAgents monitor.Hour `json:"by_agents"`
}

// Online is a key that has a socket open, or has just sent a message.
type Online struct {
	Person
	Agent       bool `json:"agent"`
	Connections int  `json:"connections"`
	LastMinute  int  `json:"last_minute"`
	LastHour    int  `json:"last_hour"`
	// Paused is the key's own switch, whatever those of its owner and of all agents say.
	Paused bool `json:"paused"`
}

// SinceVersion is the version that the caller last heard of.
type SinceVersion struct {
	Since string `json:"-" query:"since"`
}

// ChangeVersion differs after each change. It has no other meaning.
type ChangeVersion struct {
	Version string `json:"version"`
}

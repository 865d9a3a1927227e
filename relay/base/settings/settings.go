// Package settings holds the operator's choices that the relay follows. They are
// the same for every community, and can change while the relay runs.
package settings

import (
	"net/netip"
	"sync/atomic"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/protocol"
)

// Settings is one consistent set of choices. It is never changed once in use.
type Settings struct {
	Open      bool // admit any key, not just the roster
	Agents    bool // admit agents through owners who are on the roster
	Allowlist bool // also require each key to be on the allowlist

	AgentsPaused bool // no key that has an owner may write

	Limits         admission.Limits
	MaxConnections int
	MaxFrameBytes  int
	Git            GitLimits
	Files          Files

	Origins        []string       // web origins that may call the relay
	TrustedProxies []netip.Prefix // peers whose forwarding headers count
	ExtraKinds     []int          // further kinds to accept as plain global events
	PairingURL     string         // NIP-11's pairing_relay_url

	WebhookCallsPerMin int      // to each webhook
	WorkflowHosts      []string // local hosts that workflows may call, as host or host:port
}

// Default returns the settings of a private relay with Buzz's limits.
func Default() Settings {
	return Settings{
		Limits:         admission.DefaultLimits,
		Files:          Files{Reads: ReadsAuto, UploadsPerMin: 30},
		MaxConnections: 10_000,
		MaxFrameBytes:  protocol.MaxFrameBytes,

		WebhookCallsPerMin: 60,
		Git:                DefaultGitLimits,
	}
}

// Live holds the settings in force.
type Live = atomic.Pointer[Settings]

// Package env is what the parts of one relay share.
package env

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Env is set up once; each of its parts is safe for concurrent use.
type Env struct {
	DB       store.DB
	RelayKey *protocol.Signer // signs what the relay says
	HostKey  *protocol.Signer // signs what the operator does
	Clock    clockwork.Clock
	Log      *slog.Logger
	Metrics  *monitor.Metrics
	Peers    Peers // nil if no other process can write to DB

	Settings   atomic.Pointer[settings.Values]
	Directory  community.Directory
	DoorLog    monitor.DoorLog
	Loops      monitor.Loops
	AgentLoops monitor.AgentLoops
	Traffic    monitor.Traffic

	// Stored fires after a commit that may have left work for later.
	Stored Signal
	// Managed fires after a change to what the operator manages: people, invites, channels and the like,
	// and who is connected.
	Managed Signal
}

// Peers are the other processes that write to the database.
type Peers interface {
	// CatchUp returns once all that they committed before the call is in force here.
	CatchUp(ctx context.Context) error
}

// CatchUp must come before an answer that rests on what is held in memory: settings,
// hosts or a socket's pass. It must not be called inside a transaction.
func (e *Env) CatchUp(ctx context.Context) error {
	if e.Peers == nil {
		return nil
	}
	return e.Peers.CatchUp(ctx)
}

// Membership returns the membership rules in force at a time, over a transaction's standings.
func (e *Env) Membership(members member.Store, now time.Time) member.Membership {
	return member.Membership{Store: members, Settings: e.Settings.Load(), HostKey: e.HostKey.Public(), Now: now}
}

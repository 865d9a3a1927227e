// Package act is how a feature's rules learn who is acting, and say what else
// must follow. A feature changes its own store and records effects here; package
// ingest applies them in the same transaction, or just after it commits.
package act

import (
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

// Act is one write in progress. It belongs to the goroutine that runs the write.
type Act struct {
	Community *community.Community
	Settings  *settings.Values
	RelayKey  string
	HostKey   string
	Now       time.Time

	Actor    string // the key that is acting
	Operator bool   // with the operator's authority, which is above every role
	// Event is the event being handled, or nil. Until it is stored, a rule may
	// set its channel, audience and thread.
	Event *history.Entry

	Effects
}

// Effects is what follows from an act.
type Effects struct {
	Reply    string // the text of the OK
	Drafts   []Draft
	Audits   []audit.Entry
	Departed []string         // keys that left the community, whose traces other features clear
	Outdated []history.List   // long lists that lack a new member
	Erased   []*history.Entry // events taken out of history, which other features may rest on
	Change   Change
	Followup []func()
}

// Draft is an event for the relay to sign.
type Draft struct {
	protocol.Draft
	Channel   string
	Audience  protocol.Audience
	Cited     []string
	Transient bool // delivered live, and not stored
}

// Change is what a committed act means for the sockets that are open.
type Change struct {
	Community community.ID
	Cause     string            // the id of the event behind it, or ""
	Records   []protocol.Record // to deliver, in order
	Keys      []string          // whose standing changed
	Channels  []string          // whose members or visibility changed
	Evictions []Eviction
	Managed   bool // the operator's lists may have changed
	Directory bool // a community's name, icon or hosts changed
	Retention bool // a retention changed

	// What only other replicas need to be told.
	Settings bool     // those that they share changed
	Work     bool     // a worker has something new to do
	Absent   []string // keys whose presence ended with their last socket on this replica
	Replica  string   // where it was committed, or "" for here
}

// AffectsMemory reports whether the change bears on anything that a relay holds in memory.
func (c Change) AffectsMemory() bool {
	return len(c.Records)+len(c.Keys)+len(c.Channels)+len(c.Absent) > 0 ||
		c.Managed || c.Directory || c.Settings || c.Work
}

// Eviction ends a key's subscriptions to a channel, even if it may still read it.
type Eviction struct {
	Channel string
	Key     string // "" for everyone
}

// Emit has the relay sign, store and deliver an event. A replaceable one always
// takes the place of the one before.
func (a *Act) Emit(draft Draft) { a.Drafts = append(a.Drafts, draft) }

// Outdate has the relay sign one of its lists anew, soon after the write.
func (a *Act) Outdate(list history.List) {
	if !slices.Contains(a.Outdated, list) {
		a.Outdated = append(a.Outdated, list)
	}
}

// Deliver sends a signed record to live subscribers, without storing it.
func (a *Act) Deliver(record protocol.Record) { a.Change.Records = append(a.Change.Records, record) }

// Audit adds an entry to the audit log.
func (a *Act) Audit(action, object string, fields audit.Fields) {
	a.Audits = append(a.Audits, audit.Entry{
		Time: a.Now.Unix(), Action: action, Actor: a.Actor, Operator: a.Operator,
		Object: object, Detail: fields.Detail(),
	})
}

// KeyChanged has the sockets of a key, and of its agents, admitted anew or closed.
func (a *Act) KeyChanged(key string) { a.Change.Keys = appendNew(a.Change.Keys, key) }

// ChannelChanged has live delivery learn anew who may read a channel.
func (a *Act) ChannelChanged(id string) { a.Change.Channels = appendNew(a.Change.Channels, id) }

// Evict ends the subscriptions of a key, or with "" of everyone, to a channel.
func (a *Act) Evict(channel, key string) {
	a.ChannelChanged(channel)
	a.Change.Evictions = append(a.Change.Evictions, Eviction{channel, key})
}

// AfterCommit runs f on the writer's goroutine once the act is on disk. It must
// not block, and is lost in a crash: use it to wake a worker that reads rows.
func (a *Act) AfterCommit(f func()) { a.Followup, a.Change.Work = append(a.Followup, f), true }

// AlreadyProcessed is the reply to a command that was carried out before.
const AlreadyProcessed = "duplicate: already processed"

// CommandWindow is how far the time of a command that is not stored may be from
// the relay's, in seconds.
const CommandWindow = 120

// Drift returns how many seconds the event's time is from the relay's, either way.
func (a *Act) Drift() int64 { return max(a.Ahead(), -a.Ahead()) }

// Ahead is Drift with a sign: it is negative for an event that is dated in the past.
func (a *Act) Ahead() int64 { return a.Event.Time() - a.Now.Unix() }

// CheckFresh refuses a command whose time is outside the CommandWindow.
func (a *Act) CheckFresh() error {
	if a.Drift() > CommandWindow {
		return protocol.Invalid("event timestamp out of range: created_at=%d, now=%d, delta=%ds (max ±120s)",
			a.Event.Time(), a.Now.Unix(), a.Ahead()).ClockOff(a.Ahead())
	}
	return nil
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

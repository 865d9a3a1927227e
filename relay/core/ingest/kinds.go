package ingest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// kind is a row of the kind table: all that the pipeline knows about some kinds.
// The rules themselves live with their features.
type kind struct {
	Kinds   []int
	Refusal *protocol.Refusal // if set, no client may send these

	Scope         auth.Scope
	ScopeFor      func(*protocol.Event) auth.Scope // in place of Scope
	SocketOnly    bool
	AnySigner     bool  // need not be signed by the caller
	Backdated     int64 // seconds that it may be older than other events
	DuringTimeout bool  // a key that is timed out may still send it
	AnyStanding   bool  // so may one that is paused, banned or no member

	// Place sets the event's channel; without it the event is global. The actor
	// needs access to that channel, and it must not be archived, unless OwnAccess
	// leaves both to the rules.
	Place     rule
	OwnAccess bool
	Audience  protocol.Audience
	Threaded  bool // it may be a reply
	// Unconfined lets those read it who may not read what it points at. It is for lists, which
	// say nothing about what they name, and which their authors must be able to read back.
	Unconfined bool

	Check   rule // may refuse, and must not write
	Command rule // may refuse and write, before the event is stored; costs a savepoint
	Stored  rule // may write, after the event is stored, and must not refuse

	Keep       keep
	Searchable bool
}

type rule func(*Tx) error

type keep int

const (
	stored        keep = iota // and delivered live
	storedQuietly             // and not delivered
	notStored                 // delivered, unless it is a command
)

// kindTable joins the features' rows. A kind has one row.
func kindTable() map[int]*kind {
	table := map[int]*kind{}
	for _, row := range slices.Concat(
		plainKinds(),
		rosterKinds(),
		channelKinds(),
		messageKinds(),
		workflowKinds(),
		gitKinds(),
		agentKinds(),
		moderationKinds(),
		erasureKinds(),
	) {
		for _, number := range row.Kinds {
			if table[number] != nil {
				panic(fmt.Sprintf("ingest: kind %d has two rows", number))
			}
			table[number] = &row
		}
	}

	return table
}

// The rows of kinds that the table does not list.
var (
	unknownKind   = &kind{Refusal: errUnknownKind}
	ephemeralKind = &kind{Scope: auth.MessagesWrite, SocketOnly: true, Place: inNamedChannelIfAny, Keep: notStored}
	extraKind     = &kind{Scope: auth.MessagesWrite, Place: inNamedChannelIfAny}
)

var errRelayOnly = protocol.Refuse(http.StatusBadRequest, "restricted: relay-only kind")

func (p *Pipeline) row(number int) *kind {
	switch row := p.kinds[number]; {
	case row != nil:
		return row
	case protocol.IsEphemeral(number):
		return ephemeralKind
	case slices.Contains(settings.ExtraKinds.Get(p.env.Settings.Load()), strconv.Itoa(number)):
		return extraKind
	}
	return unknownKind
}

func (k *kind) scope(e *protocol.Event) auth.Scope {
	if k.ScopeFor != nil {
		return k.ScopeFor(e)
	}
	return k.Scope
}

// using makes a rule of a feature's method.
func using[T any](bind func(*Tx) T, method func(T) error) rule {
	return func(tx *Tx) error { return method(bind(tx)) }
}

// inTurn makes one rule of several, which ends at the first refusal.
func inTurn(rules ...rule) rule {
	return func(tx *Tx) error {
		for _, r := range rules {
			if err := r(tx); err != nil {
				return err
			}
		}
		return nil
	}
}

func inNamedChannel(tx *Tx) error {
	tx.Event.Channel = tx.Event.NamedChannel()
	if tx.Event.Channel == "" {
		return protocol.Invalid("channel-scoped events must include an h tag")
	}
	return nil
}

// orInOwnPrivateChannel keeps an event that would be global in the private channel that it
// names, if its author is a member: NIP-29 clients post notes and articles to groups so.
// Any other h tag is ignored, as Buzz ignores them all.
func orInOwnPrivateChannel(tx *Tx) error {
	id := tx.Event.NamedChannel()
	if id == "" || tx.Event.Channel != "" {
		return nil
	}

	c, err := channel.Live(tx.Channels, id)
	if c == nil || !c.Private {
		return err
	}

	role, err := tx.Channels.Role(id, tx.Actor)
	if role != channel.None || tx.Operator {
		tx.Event.Channel = id
	}
	return err
}

func inNamedChannelIfAny(tx *Tx) error {
	tx.Event.Channel = tx.Event.NamedChannel()
	return nil
}

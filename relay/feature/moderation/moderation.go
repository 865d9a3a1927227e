// Package moderation is what members tell those in charge, and what those do about
// it: feedback, reports and their resolutions, bans and timeouts, and the notices
// that tell people of these.
package moderation

import (
	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Action is one thing that a moderator did.
type Action struct {
	ID          string
	Actor       string
	Name        string // as Buzz's clients spell it, such as "ban" or "resolve:delete"
	TargetKey   string
	TargetEvent string
	Channel     string
	Reason      string // which those concerned are told
	CreatedAt   int64
}

// Store keeps a community's reports and its moderators' actions.
type Store interface {
	PutReport(report Report) error
	// Report returns the report that has this id, or came in this event, or nil.
	Report(id string) (*Report, error)
	// Reports returns up to most reports, newest first. The status "" is any.
	Reports(status Status, most int) ([]Report, error)

	AddAction(action Action) error
	// Action returns the action that has this id, or nil.
	Action(id string) (*Action, error)
	// Actions returns up to most actions, newest first.
	Actions(most int) ([]Action, error)
}

// Rules moderate on behalf of an act's actor. They build on the rules of channels,
// since a notice is a direct message.
type Rules struct {
	channel.Rules
	Records Store
	Files   media.Store
}

// MaxListed is the most reports or actions that one read returns.
const MaxListed = 500

// maxTextBytes bounds a report's note and a moderator's reason.
const maxTextBytes = 8 << 10

// NotModerator refuses a key that is neither the owner nor an admin.
func NotModerator(key string) error {
	return protocol.Restricted("moderator access required").By(key).
		Because(protocol.CauseRoleMissing, "It tried to moderate, but is neither the owner nor an admin.")
}

func (r Rules) roster() member.Roster { return member.Roster{Act: r.Act, Store: r.Standings} }

// command makes the checks that kinds 9040 to 9044 share, and then runs one, once.
func (r Rules) command(run func() error) error {
	if err := r.CheckFresh(); err != nil {
		return err
	}
	role, err := r.roster().ActorRole()
	if err != nil {
		return err
	}
	if !role.Manages() {
		return NotModerator(r.Actor)
	}
	return r.roster().Once(run)
}

// record completes and stores an action, and returns its id.
func (r Rules) record(action Action) (string, error) {
	if len(action.Reason) > maxTextBytes {
		return "", protocol.Invalid("reason exceeds maximum size of %d bytes", maxTextBytes)
	}
	action.ID, action.Actor, action.CreatedAt = newID(), r.Actor, r.Now.Unix()
	return action.ID, r.Records.AddAction(action)
}

// newID returns a UUID that sorts after the earlier ones, which orders the rows of one second.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

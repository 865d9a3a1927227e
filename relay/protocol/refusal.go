package protocol

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Refusal is an error meant for the client. The transports turn it into an OK,
// a CLOSED or an HTTP reply; any other error is logged and shown as internal.
type Refusal struct {
	Status     int           // for HTTP
	Text       string        // what the client reads, with its NIP-01 prefix if it has one
	RetryAfter time.Duration // when to try again, if waiting helps

	// The rest is for the operator's door log, and never reaches the client.
	Cause   Cause  // "" if no gate was involved
	Detail  string // the real cause in a sentence, free of secrets
	Key     string // who was refused, if a signature proved it
	Subject string // what a fix would act on: a host, a scope, an invite's id

	original error
}

// Cause names the gate that turned a caller away, and why.
type Cause string

// The causes. Features may add their own.
const (
	CauseUnknownHost     Cause = "unknown_host"
	CauseForeignOrigin   Cause = "foreign_origin"
	CauseBadAuth         Cause = "bad_auth"
	CauseNoAuth          Cause = "no_auth"
	CauseAuthTimeout     Cause = "auth_timeout"
	CauseClockSkew       Cause = "clock_skew"
	CauseWrongURL        Cause = "wrong_url"
	CauseReplay          Cause = "replayed_token"
	CauseNotMember       Cause = "not_member"
	CauseNotAllowlisted  Cause = "not_allowlisted"
	CauseAgentsOff       Cause = "agents_off"
	CauseBadAttestation  Cause = "bad_attestation"
	CausePaused          Cause = "paused"
	CauseBanned          Cause = "banned"
	CauseTimedOut        Cause = "timed_out"
	CauseScopeMissing    Cause = "scope_missing"
	CauseRoleMissing     Cause = "role_missing"
	CauseNotInChannel    Cause = "not_in_channel"
	CauseForbidden       Cause = "forbidden"
	CauseQuota           Cause = "quota"
	CauseUnavailable     Cause = "store_unavailable"
	CauseInviteInvalid   Cause = "invite_invalid"
	CauseInviteExpired   Cause = "invite_expired"
	CauseInviteExhausted Cause = "invite_exhausted"
	CauseInviteRevoked   Cause = "invite_revoked"
	CausePolicyRequired  Cause = "policy_required"
	CauseSlowReader      Cause = "slow_reader"
	CauseLoop            Cause = "reconnect_loop"
)

// Refuse makes a refusal with an HTTP status and a text.
func Refuse(status int, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Text: fmt.Sprintf(format, args...)}
}

// Invalid refuses an event that breaks a rule.
func Invalid(format string, args ...any) *Refusal {
	return Refuse(http.StatusBadRequest, "invalid: "+format, args...)
}

// Restricted refuses something that the caller has no right to do.
func Restricted(format string, args ...any) *Refusal {
	return Refuse(http.StatusForbidden, "restricted: "+format, args...)
}

// Duplicate refuses an event whose effect is there already. Over HTTP it is a
// 200 with "accepted": false, which is all that Buzz Desktop tolerates.
func Duplicate(text string) *Refusal { return Refuse(http.StatusOK, "duplicate: %s", text) }

// Error returns the client's text.
func (r *Refusal) Error() string { return r.Text }

// Unwrap returns the refusal that this one is a copy of, so that errors.Is finds it.
func (r *Refusal) Unwrap() error { return r.original }

func (r *Refusal) copy() *Refusal {
	c := *r
	c.original = r
	return &c
}

// Because returns a copy that tells the door log the real cause.
func (r *Refusal) Because(cause Cause, format string, args ...any) *Refusal {
	c := r.copy()
	c.Cause, c.Detail = cause, fmt.Sprintf(format, args...)
	return c
}

// ClockOff returns a copy that blames the caller's clock, which is that many seconds
// ahead of the relay's, or behind it if they are negative.
func (r *Refusal) ClockOff(seconds int64) *Refusal {
	direction := "ahead of"
	if seconds < 0 {
		seconds, direction = -seconds, "behind"
	}
	return r.Because(CauseClockSkew, "Its clock is %d seconds %s this computer's.", seconds, direction)
}

// By returns a copy that names the refused key.
func (r *Refusal) By(key string) *Refusal {
	c := r.copy()
	c.Key = key
	return c
}

// About returns a copy that names what a fix would act on.
func (r *Refusal) About(subject string) *Refusal {
	c := r.copy()
	c.Subject = subject
	return c
}

// ShownAs returns a refusal with r's cause that is other to the client, and to errors.Is.
func (r *Refusal) ShownAs(other *Refusal) *Refusal {
	c := *r
	c.Status, c.Text, c.original = other.Status, other.Text, other
	return &c
}

// Reworded is ShownAs for a transport whose clients expect their own words.
func (r *Refusal) Reworded(status int, text string) *Refusal {
	return r.ShownAs(&Refusal{Status: status, Text: text})
}

// AsRefusal returns the refusal in err's chain, or nil.
func AsRefusal(err error) *Refusal {
	refusal, _ := errors.AsType[*Refusal](err)
	return refusal
}

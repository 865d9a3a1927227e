package member

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

// The refusals of a key that may not enter.
var (
	ErrNotMember = protocol.Restricted("not a relay member")
	ErrBanned    = protocol.Refuse(http.StatusForbidden, "blocked: you are banned from this community")

	errPaused = protocol.Restricted("the operator has paused this key")
)

// Decision is the way by which a key came in. The fourth decision is a refusal.
type Decision int

// The decisions.
const (
	OpenRelay Decision = iota + 1 // anyone may
	OnRoster
	ViaOwner // its owner is on the roster, and vouches for it
)

// Pass is an admitted key and what it may do. It is true of one moment: a socket's
// pass is issued anew when a standing that it rests on changes.
type Pass struct {
	auth.Identity
	Decision Decision
	Role     Role
	Scopes   auth.Scopes // its own, within those of its owners
	Owners   []string    // its owner first, then that one's, and so on
	Guests   []string    // those of itself and its owners that are guests
	NewOwner bool        // the first of them is not recorded yet
	Expires  int64       // when the tag that it came in by runs out, or auth.Forever

	hostKey      string
	pausedKey    string // the nearest of itself and its owners that is paused
	agentsPaused bool
	timeoutUntil int64
	budgeted     []string // those of itself and its owners that have a budget
}

// IsAgent reports whether the key has an owner.
func (p Pass) IsAgent() bool { return len(p.Owners) > 0 }

// Member returns the key whose share of the relay the pass uses: the last of its owners, or
// its own. Each agent that the operator has added counts as a member of its own.
func (p Pass) Member() string {
	member := p.Key
	for _, owner := range p.Owners {
		if owner != p.hostKey {
			member = owner
		}
	}
	return member
}

// RestsOn reports whether a change to that key's standing could change the pass.
func (p Pass) RestsOn(key string) bool { return key == p.Key || slices.Contains(p.Owners, key) }

// Require refuses a pass that lacks a scope.
func (p Pass) Require(scope auth.Scope) error {
	if !p.Scopes.Has(scope) {
		return auth.MissingScope(p.Key, scope)
	}
	return nil
}

// MayAct refuses a key that is paused: by itself, through an owner, or with all agents.
// It guards the writes that a timeout spares.
func (p Pass) MayAct() error {
	switch {
	case p.pausedKey != "":
		who := map[bool]string{true: "it", false: "its owner"}[p.pausedKey == p.Key]
		return errPaused.By(p.Key).About(p.pausedKey).
			Because(protocol.CausePaused, "It tried to write while %s was paused.", who)
	case p.agentsPaused && p.IsAgent():
		return errPaused.By(p.Key).Because(protocol.CausePaused, "It tried to write while all agents were paused.")
	}
	return nil
}

// MayWrite refuses a key that is paused or timed out, or whose owner is.
func (p Pass) MayWrite(now time.Time) error {
	if err := p.MayAct(); err != nil {
		return err
	}
	if now.Unix() >= p.timeoutUntil {
		return nil
	}
	return protocol.Restricted("you are timed out until %d", p.timeoutUntil).By(p.Key).
		Because(protocol.CauseTimedOut, "It tried to write during a timeout.")
}

// Membership applies the membership rules at one moment.
type Membership struct {
	Store    Store
	Settings *settings.Values
	HostKey  string
	Now      time.Time
}

// Screen makes the checks that hold for members and newcomers alike: bans, of the
// key and of its owners, and the allowlist. The pass has no Decision yet.
func (m Membership) Screen(id auth.Identity) (Pass, error) {
	self, err := m.Store.Get(id.Key)
	if err != nil {
		return Pass{}, err
	}

	paused := settings.AgentsPaused.Get(m.Settings)
	pass := Pass{Identity: id, Role: self.Role, Expires: auth.Forever, agentsPaused: paused}
	pass.hostKey = m.HostKey
	if err := m.inherit(&pass, self); err != nil {
		return Pass{}, err
	}

	switch {
	case self.Retired:
		return Pass{}, ErrNotMember.By(id.Key).Because(protocol.CauseNotMember, "The operator retired this key.")
	case settings.Allowlist.Get(m.Settings) && !self.Allowlisted && id.Key != m.HostKey:
		return Pass{}, ErrNotMember.By(id.Key).Because(protocol.CauseNotAllowlisted, "It is not on the allowlist.")
	}
	return pass, nil
}

// Admit decides whether a key may come in, and with what rights.
func (m Membership) Admit(id auth.Identity) (Pass, error) {
	pass, err := m.Screen(id)
	if err != nil {
		return Pass{}, err
	}

	voucher, err := m.voucher(id)
	if err != nil {
		return Pass{}, err
	}
	switch {
	case pass.Role != None:
		pass.Decision = OnRoster
	case settings.Open.Get(m.Settings):
		pass.Decision = OpenRelay
	case settings.AgentsViaOwner.Get(m.Settings) && voucher.Key != "":
		pass.Decision, pass.Expires = ViaOwner, id.Attestation.Before
	default:
		return Pass{}, m.explain(id, voucher)
	}

	// The first owner wins, but one whose word is the way in binds the key too.
	pass.NewOwner = voucher.Key != "" && !pass.IsAgent()
	if (pass.NewOwner || pass.Decision == ViaOwner) && !pass.RestsOn(voucher.Key) {
		if err := m.bind(&pass, voucher); err != nil {
			return Pass{}, err
		}
	}
	if pass.IsGuest() && pass.Role != None {
		pass.Role = Guest
	}
	return pass, nil
}

// bind adds an owner that is not recorded for the key. What a key sees goes by its recorded
// owners, so a guest cannot bring in somebody else's agent.
func (m Membership) bind(pass *Pass, owner Standing) error {
	guests := len(pass.Guests)
	pass.Owners = append(pass.Owners, owner.Key)
	if err := m.inherit(pass, owner); err != nil {
		return err
	}

	if len(pass.Guests) > guests && !pass.NewOwner {
		return ErrNotMember.By(pass.Key).About(owner.Key).
			Because(protocol.CauseBadAttestation, "A guest vouches for it, but it is somebody else's agent.")
	}
	return nil
}

// voucher returns the standing of the owner whose tag was shown, if the tag is in
// date and that owner's word counts here.
func (m Membership) voucher(id auth.Identity) (Standing, error) {
	if id.Attestation == nil || !id.Attestation.ValidAt(m.Now) {
		return Standing{}, nil
	}
	owner, err := m.speakerFor(id)
	if err != nil {
		return Standing{}, err
	}
	if owner.Role == None && !settings.Open.Get(m.Settings) {
		return Standing{}, nil
	}
	return owner, nil
}

// maxOwners bounds a chain of agents that own agents.
const maxOwners = 8

// inherit binds a pass by a standing, and by those of its recorded owners, so that
// an agent never has more than they do.
func (m Membership) inherit(pass *Pass, standing Standing) (err error) {
	for err == nil {
		if standing.Ban.Active(m.Now) {
			detail := "It is banned."
			if standing.Key != pass.Key {
				detail = "Its owner is banned."
			}
			return ErrBanned.By(pass.Key).About(standing.Key).Because(protocol.CauseBanned, "%s", detail)
		}
		pass.Scopes = pass.Scopes.Within(standing.Scopes)
		if standing.Guest {
			pass.Guests = append(pass.Guests, standing.Key)
		}
		if standing.Paused {
			pass.pausedKey = cmp.Or(pass.pausedKey, standing.Key)
		}
		if standing.Budget > 0 {
			pass.budgeted = append(pass.budgeted, standing.Key)
		}
		pass.timeoutUntil = max(pass.timeoutUntil, standing.Timeout.Until)
		if standing.Owner == "" || pass.RestsOn(standing.Owner) {
			return nil
		}
		if len(pass.Owners) >= maxOwners {
			return ErrNotMember.By(pass.Key).
				Because(protocol.CauseBadAttestation, "Its chain of owners is over %d long.", maxOwners)
		}
		pass.Owners = append(pass.Owners, standing.Owner)
		standing, err = m.Store.Get(standing.Owner)
	}
	return err
}

// explain refuses a key that is not on the roster, and tells the operator what
// stood between it and the other way in.
func (m Membership) explain(id auth.Identity, voucher Standing) error {
	refusal := ErrNotMember.By(id.Key)
	switch {
	case voucher.Key != "":
		return refusal.About(voucher.Key).
			Because(protocol.CauseAgentsOff, "It is a member's agent, but agents may not enter through their owners.")
	case id.TagFault != nil:
		return refusal.Because(protocol.CauseBadAttestation, "Its owner's tag is not valid: %v.", id.TagFault)
	case id.Attestation == nil:
		return refusal.Because(protocol.CauseNotMember, "It is not a member.")
	case !id.Attestation.ValidAt(m.Now):
		return refusal.Because(protocol.CauseBadAttestation, "Its owner's tag has expired, or is not valid yet.")
	default:
		return refusal.About(id.Attestation.Owner).
			Because(protocol.CauseNotMember, "Neither it nor its owner is a member.")
	}
}

package agent

import (
	"slices"
	"time"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Archive carries out kinds 9035 and 9036. A request that changes nothing is only stored.
func (r Rules) Archive() error {
	if err := r.CheckFresh(); err != nil {
		return err
	}
	if err := r.checkRequest(); err != nil {
		return err
	}

	target, archiving := r.Event.Tag("p"), r.Event.Kind == protocol.KindArchiveIdentity
	consent, err := r.consent(target)
	if err != nil {
		return err
	}

	keys, err := r.archived()
	if err != nil {
		return err
	}
	if slices.Contains(keys, target) == archiving {
		return nil
	}
	if archiving {
		r.Audit("identity_archived", target, audit.Fields{From: consent})
		r.announce(protocol.KindIdentityArchived, consent, append(keys, target))
	} else {
		r.Audit("identity_unarchived", target, audit.Fields{From: consent})
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == target })
		r.announce(protocol.KindIdentityUnarchived, consent, keys)
	}
	return nil
}

func (r Rules) checkRequest() error {
	e := r.Event
	successors := e.Named("replaced-by")
	switch {
	case len(e.Named("-")) != 1:
		return protocol.Invalid(`request must include exactly one NIP-70 protected event tag ["-"] (got %d)`,
			len(e.Named("-")))
	case len(e.Named("p")) != 1 || !protocol.IsID(e.Tag("p")):
		return protocol.Invalid("missing or invalid p tag")
	case len(successors) == 0:
		return nil
	case e.Kind == protocol.KindUnarchiveIdentity:
		return protocol.Invalid("replaced-by is not valid on unarchive requests")
	case len(successors) > 1:
		return protocol.Invalid("multiple replaced-by tags")
	case !protocol.IsID(e.Tag("replaced-by")):
		return protocol.Invalid("invalid replaced-by pubkey")
	case e.Tag("replaced-by") == e.Tag("p"):
		return protocol.Invalid("replaced-by must differ from target")
	}
	return nil
}

// consent names the right by which the actor speaks for the target.
func (r Rules) consent(target string) (string, error) {
	if target == r.Actor {
		return "self", nil
	}
	role, err := member.Roster{Act: r.Act, Store: r.Standings}.ActorRole()
	if err != nil {
		return "admin", err
	}
	if role.Manages() {
		return "admin", nil
	}
	return "owner", r.checkOwnersConsent(target)
}

// checkOwnersConsent wants the actor's tag on the target's profile too: an owner can
// attest to any key, but only its holder can agree.
func (r Rules) checkOwnersConsent(target string) error {
	claim, err := attestation(r.Event.Event, target, "request")
	switch {
	case err != nil:
		return err
	case claim.Owner != r.Actor:
		return protocol.Invalid("request auth owner must equal request signer")
	case !claim.ValidAt(time.Unix(r.Event.Time(), 0)):
		return protocol.Invalid("request auth time bound not satisfied")
	}

	profile, err := history.Current(r.Events, protocol.KindProfile, target, "")
	if err != nil {
		return err
	}
	if profile == nil {
		return protocol.Invalid("target has no live kind:0 profile")
	}

	shown, err := attestation(profile.Event, target, "live kind:0")
	if err != nil {
		return err
	}
	if shown.Owner != r.Actor {
		return protocol.Invalid("live kind:0 no longer attests to request signer")
	}
	return nil
}

func attestation(e *protocol.Event, agent, label string) (*auth.Attestation, error) {
	tags := e.Named("auth")
	if len(tags) != 1 {
		return nil, protocol.Invalid("%s must have exactly one auth tag (got %d)", label, len(tags))
	}
	a, err := auth.VerifyAttestation(agent, tags[0])
	if err != nil {
		return nil, protocol.Invalid("invalid %s auth tag: %v", label, err)
	}
	return a, nil
}

// announce has the relay sign the change, and the list as it is after it.
func (r Rules) announce(kind int, consent string, archived []string) {
	tags := protocol.Tags{{"-"}, {"p", r.Event.Tag("p")}, {"consent", consent, r.Actor}, {"e", r.Event.ID}}
	for _, name := range []string{"reason", "replaced-by"} {
		if value, found := r.Event.Lookup(name); found {
			tags = append(tags, protocol.Tag{name, value})
		}
	}
	r.Emit(act.Draft{Draft: protocol.Draft{Kind: kind, Content: r.Event.Content, Tags: tags}})
	r.publishArchived(archived)
}

// archived returns the keys in the relay's kind 13535.
func (r Rules) archived() ([]string, error) {
	list, err := history.Current(r.Events, protocol.KindArchivedIdentities, r.RelayKey, "")
	if list == nil {
		return nil, err
	}
	return list.Values("p"), nil
}

func (r Rules) publishArchived(keys []string) {
	list := protocol.Tags{{"-"}}
	for _, key := range keys {
		list = append(list, protocol.Tag{"p", key})
	}
	r.Emit(act.Draft{Draft: protocol.Draft{Kind: protocol.KindArchivedIdentities, Tags: list}})
}

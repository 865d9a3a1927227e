package doctor

import (
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/consequences"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

// obstacle returns the refusal that the caller would meet now, or nil if it would get in.
func (r refused) obstacle() (*protocol.Refusal, error) {
	membership := r.Membership(r.tx.Members, r.Clock.Now())

	_, err := membership.AdmitAbsent(r.Key)
	refusedItself := err != nil
	showedOwner := protocol.IsID(r.Subject) && r.Subject != r.Key
	if refusedItself && showedOwner {
		tag := &auth.Attestation{Owner: r.Subject, Before: auth.Forever}
		_, err = membership.Admit(auth.Identity{Key: r.Key, Attestation: tag})
	}

	if refusal := protocol.AsRefusal(err); refusal != nil {
		return refusal, nil
	}
	return nil, err
}

// letIn is the remedy for a key that did not get in. It offers the fix for what stands in the way
// now, which need not be what stood there first.
func letIn(r refused) (*Fix, error) {
	obstacle, err := r.obstacle()
	if err != nil {
		return nil, err
	}
	if obstacle == nil {
		return cured, nil
	}

	self, err := r.tx.Members.Get(r.Key)
	if err != nil {
		return nil, err
	}

	switch {
	case self.Retired: // It may be in a thief's hands.
		return nil, nil
	case obstacle.Cause == protocol.CauseBanned:
		return r.liftFix(moderation.Ban, obstacle.Subject), nil
	case obstacle.Cause == protocol.CauseNotAllowlisted:
		return allowFix(r.Key), nil
	case obstacle.Cause == protocol.CauseAgentsOff:
		return r.switchFix(settings.AgentsViaOwner, true, "Turn agents on",
			"Every member will be able to bring in any number of agents, not only this one."), nil
	}

	return addCaller(r, self)
}

// welcomeCaller is letIn for someone who may only have opened a page, and shown no key.
func welcomeCaller(r refused) (*Fix, error) {
	if r.Key == "" {
		return &Fix{Label: "Open Invites", Command: "skep invite create", Screen: "invites"}, nil
	}
	return letIn(r)
}

// orOnceIn makes a remedy of a fix that is not the operator's to make: it only notices that the caller got in.
func orOnceIn(fix *Fix) remedy {
	return func(r refused) (*Fix, error) {
		obstacle, err := r.obstacle()
		if err != nil {
			return nil, err
		}
		if obstacle == nil && r.Key != "" {
			return cured, nil
		}
		return fix, nil
	}
}

func addCaller(r refused, self member.Standing) (*Fix, error) {
	policy, err := r.tx.Invites.Policy()
	if err != nil {
		return nil, err
	}

	said := []string{"This key will be a member: it can read every open channel, and write."}
	allowlist := settings.Allowlist.Get(r.Settings.Load())
	said = append(said, consequences.OfAdmission(self, policy.Active(), allowlist)...)

	return &Fix{
		Label: "Add as a member", Command: "skep member add " + protocol.Npub(r.Key),
		Confirm: strings.Join(said, " "),
		Method:  http.MethodPost, Path: "/members", Body: body{"key": r.Key},
	}, nil
}

func allowFix(key string) *Fix {
	return &Fix{
		Label: "Add to the allowlist", Command: "skep allowlist add " + protocol.Npub(key),
		Confirm: "The allowlist will no longer keep this key out.",
		Method:  http.MethodPost, Path: "/allowlist", Body: body{"key": key},
	}
}

// newObstacle says what keeps the caller out now, unless the entry has said so already.
func (r refused) newObstacle(said string) (string, error) {
	obstacle, err := r.obstacle()
	if err != nil {
		return "", err
	}
	if r.Key == "" || obstacle == nil || obstacle.Detail == said {
		return "", nil
	}

	self, err := r.tx.Members.Get(r.Key)
	if obstacle.Cause == protocol.CauseNotMember && !self.Retired { // which is true of every guest
		return "", err
	}
	return obstacle.Detail, err
}

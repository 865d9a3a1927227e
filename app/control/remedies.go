package control

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/doorlog"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

// knock is an entry of the door log, beside the community as it is now.
type knock struct {
	*call
	tx store.Tx
	doorlog.Knock
}

// remedy returns the fix for an entry, nil if there is none, or cured. Anyone can
// make an entry, so every fix that makes a call has a Confirm.
type remedy func(knock) (*Fix, error)

// cured stands for a fix that is in force already.
var cured = &Fix{}

func openScreen(label, screen string) remedy {
	return func(knock) (*Fix, error) { return &Fix{Label: label, Screen: screen}, nil }
}

func addAddress(k knock) (*Fix, error) {
	address, err := community.ParseAddress(k.Subject)
	if err != nil || address.HTTP() != k.Subject {
		return nil, nil //nolint:nilerr // no address that could be added would match that Host
	}
	if _, known := k.Directory.Lookup(address.Host); known {
		return cured, nil
	}
	return hostFix(address), nil
}

// secureAddress turns an added address from http to https.
func secureAddress(k knock) (*Fix, error) {
	address, _ := community.ParseAddress(k.Subject) // most such entries have no subject, and then no site
	switch site, known := k.Directory.Lookup(address.Host); {
	case !known || k.automatic(address):
		return nil, nil
	case site.Secure:
		return cured, nil
	}
	return hostFix(address), nil
}

func hostFix(address community.Address) *Fix {
	return &Fix{
		Label: "Add this address", Command: "skep host add " + shellescape.Quote(address.HTTP()),
		Confirm: fmt.Sprintf("The relay will answer at %s, and new links may name it. Add only an address that you control.", address),
		Method:  http.MethodPost, Path: "/hosts", Body: NewHost{URL: address.HTTP()},
	}
}

func allowOrigin(k knock) (*Fix, error) {
	origin, allowed := strings.ToLower(k.Subject), config.CORSOrigins.Get(k.Config())
	switch {
	case slices.Contains(allowed, origin):
		return cured, nil
	case !isOneOrigin(origin):
		return nil, nil
	}
	origins := strings.Join(append(slices.Clip(allowed), origin), ",")
	return settingFix(k.call, config.CORSOrigins, origins, "Allow this origin",
		fmt.Sprintf("Pages on %s will be able to use the relay from the browser of anyone who can reach it.", origin)), nil
}

// isOneOrigin is false for "null", and for what would pass for more than one origin.
func isOneOrigin(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && text == u.Scheme+"://"+u.Host && !strings.ContainsAny(text, ",*")
}

func addCaller(k knock) (*Fix, error) {
	s, err := k.tx.Members.Get(k.Key)
	if s.Role != member.None || k.Settings.Load().Open && !s.Retired {
		return cured, err
	}
	return &Fix{
		Label: "Add as a member", Command: "skep member add " + protocol.Npub(k.Key),
		Confirm: "This key will be a member: it can read every open channel, and write.",
		Method:  http.MethodPost, Path: "/members", Body: NewMember{Key: k.Key},
	}, err
}

// welcomeCaller is addCaller for someone who may only have opened an invite's page.
func welcomeCaller(k knock) (*Fix, error) {
	if k.Key == "" {
		return &Fix{Label: "Open Invites", Command: "skep invite create", Screen: "invites"}, nil
	}
	return addCaller(k)
}

func allowCaller(k knock) (*Fix, error) {
	s, err := k.tx.Members.Get(k.Key)
	if s.Allowlisted || !k.Settings.Load().Allowlist {
		return cured, err
	}
	return &Fix{
		Label: "Add to the allowlist", Command: "skep allowlist add " + protocol.Npub(k.Key),
		Confirm: "The allowlist will no longer keep this key out.",
		Method:  http.MethodPost, Path: "/allowlist", Body: allowance{k.Key},
	}, err
}

func admitAgents(k knock) (*Fix, error) {
	s, err := k.tx.Members.Get(k.Key)
	if s.Role != member.None || k.Settings.Load().Agents {
		return cured, err
	}
	return k.switchFix(config.AgentsViaOwner, true, "Turn agents on", "Every member will be able to bring in any number of agents, not only this one."), err
}

// holder returns the standing of the caller, or else of its nearest owner, that is held
// back. Its Key is "" if none is.
func (k knock) holder(held func(member.Standing) bool) (member.Standing, error) {
	var seen []string
	for key := k.Key; key != "" && !slices.Contains(seen, key); {
		s, err := k.tx.Members.Get(key)
		if err != nil || held(s) {
			return s, err
		}
		key, seen = s.Owner, append(seen, key)
	}
	return member.Standing{}, nil
}

// whose names the caller or one of its owners, to start a sentence.
func (k knock) whose(key string) string {
	if key == k.Key {
		return "This key"
	}
	return "Its owner, " + protocol.Npub(key) + ","
}

func resumeCaller(k knock) (*Fix, error) {
	if k.Subject == "" {
		if !k.Settings.Load().AgentsPaused {
			return cured, nil
		}
		return k.resumeAgentsFix(), nil
	}
	s, err := k.tx.Members.Get(k.Subject)
	if !s.Paused {
		return cured, err
	}
	return resumeFix(s.Key, k.whose(s.Key)+" will be able to write again."), err
}

func liftBan(k knock) (*Fix, error) {
	s, err := k.tx.Members.Get(k.Subject)
	if !s.Ban.Active(k.Clock.Now()) {
		return cured, err
	}
	return k.liftFix(moderation.Ban, s.Key), err
}

func liftTimeout(k knock) (*Fix, error) {
	s, err := k.holder(func(s member.Standing) bool { return s.Timeout.Active(k.Clock.Now()) })
	if s.Key == "" {
		return cured, err
	}
	return k.liftFix(moderation.Timeout, s.Key), err
}

func (k knock) liftFix(sanction moderation.Sanction, key string) *Fix {
	return &Fix{
		Label: "End the " + sanction.Name, Command: fmt.Sprintf("skep %s remove %s", sanction.Name, protocol.Npub(key)),
		Confirm: fmt.Sprintf("%s will be free of the %s.", k.whose(key), sanction.Name),
		Method:  http.MethodDelete, Path: sanctionPath(sanction) + "/" + key,
	}
}

func grantScope(k knock) (*Fix, error) {
	s, err := k.holder(func(s member.Standing) bool { return !s.Scopes.Has(auth.Scope(k.Subject)) })
	if s.Key == "" {
		return cured, err
	}
	scopes := append(scopeNames(s.Scopes), k.Subject)
	return &Fix{
		Label: "Grant " + k.Subject, Command: "skep member scopes " + protocol.Npub(s.Key) + " " + shellescape.QuoteCommand(scopes),
		Confirm: fmt.Sprintf("%s will have the scope %s.", k.whose(s.Key), k.Subject),
		Method:  http.MethodPut, Path: memberPath(s.Key) + "/scopes", Body: Scopes{Scopes: scopes},
	}, err
}

func seatCaller(k knock) (*Fix, error) {
	ch, err := channel.Live(k.tx.Channels, k.Subject)
	if ch == nil || ch.Type == channel.DM {
		return nil, err
	}
	role, err := k.tx.Channels.Role(ch.ID, k.Key)
	if role != channel.None {
		return cured, err
	}
	return &Fix{
		Label: "Add to the channel", Command: fmt.Sprintf("skep channel add-member %s %s", ch.ID, protocol.Npub(k.Key)),
		Confirm: fmt.Sprintf("This key will be a member of #%s, and can read all that was said there.", ch.Name),
		Method:  http.MethodPut, Path: channelPath(ch.ID) + memberPath(k.Key),
	}, err
}

func rotateHook(k knock) (*Fix, error) { return rotateFix(k.Subject), nil }

func reviveHook(k knock) (*Fix, error) {
	stored, err := k.tx.Workflows.Get(k.Subject)
	if stored == nil {
		return nil, err
	}
	switch w, err := k.describeWorkflow(k.tx, *stored); {
	case err != nil:
		return nil, err
	case w.State == workflow.Active:
		return cured, nil
	case w.State == workflow.NoAuthority:
		return takeOverFix(w), nil
	case w.State == workflow.Archived:
		return unarchiveFix(w), nil
	case w.Enabled: // but not in its definition
		return &Fix{Label: "Open the webhook", Screen: "webhooks/" + w.ID}, nil
	default:
		return &Fix{
			Label: "Enable", Command: "skep webhook enable " + w.ID, Confirm: fmt.Sprintf("Whoever has the secret of %q will be able to call it again.", w.Name),
			Method: http.MethodPut, Path: workflowPath(w.ID) + "/enabled", Body: enabling{true},
		}, nil
	}
}

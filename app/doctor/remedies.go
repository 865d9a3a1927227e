package doctor

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/skep-relay/skep/app/consequences"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

// refused is an entry of the door log, beside the community as it is now.
type refused struct {
	*Doctor
	tx store.Tx
	monitor.Attempt
}

// remedy returns the fix for an entry, nil if there is none, or cured. Anyone can
// make an entry, so every fix that makes a call has a Confirm.
type remedy func(refused) (*Fix, error)

// cured stands for a fix that is in force already.
var cured = &Fix{}

func openScreen(label, screen string) remedy {
	return func(refused) (*Fix, error) { return &Fix{Label: label, Screen: screen}, nil }
}

func addAddress(r refused) (*Fix, error) {
	address, err := community.ParseAddress(r.Subject)
	if err != nil {
		return nil, nil //nolint:nilerr // no address that could be added would match that Host
	}
	if address.HTTP() != r.Subject {
		return nil, nil
	}

	if _, known := r.Directory.Lookup(address.Host); known {
		return cured, nil
	}
	return r.hostFix(address), nil
}

// secureAddress turns an added address from http to https.
func secureAddress(r refused) (*Fix, error) {
	address, _ := community.ParseAddress(r.Subject) // most such entries have no subject, and then no site
	switch site, known := r.Directory.Lookup(address.Host); {
	case !known || r.AutomaticAddress(address):
		return nil, nil
	case site.Secure:
		return cured, nil
	}
	return r.hostFix(address), nil
}

func (r refused) hostFix(address community.Address) *Fix {
	said := slices.Concat(
		[]string{fmt.Sprintf("The relay will answer at %s.", address)},
		consequences.OfNewAddress(&r.Directory, r.community.ID, address),
		[]string{"Add only an address that you control."},
	)

	return &Fix{
		Label: "Add this address", Command: "skep host add " + shellescape.Quote(address.HTTP()),
		Confirm: strings.Join(said, " "),
		Method:  http.MethodPost, Path: "/hosts", Body: body{"url": address.HTTP()},
	}
}

func allowOrigin(r refused) (*Fix, error) {
	origin, allowed := strings.ToLower(r.Subject), settings.CORSOrigins.Get(r.Config())
	switch {
	case slices.Contains(allowed, origin):
		return cured, nil
	case !isOneOrigin(origin):
		return nil, nil
	}

	origins := strings.Join(append(slices.Clip(allowed), origin), ",")
	return settingFix(r.Doctor, settings.CORSOrigins, origins, "Allow this origin",
		"Pages on "+origin+" will be able to use the relay from the browser of anyone who can reach it."), nil
}

// isOneOrigin is false for "null", and for what would pass for more than one origin.
func isOneOrigin(text string) bool {
	u, err := url.Parse(text)
	if err != nil {
		return false
	}
	return u.Host != "" && text == u.Scheme+"://"+u.Host && !strings.ContainsAny(text, ",*")
}

// holder returns the standing of the caller, or else of its nearest owner, that is held
// back. Its Key is "" if none is.
func (r refused) holder(held func(member.Standing) bool) (member.Standing, error) {
	var seen []string
	for key := r.Key; key != "" && !slices.Contains(seen, key); {
		s, err := r.tx.Members.Get(key)
		if err != nil {
			return member.Standing{}, err
		}
		if held(s) {
			return s, nil
		}

		seen = append(seen, key)
		key = s.Owner
	}
	return member.Standing{}, nil
}

// whose names the caller or one of its owners, to start a sentence.
func (r refused) whose(key string) string {
	if key == r.Key {
		return "This key"
	}
	return "Its owner, " + protocol.Npub(key) + ","
}

func resumeCaller(r refused) (*Fix, error) {
	if r.Subject == "" {
		if !settings.AgentsPaused.Get(r.Settings.Load()) {
			return cured, nil
		}
		return r.resumeAgentsFix(), nil
	}

	s, err := r.tx.Members.Get(r.Subject)
	if !s.Paused {
		return cured, err
	}
	return resumeFix(s.Key, r.whose(s.Key)+" will be able to write again."), err
}

func liftTimeout(r refused) (*Fix, error) {
	s, err := r.holder(func(s member.Standing) bool { return s.Timeout.Active(r.Clock.Now()) })
	if s.Key == "" {
		return cured, err
	}
	return r.liftFix(moderation.Timeout, s.Key), err
}

func (r refused) liftFix(sanction moderation.Sanction, key string) *Fix {
	return &Fix{
		Label:   "End the " + sanction.Name,
		Command: fmt.Sprintf("skep %s remove %s", sanction.Name, protocol.Npub(key)),
		Confirm: fmt.Sprintf("%s will be free of the %s.", r.whose(key), sanction.Name),
		Method:  http.MethodDelete, Path: "/" + sanction.Name + "s/" + key,
	}
}

func grantScope(r refused) (*Fix, error) {
	s, err := r.holder(func(s member.Standing) bool { return !s.Scopes.Has(auth.Scope(r.Subject)) })
	if s.Key == "" {
		return cured, err
	}

	var scopes []string
	for _, scope := range s.Scopes {
		scopes = append(scopes, string(scope))
	}
	scopes = append(scopes, r.Subject)

	return &Fix{
		Label:   "Grant " + r.Subject,
		Command: "skep member scopes " + protocol.Npub(s.Key) + " " + shellescape.QuoteCommand(scopes),
		Confirm: fmt.Sprintf("%s will have the scope %s.", r.whose(s.Key), r.Subject),
		Method:  http.MethodPut, Path: "/members/" + s.Key + "/scopes", Body: body{"scopes": scopes},
	}, err
}

func promoteCaller(r refused) (*Fix, error) {
	s, err := r.tx.Members.Get(r.Key)
	if s.Role.Manages() {
		return cured, err
	}
	return &Fix{Label: "Open People", Screen: "people"}, err
}

func addToChannel(r refused) (*Fix, error) {
	ch, err := channel.Live(r.tx.Channels, r.Subject)
	if ch == nil || ch.Type == channel.DM {
		return nil, err
	}

	role, err := r.tx.Channels.Role(ch.ID, r.Key)
	if role != channel.None {
		return cured, err
	}
	return &Fix{
		Label:   "Add to the channel",
		Command: fmt.Sprintf("skep channel add-member %s %s", ch.ID, protocol.Npub(r.Key)),
		Confirm: fmt.Sprintf("This key will be a member of #%s, and can read all that was said there.", ch.Name),
		Method:  http.MethodPut, Path: "/channels/" + ch.ID + "/members/" + r.Key,
	}, err
}

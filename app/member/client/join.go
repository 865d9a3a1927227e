package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// ParseLink reads an invite's link as people paste it: the page's address, or buzz://join.
// Its errors never repeat the code.
func ParseLink(text string) (relay community.Address, code string, err error) {
	text = strings.Trim(text, " \t\r\n\ufeff<>\"'")
	host, rest, _ := strings.Cut(text, "/invite/")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}

	code = rest
	if u, _ := url.Parse(text); u != nil && u.Scheme == "buzz" {
		host, code = u.Query().Get("relay"), u.Query().Get("code")
	}
	if code == "" {
		return relay, "", errors.New("not an invite link: give one like http://skep.local:3000/invite/v2.…")
	}
	relay, err = community.ParseAddress(host)
	return relay, code, err
}

// Policy is what a newcomer is asked to accept.
type Policy struct {
	Terms      string `json:"terms_markdown"`
	Privacy    string `json:"privacy_markdown"`
	RequireAge bool   `json:"age_attestation_required"`
	Version    string `json:"version"`
}

// Join claims an invite, and takes on the tag that comes with one for an agent. If there
// is a join policy it goes on only when accept returns nil. The name is for an invite
// that needs approval.
func (c *Client) Join(ctx context.Context, code, name string, accept func(Policy) error) error {
	var asked struct{ Policy *Policy }
	if err := c.call(ctx, "/api/join-policy", nil, &asked); err != nil {
		return err
	}

	var given struct{ Receipt string }
	if p := asked.Policy; p != nil {
		if err := accept(*p); err != nil {
			return err
		}

		consent := map[string]any{"code": code, "policy_version": p.Version, "age_confirmed": p.RequireAge}
		if err := c.call(ctx, "/api/invites/accept-policy", consent, &given); err != nil {
			return err
		}
	}

	var claimed struct {
		Tag protocol.Tag `json:"auth_tag"`
	}

	claim := invite.Claim{Code: code, Receipt: given.Receipt, Name: name}
	if err := c.call(ctx, "/api/invites/claim", claim, &claimed); err != nil {
		return err
	}
	if claimed.Tag == nil {
		return nil
	}

	if _, err := auth.VerifyAttestation(c.Key.Public(), claimed.Tag); err != nil {
		return fmt.Errorf("the relay's tag for this key is not valid: %w", err)
	}
	c.Tag = claimed.Tag
	return nil
}

// Admins returns the keys of the community's owner and admins.
func (c *Client) Admins(ctx context.Context) ([]string, error) {
	rosters, err := c.query(ctx, filter{"kinds": []int{protocol.KindRoster}, "limit": 1})
	if isFinal(err) { // a key that may only write learns of none, and hears nobody
		return nil, nil
	}
	if len(rosters) == 0 {
		return nil, err
	}

	var keys []string
	for tag := range rosters[0].Tags.FindAll("member") {
		if len(tag) > 2 && member.Role(tag[2]).Manages() && protocol.IsID(tag[1]) {
			keys = append(keys, tag[1])
		}
	}
	return keys, nil
}

// Introduce publishes the client's profile, with its tag, and returns its name. What an
// earlier profile says stays; so does its name, unless rename is set.
func (c *Client) Introduce(ctx context.Context, name string, rename bool) (string, error) {
	earlier, err := c.query(ctx, filter{"kinds": []int{protocol.KindProfile}, "authors": []string{c.Key.Public()}})
	if isFinal(err) { // a key that may only write has a name too
		earlier = nil
	} else if err != nil {
		return "", err
	}

	fields := map[string]any{}
	for _, old := range earlier {
		if known := profile.NameIn(old); known != "" && !rename {
			name = known
			if c.Tag == nil || slices.Equal(auth.OwnerTag(old), c.Tag) {
				return name, nil
			}
		}

		_ = json.Unmarshal([]byte(old.Content), &fields) // what is no object has nothing to keep
		if err := c.waitPast(ctx, old); err != nil {
			return "", err
		}
	}

	draft := c.Profile(name)
	if err := json.Unmarshal([]byte(draft.Content), &fields); err != nil {
		return "", err
	}
	draft.Content = protocol.JSON(fields)
	return name, c.post(ctx, c.sign(draft))
}

// maxVersionWait bounds the wait for a profile or an edit that a faster clock has dated.
const maxVersionWait = 5 * time.Second

// waitPast returns once a profile or an edit that is signed now would replace an earlier one.
func (c *Client) waitPast(ctx context.Context, old *protocol.Event) error {
	wait := c.clock.Until(time.Unix(old.Time()+1, 0))
	if wait <= 0 {
		return nil
	}
	if wait > maxVersionWait {
		return fmt.Errorf("the last version is dated %s ahead of this computer's clock", wait.Round(time.Second))
	}
	return c.sleep(ctx, wait)
}

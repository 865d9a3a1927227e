package client

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

// Audience is whom Buzz's harness answers. The zero Audience is the community's owner and
// admins, whom WithAdmins must name; until then it is only the agent's own owner.
type Audience struct {
	mode string
	keys []string
}

// ParseAudience reads admins, anyone, owner-only, nobody, or keys separated by commas or spaces.
func ParseAudience(text string) (Audience, error) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	switch mode := strings.Join(words, " "); mode {
	case "", "admins":
		return Audience{}, nil
	case "anyone", "owner-only", "nobody":
		return Audience{mode: mode}, nil
	}

	audience := Audience{mode: "allowlist"}
	for _, word := range words {
		key, err := protocol.ParseKey(word)
		if err != nil {
			return Audience{}, fmt.Errorf(
				"an agent responds to admins, anyone, owner-only, nobody, or a list of keys; this is %w", err)
		}
		audience.keys = append(audience.keys, key)
	}
	return audience, nil
}

// WithAdmins names the community's owner and admins, if they are the audience.
func (a Audience) WithAdmins(keys []string) Audience {
	if a.mode != "" || len(keys) == 0 { // the harness refuses an empty list
		return a
	}
	return Audience{mode: "allowlist", keys: keys}
}

// ReadAudience reads an audience from the variables that Credentials have.
func ReadAudience(getenv func(string) string) (Audience, error) {
	name := RespondToVar
	if strings.EqualFold(strings.TrimSpace(getenv(name)), "allowlist") {
		name = allowlistVar
	}

	audience, err := ParseAudience(getenv(name))
	if err != nil {
		return Audience{}, fmt.Errorf("%s: %w", name, err)
	}
	return audience, nil
}

// RespondsTo reports whether a key is in the client's audience. As in Buzz's harness, each audience but nobody
// also holds the client's owner, and that owner's other agents.
func (c *Client) RespondsTo(ctx context.Context, audience Audience, key string) (bool, error) {
	owner := c.ownerBy(c.Key.Public(), c.Tag)
	switch {
	case audience.mode == "nobody":
		return false, nil
	case audience.mode == "anyone", key == owner, slices.Contains(audience.keys, key):
		return true, nil
	}

	if owner != "" {
		theirs, err := c.ownerOf(ctx, key)
		if err != nil {
			return false, err
		}
		if theirs == owner {
			return true, nil
		}
	}

	if audience.mode != "" {
		return false, nil
	}
	admins, err := c.Admins(ctx)
	return slices.Contains(admins, key), err
}

// ownerOf returns the owner who vouches for a key in its profile, or "".
func (c *Client) ownerOf(ctx context.Context, key string) (string, error) {
	profiles, err := c.query(ctx, filter{"kinds": []int{protocol.KindProfile}, "authors": []string{key}, "limit": 1})
	if len(profiles) == 0 {
		return "", err
	}
	return c.ownerBy(key, profiles[0].Tags.Find("auth")), nil
}

// ownerBy returns the owner that a tag proves for a key, or "".
func (c *Client) ownerBy(key string, tag protocol.Tag) string {
	word, err := auth.VerifyAttestation(key, tag)
	if err != nil {
		return ""
	}
	if !word.ValidAt(c.clock.Now()) {
		return ""
	}
	return word.Owner
}

// DescribeAudience says whom the client responds to, to follow those words in a sentence.
func (c *Client) DescribeAudience(ctx context.Context, audience Audience) (string, error) {
	var parts []string
	switch audience.mode {
	case "anyone", "nobody":
		return audience.mode, nil
	case "":
		parts = []string{"the community's owner", "its admins"}
	}

	labels, err := c.lookUp(ctx, audience.keys)
	for _, key := range audience.keys {
		parts = append(parts, strings.TrimSpace(labels[key].name+" "+protocol.Npub(key)))
	}
	if c.Tag != nil {
		parts = append(parts, "the key that owns this agent", "that key's other agents")
	}

	if len(parts) == 0 {
		return "nobody", err
	}
	return english.WordSeries(parts, "and"), err
}

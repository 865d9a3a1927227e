package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// The variables in which Buzz's tools, and Skep's, look for an identity.
const (
	RelayVar = "BUZZ_RELAY_URL"
	KeyVar   = "BUZZ_PRIVATE_KEY"
	TagVar   = "BUZZ_AUTH_TAG"

	RespondToVar = "BUZZ_ACP_RESPOND_TO"
	allowlistVar = "BUZZ_ACP_RESPOND_TO_ALLOWLIST"
)

// Identity is who a client is, and where.
type Identity struct {
	Relay community.Address
	Key   *protocol.Signer
	// Tag is the NIP-OA auth tag of an agent, or nil.
	Tag protocol.Tag
}

// ReadIdentity reads an identity from variables. Its errors never repeat the key.
func ReadIdentity(getenv func(string) string) (id Identity, err error) {
	for _, name := range []string{RelayVar, KeyVar} {
		if strings.TrimSpace(getenv(name)) == "" {
			return Identity{}, fmt.Errorf(
				`%s is not set: source the lines that "skep agent add" or "skep join" `+
					"printed, or name their file with --env-file", name)
		}
	}

	if id.Relay, err = community.ParseAddress(getenv(RelayVar)); err != nil {
		return Identity{}, fmt.Errorf("%s: %w", RelayVar, err)
	}

	if id.Key, err = protocol.ParseSecret(getenv(KeyVar)); err != nil {
		return Identity{}, fmt.Errorf("%s: %w", KeyVar, err)
	}

	text := strings.TrimSpace(getenv(TagVar))
	if text == "" {
		return id, nil
	}
	if json.Unmarshal([]byte(text), &id.Tag) != nil {
		return Identity{}, errors.New(TagVar + " is not JSON: in a shell, keep the single quotes around it")
	}

	if _, err := auth.VerifyAttestation(id.Key.Public(), id.Tag); err != nil {
		return Identity{}, fmt.Errorf("%s does not go with %s: %w", TagVar, KeyVar, err)
	}
	return id, nil
}

// Profile returns the kind 0 that gives the identity a name. By the tag in it clients
// know an agent, and Buzz's harness one with the same owner.
func (id Identity) Profile(name string) protocol.Draft {
	draft, fields := protocol.Draft{Kind: protocol.KindProfile}, map[string]any{"name": name, "display_name": name}
	if id.Tag != nil {
		draft.Tags, fields["bot"] = protocol.Tags{id.Tag}, true
	}
	draft.Content = protocol.JSON(fields)
	return draft
}

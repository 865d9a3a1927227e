package client

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nbd-wtf/go-nostr/nip19"

	"github.com/skep-relay/skep/relay/protocol"
)

// Audience is whom Buzz's harness answers. The zero Audience is anyone: the harness's
// own default is its owner alone, and no person chats with the host key.
type Audience struct {
	mode string
	keys []string
}

// ParseAudience reads anyone, owner-only, nobody, or keys separated by commas or spaces.
func ParseAudience(text string) (Audience, error) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	if mode := strings.Join(words, " "); slices.Contains([]string{"", "anyone", "owner-only", "nobody"}, mode) {
		return Audience{mode: mode}, nil
	}
	audience := Audience{mode: "allowlist"}
	for _, word := range words {
		key, err := protocol.ParseKey(word)
		if err != nil {
			return Audience{}, fmt.Errorf("an agent responds to anyone, owner-only, nobody, or a list of keys; this is %w", err)
		}
		audience.keys = append(audience.keys, key)
	}
	return audience, nil
}

// Kit is an identity in the forms that programs take. Each form holds the secret key.
type Kit struct {
	Pubkey string            `json:"pubkey"`
	Npub   string            `json:"npub"`
	Env    map[string]string `json:"env"`
	// Shell is Env as lines that a shell can source.
	Shell string `json:"shell"`
	// MCP is the configuration by which an MCP client runs "skep mcp".
	MCP string `json:"mcp"`
}

// Kit returns what an agent needs in order to be this identity.
func (id Identity) Kit(audience Audience) Kit {
	nsec, _ := nip19.EncodePrivateKey(id.Key.Secret()) // a Signer's key is valid
	// An empty tag is set too, or the shell would keep that of an earlier identity.
	env := map[string]string{RelayVar: id.Relay.WS(), KeyVar: nsec, TagVar: ""}
	if id.Tag != nil {
		env[TagVar] = protocol.JSON(id.Tag)
	}
	mcp := `{"mcpServers": {"skep": {` + "\n" + `  "command": "skep", "args": ["mcp"],` + "\n" + `  "env": ` + protocol.JSON(env) + `}}}`

	env[respondToVar] = cmp.Or(audience.mode, "anyone")
	if audience.keys != nil {
		env[allowlistVar] = strings.Join(audience.keys, ",")
	}
	var lines []string
	for _, name := range []string{RelayVar, KeyVar, TagVar, respondToVar, allowlistVar} {
		if value, set := env[name]; set {
			lines = append(lines, "export "+name+"='"+strings.ReplaceAll(value, "'", `'\''`)+"'")
		}
	}
	return Kit{Pubkey: id.Key.Public(), Npub: protocol.Npub(id.Key.Public()), Env: env, Shell: strings.Join(lines, "\n"), MCP: mcp}
}

package client

import (
	"cmp"
	"strings"

	"github.com/nbd-wtf/go-nostr/nip19"

	"github.com/skep-relay/skep/app/host/program"
	"github.com/skep-relay/skep/relay/protocol"
)

// Credentials are an identity in the forms that programs take. Each form holds the secret key.
type Credentials struct {
	Pubkey string            `json:"pubkey"`
	Npub   string            `json:"npub"`
	Env    map[string]string `json:"env"`
	// Shell is Env as lines that a shell can source.
	Shell string `json:"shell"`
	// MCP is the configuration by which an MCP client runs "skep mcp".
	MCP string `json:"mcp"`
}

// Credentials returns what an agent needs in order to be this identity.
func (id Identity) Credentials(audience Audience) Credentials {
	nsec, _ := nip19.EncodePrivateKey(id.Key.Secret()) // a Signer's key is valid
	// An empty tag is set too, or the shell would keep that of an earlier identity.
	env := map[string]string{RelayVar: id.Relay.WS(), KeyVar: nsec, TagVar: ""}
	if id.Tag != nil {
		env[TagVar] = protocol.JSON(id.Tag)
	}
	mcp := `{"mcpServers": {"skep": {` + "\n" +
		`  "command": ` + protocol.JSON(program.Path()) + `, "args": ["mcp"],` + "\n" +
		`  "env": ` + protocol.JSON(env) + `}}}`

	env[RespondToVar] = cmp.Or(audience.mode, "owner-only")
	if audience.keys != nil {
		env[allowlistVar] = strings.Join(audience.keys, ",")
	}

	var lines []string
	for _, name := range []string{RelayVar, KeyVar, TagVar, RespondToVar, allowlistVar} {
		if value, set := env[name]; set {
			lines = append(lines, "export "+name+"='"+strings.ReplaceAll(value, "'", `'\''`)+"'")
		}
	}
	return Credentials{
		Pubkey: id.Key.Public(), Npub: protocol.Npub(id.Key.Public()),
		Env: env, Shell: strings.Join(lines, "\n"), MCP: mcp,
	}
}

package media_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

// No header passes but one that carries the Blossom token that was signed.
func FuzzAuthenticate(f *testing.F) {
	signer, err := protocol.ParseSecret(strings.Repeat("1", 64))
	require.NoError(f, err)
	now := time.Unix(1_800_000_000, 0)
	request := media.Request{Verb: media.Upload, SHA256: strings.Repeat("a", 64), Host: "relay.test"}
	tags := protocol.Tags{{"t", "upload"}, {"x", request.SHA256}, {"expiration", "1800000060"}}
	signed := signer.Sign(protocol.Draft{Kind: protocol.KindBlossomAuth, Tags: tags, Content: "Upload ???>>>"}, now)
	f.Add(string(signed.Raw))
	f.Add(strings.Replace(string(signed.Raw), "1800000060", "1900000060", 1))

	f.Fuzz(func(t *testing.T, text string) {
		for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			token, err := media.Authenticate("Nostr "+alphabet.EncodeToString([]byte(text)), request, now)
			if err != nil {
				require.NotEqual(t, string(signed.Raw), text)
				require.NotNil(t, protocol.AsRefusal(err))
				continue
			}
			require.Equal(t, signed.Serialize(), token.Serialize())
		}
	})
}

package invite

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
)

// A code passes only if it has the one spelling of a v2 code, or holds what the relay sealed.
func FuzzCode(f *testing.F) {
	const community = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
	var seal Seal
	now := time.Unix(1_800_000_000, 0)
	content := sealed{Subject: community, Role: "member", Expires: now.Unix()}
	payload := []byte(protocol.JSON(content))
	v1 := b64.EncodeToString(payload) + "." + b64.EncodeToString(seal.mac(payload))
	require.NoError(f, seal.checkCode(v1, community, now))

	v2 := regexp.MustCompile(`^v2\.[\w-]{42}[AEIMQUYcgkosw048]$`)
	f.Add(v1)
	f.Add(b64.EncodeToString(payload) + ".")
	f.Add("v2." + strings.Repeat("A", 43))
	f.Add("v2." + strings.Repeat("A", 43) + "\n")
	f.Add(seal.Receipt(v1, Policy{}, now))

	f.Fuzz(func(t *testing.T, code string) {
		err := seal.checkCode(code, community, now)
		if strings.HasPrefix(code, codePrefix) {
			require.Equal(t, v2.MatchString(code), err == nil)
			return
		}
		if err != nil {
			require.NotNil(t, protocol.AsRefusal(err))
			return
		}

		opened, _ := seal.open(code, maxV1Code)
		require.Equal(t, content, opened)
	})
}

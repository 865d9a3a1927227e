package auth_test

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

// fuzzSigner is the same in every process of a fuzzing run.
func fuzzSigner(f *testing.F) *protocol.Signer {
	signer, err := protocol.ParseSecret(strings.Repeat("1", 64))
	require.NoError(f, err)
	return signer
}

// No header passes but one that carries the token that was signed.
func FuzzToken(f *testing.F) {
	now := time.Unix(1_800_000_000, 0)
	request := auth.Request{Method: "GET", URL: "http://relay.test/query"}
	tags := protocol.Tags{{"u", request.URL}, {"method", request.Method}}
	signed := fuzzSigner(f).Sign(protocol.Draft{Kind: protocol.KindHTTPAuth, Tags: tags}, now)
	require.NoError(f, auth.VerifyToken(signed, request, now))
	f.Add(string(signed.Raw))
	f.Add(strings.Replace(string(signed.Raw), `"content":""`, `"content":"x"`, 1))
	f.Add("\xff")

	f.Fuzz(func(t *testing.T, text string) {
		for _, encoded := range []string{text, base64.StdEncoding.EncodeToString([]byte(text))} {
			token, err := auth.ParseToken("Nostr " + encoded)
			if err != nil {
				require.NotNil(t, protocol.AsRefusal(err))
				continue
			}
			if auth.VerifyToken(token, request, now) == nil {
				require.Equal(t, signed.Serialize(), token.Serialize())
			}
		}
	})
}

// Accepted conditions are in NIP-OA's grammar, and each of their times binds.
func FuzzAttestation(f *testing.F) {
	owner, agent := fuzzSigner(f), protocol.NewSigner().Public()
	clausePattern := regexp.MustCompile(`^(kind=|created_at<|created_at>)(0|[1-9][0-9]*)$`)
	f.Add("kind=1&created_at<1713957000")
	f.Add("created_at>5&created_at<9&created_at>3")
	f.Add("kind=01&")

	f.Fuzz(func(t *testing.T, conditions string) {
		attestation, err := auth.VerifyAttestation(agent, auth.Attest(owner, agent, conditions))
		if conditions == "" {
			require.NoError(t, err)
			return
		}
		if err != nil {
			return
		}

		for clause := range strings.SplitSeq(conditions, "&") {
			parts := clausePattern.FindStringSubmatch(clause)
			require.NotNil(t, parts, clause)
			n, err := strconv.ParseInt(parts[2], 10, 64)
			require.NoError(t, err)

			switch parts[1] {
			case "created_at<":
				require.LessOrEqual(t, attestation.Before, n)
			case "created_at>":
				require.GreaterOrEqual(t, attestation.After, n)
			}
		}
	})
}

package auth_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
)

func TestThePublishedVectorOfNIPOA(t *testing.T) {
	t.Parallel()
	const (
		owner      = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"
		agent      = "c6047f9441ed7d6d3045406e95c07cd85c778e4b8cef3ca7abac09b95c709ee5"
		conditions = "kind=1&created_at<1713957000"
		sig        = "8b7df2575caf0a108374f8471722b233c53f9ff827a8b0f91861966c3b9dd5cb" +
			"2e189eae9f49d72187674c2f5bd244145e10ff86c9f257ffe65a1ee5f108b369"
	)
	got, err := auth.VerifyAttestation(agent, protocol.Tag{"auth", owner, conditions, sig})
	require.NoError(t, err)
	require.Equal(t, &auth.Attestation{Owner: owner, After: -1, Before: 1713957000}, got)

	for _, tag := range []protocol.Tag{
		{"auth", owner, conditions},
		{"auth", owner, conditions, sig, ""},
		{"Auth", owner, conditions, sig},
		{"auth", strings.ToUpper(owner), conditions, sig},
		{"auth", owner, conditions, strings.ToUpper(sig)},
		{"auth", owner, conditions, sig[2:]},
		{"auth", owner, "created_at<1713957000&kind=1", sig},
		{"auth", strings.Repeat("f", 64), conditions, sig},
	} {
		_, err := auth.VerifyAttestation(agent, tag)
		require.Error(t, err, tag)
	}
	_, err = auth.VerifyAttestation(protocol.NewSigner().Public(), protocol.Tag{"auth", owner, conditions, sig})
	require.ErrorContains(t, err, "signature")
}

func TestTheGrammarOfConditions(t *testing.T) {
	t.Parallel()
	owner, agent := protocol.NewSigner(), protocol.NewSigner().Public()
	for conditions, want := range map[string][2]int64{
		"": {-1, auth.Forever}, "kind=0&kind=65535": {-1, auth.Forever}, "created_at<4294967295": {-1, 4294967295},
		"created_at>5&created_at<9&created_at>3&created_at<20": {5, 9},
	} {
		got, err := auth.VerifyAttestation(agent, auth.Attest(owner, agent, conditions))
		require.NoError(t, err, conditions)
		require.Equal(t, want, [2]int64{got.After, got.Before})
	}
	for _, conditions := range []string{
		"kind=1&", "&", "kind=01", "kind=", "kind=+1", "kind=-1", "kind=65536", "kind=1 ", "kind<1", "Kind=1", "1",
		"created_at=1", "created_at<=1", "created_at<4294967296",
	} {
		_, err := auth.VerifyAttestation(agent, auth.Attest(owner, agent, conditions))
		require.ErrorContains(t, err, "malformed", conditions)
	}
	_, err := auth.VerifyAttestation(owner.Public(), auth.Attest(owner, owner.Public(), ""))
	require.ErrorContains(t, err, "itself")
}

package control_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// v1Code mints an invite as an earlier Buzz did.
func v1Code(relay *protocol.Signer, community string, expires int64) string {
	key := sha256.Sum256(append(relay.SecretBytes(), "buzz-invite-v1"...))
	payload := fmt.Appendf(nil, `{"c":%q,"r":"member","e":%d,"n":"x"}`, community, expires)
	mac := hmac.New(sha256.New, key[:])
	mac.Write(payload)
	return base64.RawURLEncoding.EncodeToString(payload) + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func TestATeamFromBuzzKeepsItsInvitesAndLosesNothing(t *testing.T) {
	const id, otherID = "0f8fad5b-d9cb-469f-a165-70867728950e", "7c9e6679-7425-40de-944b-e07fc1f90ae7"
	skep, ctx := apptest.Start(t), t.Context()
	wire, tomorrow := skep.Wire(), skep.Clock.Now().Unix()+86400
	code, member, picture := v1Code(wire.RelayKey, id, tomorrow), wire.Member(), mediatest.PNG(8, 8)
	require.Equal(t, http.StatusOK, mediatest.Upload(wire, member, picture).Status)
	require.Equal(t, "invite_invalid", wire.Claim(protocol.NewSigner(), code).Refusal().Text)

	_, err := api.SetID.Call(ctx, skep, api.NewID{ID: v1Code(protocol.NewSigner(), id, tomorrow)})
	require.ErrorContains(t, err, "this relay's key")
	forms := []string{id, " " + code + "\r\n", "https://a.example/invite/" + code, "buzz://join?code=" + code}
	for _, pasted := range forms {
		changed, err := api.SetID.Call(ctx, skep, api.NewID{ID: pasted})
		require.NoError(t, err)
		require.Equal(t, id, changed.ID)
	}

	require.NoError(t, skep.Restart())
	wire = skep.Wire()
	require.Equal(t, http.StatusOK, wire.Get(nil, "/invite/"+code).Status)
	require.Equal(t, id, wire.Claim(protocol.NewSigner(), code).Get("community_id").Str)
	require.Equal(t, "invite_invalid",
		wire.Claim(protocol.NewSigner(), v1Code(wire.RelayKey, otherID, tomorrow)).Refusal().Text)

	_, err = api.VerifyAudit.Call(ctx, skep, api.AuditCheck{})
	require.NoError(t, err)
	require.Len(t, wire.Connect(member).Query(map[string]any{"kinds": []int{protocol.KindChannelMetadata}}), 1,
		"one #general")
	findings, err := api.RunDoctor.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.NotContains(t, fmt.Sprint(findings), mediatest.Hash(picture), "the upload is still found")
}

package control_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// BenchmarkCrowd times what the console reads, with 5,000 members who have a profile
// each and came by one invite.
func BenchmarkCrowd(b *testing.B) {
	s := apptest.Start(b)
	minted, err := api.CreateInvite.Call(b.Context(), s, api.NewInvite{Terms: invite.Terms{}})
	require.NoError(b, err)
	crowd := make([]*protocol.Signer, 5000)
	require.NoError(b, s.Daemon.Use(func(in *daemon.Instance) error {
		// Not one by one through the roster, which would be signed anew for each.
		return in.Pipeline.Operate(b.Context(), community.First, func(tx *ingest.Tx) error {
			for i := range crowd {
				crowd[i] = protocol.NewSigner()
				if err := tx.Members.Put(member.Standing{Key: crowd[i].Public(), Role: member.Member, AddedBy: "invite", Invite: minted.ID}); err != nil {
					return err
				}
			}
			return nil
		})
	}))
	wire := s.Wire()
	for i, key := range crowd {
		profile := wire.Sign(key, protocol.Draft{Kind: protocol.KindProfile, Content: fmt.Sprintf(`{"name":"Member %d"}`, i)})
		require.Equal(b, http.StatusOK, wire.Post(key, "/events", profile).Status)
	}

	for _, path := range []string{"status", "attention", "activity", "members", "agents", "invites", "channels", "audit?limit=100"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, s.Do(b.Context(), http.MethodGet, "/"+path, nil, new(json.RawMessage)))
			}
		})
	}
}

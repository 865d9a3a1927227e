package transfer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestALaterExportUndoesNothingThatWasDoneHere(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	ann, removed := protocol.NewSigner(), protocol.NewSigner()
	expelled, demoted := protocol.NewSigner(), protocol.NewSigner()
	replaced, successor, newcomer, local := protocol.NewSigner(), protocol.NewSigner(), protocol.NewSigner(), s.Member()
	team := []*protocol.Signer{ann, removed, expelled, demoted, replaced}
	roster := func() {
		var tags []string
		for _, key := range team {
			tags = append(tags, "member|"+key.Public()+"|admin")
		}
		f.add(f.source, protocol.KindRoster, "", tags...)
	}

	roster()
	private := f.channel("private", team...)
	f.add(ann, 9, "secret", "h|"+private)
	f.into(s)

	s.Connect(ann).Publish(protocol.KindRemoveUser, "", "h|"+private, "p|"+expelled.Public())
	s.Connect(ann).Publish(protocol.KindPutUser, "", "h|"+private, "p|"+local.Public())
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(removed.Public()) })
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetRole(demoted.Public(), member.Member) })
	s.Operate(func(tx *ingest.Tx) error {
		return tx.Roster().Depart(member.Departure{From: replaced.Public(), To: successor.Public()})
	})

	team = append(team, newcomer)
	roster()
	f.describe(f.source, private, "private", team...)
	require.Empty(t, f.into(s).Skipped)

	require.Equal(t, member.None, s.Standing(removed).Role)
	require.Equal(t, member.Member, s.Standing(demoted).Role)
	require.Empty(t, said(s.Connect(expelled), private))
	for _, key := range []*protocol.Signer{successor, newcomer, local} {
		require.Equal(t, []string{"secret"}, said(s.Connect(key), private))
	}

	team = []*protocol.Signer{ann}
	f.describe(f.source, private, "private", team...)
	f.into(s)
	require.Empty(t, said(s.Connect(successor), private))
}

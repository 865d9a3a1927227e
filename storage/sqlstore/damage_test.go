package sqlstore

import (
	"database/sql"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
)

func TestEveryFlippedBitIsFound(t *testing.T) {
	for _, tags := range []protocol.Tags{nil, {{"t", "bees"}}} {
		draft := protocol.Draft{Kind: protocol.KindNote, Tags: tags, Content: "<é\n\b\u2028\"🐝>"}
		e := protocol.NewSigner().Sign(draft, time.Unix(1_800_000_000, 0))
		sum := sql.NullInt64{Int64: checksum(e.ID, e.Raw), Valid: true}

		require.True(t, Stored{e.Raw, sum}.seems(e.ID))
		require.True(t, Stored{Raw: e.Raw}.seems(e.ID))
		require.True(t, Stored{e.Raw, sql.NullInt64{Valid: true}}.Is(e.ID), "only the checksum is damaged")
		require.False(t, Stored{e.Raw, sum}.Is(e.PubKey), "it is another event's")

		signature := len(e.Raw) - len(e.Sig+`"}`)
		for bit := range 8 * len(e.Raw) {
			raw := slices.Clone(e.Raw)
			raw[bit/8] ^= 1 << (bit % 8)

			require.False(t, Stored{raw, sum}.seems(e.ID), "%s", raw)
			require.False(t, Stored{Raw: raw}.Is(e.ID), "%s", raw)
			if bit/8 < signature {
				require.False(t, Stored{Raw: raw}.seems(e.ID), "%s", raw)
			}
		}
	}
}

package query_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/query"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// The wire gives no hold on the moment between two events of an answer, so this calls the reader itself.
func TestALargeEventThatIsReplacedDuringAnAnswerComesAsItsNewVersion(t *testing.T) {
	t.Parallel()
	const article = 30023
	articles := F{"kinds": L{article}}

	for name, filters := range map[string]L{
		"all":         {articles},
		"a full page": {F{"kinds": L{article}, "limit": 2}},
		"two filters": {articles, F{"kinds": L{protocol.KindNote}}},
	} {
		requests, err := query.ParseRequests([]byte(protocol.JSON(filters)))
		require.NoError(t, err)

		for _, overHTTP := range []bool{false, true} {
			s := Start(t)
			author := s.Connect(s.Owner)
			write := func(d string) string {
				s.Clock.Advance(time.Second)
				return author.Publish(article, strings.Repeat("long ", 2000), "d|"+d).ID
			}
			write("changing")
			want := []string{write("steady")}

			var got []string
			emit := func(raw []byte) error {
				got = append(got, gjson.GetBytes(raw, "id").Str)
				if len(got) == 1 {
					want = append(want, write("changing"))
				}
				return nil
			}

			pass := member.Pass{Identity: auth.Identity{Key: s.Owner.Public()}}
			reader := query.New(s.Env, s.Hub, s.Pipeline).Reader(s.Community, pass)
			if overHTTP {
				require.NoError(t, reader.Query(t.Context(), requests, emit))
			} else {
				require.NoError(t, reader.History(t.Context(), query.Filters(requests), emit))
			}
			require.Equal(t, want, got, "%s, over HTTP: %t", name, overHTTP)
		}
	}
}

package query_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/query"
	"github.com/skep-relay/skep/relay/protocol"
)

// Buzz's extra fields never change what the NIP-01 part of a request selects.
func FuzzParseRequests(f *testing.F) {
	f.Add(`[{"kinds":[9],"#h":["a"],"top_level":true,"limit":50},{}]`)
	f.Add(`[{"#e":["a"],"depth_limit":3,"threadCursor":5,"thread_cursor_id":"b"}]`)
	f.Add(`[{"search":"a","searchPage":2,"Limit":99999,"Filter":{"Kinds":[1]},"Tags":{"h":["a"]}}]`)
	f.Add(`{}`)

	f.Fuzz(func(t *testing.T, body string) {
		requests, err := query.ParseRequests([]byte(body))
		if err != nil {
			require.NotNil(t, protocol.AsRefusal(err))
			return
		}

		var items []json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(body), &items))
		require.Len(t, requests, len(items))
		for i, item := range items {
			filter, err := protocol.ParseFilter(item)
			require.NoError(t, err)
			require.Equal(t, filter, requests[i].Filter)
		}
	})
}

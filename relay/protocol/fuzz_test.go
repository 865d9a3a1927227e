package protocol_test

import (
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/btcsuite/btcd/btcutil/bech32"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
)

// An accepted frame is JSON, and its subscription's id can be quoted back.
func FuzzParseFrame(f *testing.F) {
	f.Add(`["EVENT",` + string(note.Raw) + `]`)
	f.Add(`["AUTH",{}]`)
	f.Add(`["CLOSE","\ud800"]`)
	f.Add(`["COUNT","c",{"kinds":[]},{"search":"a"}]`)
	f.Add(`["REQ","a\"b",{"ids":["` + note.ID + `"],"#t":["x"],"since":1,"until":null,"limit":0}]`)
	f.Add(` [ "REQ" , "x" ] `)
	f.Add(`[[[[`)

	f.Fuzz(func(t *testing.T, text string) {
		frame, err := protocol.ParseFrame([]byte(text))
		if err != nil {
			return
		}
		require.True(t, json.Valid([]byte(text)))
		require.Contains(t, protocol.FrameTypes, frame.Type)
		require.LessOrEqual(t, len(frame.Filters), protocol.MaxFilters)

		var reply []any
		require.NoError(t, json.Unmarshal(append(protocol.EventHead(frame.ID), "{}]"...), &reply))
		require.Equal(t, []any{"EVENT", frame.ID, map[string]any{}}, reply)
	})
}

// What is stored and served reads back as the event that was checked.
func FuzzParseEvent(f *testing.F) {
	raw := string(note.Raw)
	f.Add(raw)
	f.Add(`{"content":"first","extra":[1],` + raw[1:])
	f.Add(raw[:len(raw)-1] + `,"content":"last \ud83d\udc1d \ud800","tags":[["",""],[]]}`)
	f.Add(raw[:len(raw)-1] + `,"kind":1.0}`)

	f.Fuzz(func(t *testing.T, text string) {
		e, err := protocol.ParseEvent([]byte(text))
		if err != nil {
			return
		}

		served, err := protocol.ParseEvent(e.Raw)
		require.NoError(t, err)
		require.Equal(t, e, served)

		stored, err := protocol.ParseStored(e.Raw)
		require.NoError(t, err)
		require.Equal(t, e.GetID(), stored.GetID())
	})
}

// A filter keeps its meaning when it is written out again, and no limit passes the relay's.
func FuzzParseFilter(f *testing.F) {
	f.Add(`{}`)
	f.Add(`{"ids":["` + note.ID + `"],"authors":[],"kinds":[7,1,7],"since":1,"until":2,"limit":99999}`)
	f.Add(`{"#h":["6BA7B810-9DAD-11D1-80B4-00C04FD430C8"],"#t":["\u00e9",""],"#long":[1],"search":"a","ids":null}`)
	f.Add(`{"limit":-1}`)

	f.Fuzz(func(t *testing.T, text string) {
		filter, err := protocol.ParseFilter([]byte(text))
		if err != nil {
			return
		}
		if filter.Limit != nil {
			require.GreaterOrEqual(t, *filter.Limit, 0)
			require.LessOrEqual(t, *filter.Limit, protocol.MaxLimit)
		}

		fields := map[string]any{
			"ids": filter.IDs, "authors": filter.Authors, "kinds": filter.Kinds,
			"since": filter.Since, "until": filter.Until, "limit": filter.Limit, "search": filter.Search,
		}
		for letter, values := range filter.Tags {
			fields["#"+letter] = values
		}
		again, err := protocol.ParseFilter([]byte(protocol.JSON(fields)))
		require.NoError(t, err)
		require.Equal(t, filter, again)
	})
}

// Whatever stands behind a good checksum, it is refused or is a key that it holds.
func FuzzParseKey(f *testing.F) {
	key, err := hex.DecodeString(author.Public())
	require.NoError(f, err)
	f.Add("npub", key)
	f.Add("nsec", key)
	f.Add("nprofile", append([]byte{0, 32}, key...))
	f.Add("nprofile", []byte{0, 200, 1})
	f.Add("npub1x", key)

	f.Fuzz(func(t *testing.T, prefix string, data []byte) {
		text, err := bech32.EncodeFromBase256(prefix, data)
		require.NoError(t, err)

		parsed, err := protocol.ParseKey(text)
		if err != nil {
			return
		}
		require.NotEqual(t, "nsec", prefix)
		require.Contains(t, hex.EncodeToString(data), parsed)
	})
}

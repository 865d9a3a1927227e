package profile

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/protocol"
)

// mentionCases returns the members and the cases that the chat is tested with too, and each key's id in them.
func mentionCases(t testing.TB) (d Directory, ids map[string]string, cases []gjson.Result) {
	data, err := os.ReadFile("testdata/mentions.json")
	require.NoError(t, err)

	text, ids := string(data), map[string]string{}
	for _, m := range gjson.Get(text, "members").Array() {
		key := protocol.NewSigner().Public()
		d.Add(m.Get("name").Str, key, m.Get("agent").Bool())
		ids[key] = m.Get("id").Str
		text = strings.ReplaceAll(text, "{"+ids[key]+"}", protocol.Npub(key))
	}
	return d, ids, gjson.Get(text, "cases").Array()
}

func TestMentions(t *testing.T) {
	d, ids, cases := mentionCases(t)
	for _, c := range cases {
		keys, warnings := d.Mentions(c.Get("text").Str)

		var called, missed []string
		for _, key := range keys {
			called = append(called, ids[key])
		}
		for _, warning := range warnings {
			name, _, _ := strings.Cut(warning[1:], " mentions nobody")
			missed = append(missed, name)
		}

		require.Equal(t, c.Get("calls").Str, strings.Join(called, " "), c.Raw)
		require.Equal(t, c.Get("missed").Str, strings.Join(missed, ","), c.Raw)
	}
}

// Only members are called, each once, and code before a text changes nothing.
func FuzzMentions(f *testing.F) {
	d, ids, cases := mentionCases(f)
	for _, c := range cases {
		f.Add(c.Get("text").Str)
	}

	f.Fuzz(func(t *testing.T, text string) {
		keys, warnings := d.Mentions(text)
		require.LessOrEqual(t, len(warnings), maxWarnings)
		for i, key := range keys {
			require.Contains(t, ids, key)
			require.Equal(t, i, slices.Index(keys, key))
		}

		same, _ := d.Mentions("```\n@Build\n```\n" + text)
		require.Equal(t, keys, same)
	})
}

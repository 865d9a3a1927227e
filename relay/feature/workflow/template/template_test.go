package template_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

func only(value string) template.Values {
	return func(path string) (string, bool) { return value, path == "v" }
}

func TestText(t *testing.T) {
	key := "3bf0c63fcb93463407af97a5e5ee64fa883d107ef9e558472c4eb9aaaefa459d"
	for _, c := range []struct{ source, value, want string }{
		{"a {{ v }} b {{v}}", "x", "a x b x"},
		{"{{v}}", "{{v}}!", "{{v}}!"},
		{"{{ other | upper }} {{v", "x", "{{other | upper}} {{v"},
		{"{{v | truncate( 2 )}}", "héllo", "hé"},
		{"{{v | truncate(9)}}", "héllo", "héllo"},
		{"{{v|npub}}", key, "npub180cvv07tjdrrgpa0j7j7tmnyl2yr6yr7l8j4s3evf6u64th6gkwsyjh6w6"},
		{"{{v | truncate_pubkey}}", "abcd", "abcd"},
	} {
		got, err := template.Template(c.source).Text(only(c.value))
		require.NoError(t, err)
		require.Equal(t, c.want, got)
	}
	for source, want := range map[string]string{
		"{{v | upper}}":            "unknown filter: upper",
		"{{v | truncate(-1)}}":     "requires a number",
		strings.Repeat("{{v}}", 9): "exceeds",
	} {
		_, err := template.Template(source).Text(only(strings.Repeat("x", 1<<20)))
		require.ErrorContains(t, err, want)
	}
}

func TestBody(t *testing.T) {
	for _, c := range []struct{ source, contentType, value, want string }{
		{`{"n": {{v}} }`, "", `{"a":1}`, `{"n": {"a":1} }`},
		{`{"n": {{v}}}`, "", `1, "admin": true`, `{"n": "1, \"admin\": true"}`},
		{`["\"", "{{v}}"]`, "", `"`, `["\"", "\""]`},
		{`{{v}}`, "application/json", `{"a":1}`, `{"a":1}`},
		{`[alert] "{{v}}"`, "", `"a"`, `[alert] ""a""`},
		{`{{v}}`, "", `say "a"`, `say "a"`},
		{`a={{v}}`, "application/x-www-form-urlencoded", "x&b=y", "a=x%26b%3Dy"},
		{``, "", "", ""},
	} {
		got, err := template.Template(c.source).Body(c.contentType, only(c.value))
		require.NoError(t, err)
		require.Equal(t, c.want, got)
	}
}

func TestURL(t *testing.T) {
	got, err := template.Template("{{v}}/done").URL(only("https://example.com/a?b"))
	require.NoError(t, err)
	require.Equal(t, "https://example.com/a?b/done", got)

	_, err = template.Template("https://example.com/a/{{v}}/b").URL(only(".."))
	require.ErrorContains(t, err, "move up")
}

func TestValuesStayInTheirPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "x" + rapid.String().Draw(t, "value")

		address, err := template.Template("https://example.com/{{v}}?q={{v}}").URL(only(value))
		require.NoError(t, err)
		u, err := url.Parse(address)
		require.NoError(t, err)
		require.Equal(t, 1, strings.Count(u.EscapedPath(), "/"))
		require.Equal(t, "/"+value, u.Path)
		require.Equal(t, url.Values{"q": {value}}, u.Query())

		body, err := template.Template(`{"in":"{{v}}","bare":{{v}}}`).Body("", only(value))
		require.NoError(t, err)
		var fields map[string]string
		require.NoError(t, json.Unmarshal([]byte(body), &fields))
		require.Equal(t, map[string]string{"in": value, "bare": value}, fields)

		header, err := template.Template("{{v}}").Header(only(value + "\r\n"))
		require.NoError(t, err)
		require.False(t, strings.ContainsAny(header, "\r\n\x00"))
	})
}

package template_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

// A value is never read as a template, and cannot break a body that is JSON.
func FuzzTemplate(f *testing.F) {
	f.Add(`{"a":"x\"{{v}}","b":{{ v | truncate(3) }}}`, `","admin":true`)
	f.Add(`["{{v | npub}}", "{{unknown}}"]`, "{{v}}")
	f.Add("{{v}} {{ unclosed", "a\r\nb")
	f.Add("{{v|nothing}}", "")

	f.Fuzz(func(t *testing.T, source, value string) {
		values := func(string) (string, bool) { return value, true }
		text, err := template.Template("<{{v}}>").Text(values)
		require.NoError(t, err)
		require.Equal(t, "<"+value+">", text)

		header, err := template.Template(source).Header(values)
		if err != nil {
			return
		}
		require.LessOrEqual(t, strings.Count(header, "\n"), strings.Count(source, "\n"))

		// The same source, as the text of a JSON string.
		quoted, err := json.Marshal(source)
		require.NoError(t, err)
		body, err := template.Template(`{"only":`+string(quoted)+` }`).Body("application/json", values)
		if err != nil {
			return
		}
		var fields map[string]string
		require.NoError(t, json.Unmarshal([]byte(body), &fields), body)
		require.Len(t, fields, 1)
	})
}

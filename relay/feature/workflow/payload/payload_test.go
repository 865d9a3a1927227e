package payload_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/payload"
)

func decode(t *testing.T, body string) *payload.Payload {
	t.Helper()
	p, err := payload.Read(nil, []byte(body))
	require.NoError(t, err, body)
	return p
}

func TestFields(t *testing.T) {
	body := `{"s":"a&b","n":12345678901234567890,"z":null,"o":{"b":"<","a":[1,{"c":true}]},"o.b":"flat"}`
	for _, sent := range []string{body, "\ufeff" + body + "\r\n", "payload=" + url.QueryEscape(body)} {
		p := decode(t, decode(t, sent).JSON())
		for path, want := range map[string]string{
			"s": "a&b", "n": "12345678901234567890", "z": "null",
			"o": `{"a":[1,{"c":true}],"b":"<"}`, "o.b": "flat", "o.a.1.c": "true",
		} {
			got, ok := p.Field(path)
			require.True(t, ok, path)
			require.Equal(t, want, got)
		}
		for _, path := range []string{"", "x", "s.x", "o.a.2", "o.a.-1"} {
			_, ok := p.Field(path)
			require.False(t, ok, path)
		}
	}
	_, ok := decode(t, `["a"]`).Field("0")
	require.False(t, ok)
}

func TestRefusals(t *testing.T) {
	for want, body := range map[string]string{
		"invalid character": "hello",
		"follows":           "{} {}",
		"UTF-8":             "\"\xff\"",
		"larger":            `"` + strings.Repeat("x", payload.MaxSize) + `"`,
		"nested":            strings.Repeat("[", 129) + strings.Repeat("]", 129),
		"depth":             strings.Repeat("[", payload.MaxSize),
	} {
		_, err := payload.Decode([]byte(body))
		require.ErrorContains(t, err, want)
	}
}

func TestSummary(t *testing.T) {
	for body, want := range map[string]string{
		`{"text":"hi","a":1}`:    "hi",
		`payload={"text":"a;b"}`: "a;b",
		`{"text":42}`:            "42",
		``:                       "Webhook received, with no content.",
		`[1,2]`:                  "Webhook received: [1,2]",
		`{"a":{},"text":" "}`:    "Webhook received, with the fields a, text",
		`{"b":"x\ny","action":"opened","api_token":"t","repository":{"full_name":"o/r"}}`: "Webhook received:\n" +
			"- action: opened\n- repository.full_name: o/r\n- b: x y",
	} {
		require.Equal(t, want, decode(t, body).Summary())
	}
	require.Less(t, len(decode(t, `{"a":"`+strings.Repeat("x", 9999)+`"}`).Summary()), 300)
}

// A template may name the summary thousands of times, inside a write.
func TestTheSummaryIsMadeOnce(t *testing.T) {
	p := decode(t, `{"a":1,"b":2}`)
	require.Zero(t, testing.AllocsPerRun(3, func() { p.Summary() }))
}

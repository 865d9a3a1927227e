package payload_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/payload"
)

// A run reads its stored body as it was read when it arrived.
func FuzzRead(f *testing.F) {
	f.Add(`{"a":{"b":[1e999,"x"]},"a.b":null}`, "a.b.0")
	f.Add("\ufeff payload=%7B%22text%22%3A%22a;b%22%7D", "text")
	f.Add("payload=+1", "")
	f.Add("{} {}", "")
	for _, sample := range samples {
		f.Add(sample.body, sample.event)
	}

	f.Fuzz(func(t *testing.T, body, path string) {
		arrived, err := payload.Read(http.Header{"X-Github-Event": {path}}, []byte(body))
		if err != nil {
			return
		}
		require.NotEmpty(t, strings.TrimSpace(arrived.Summary()))

		stored, err := payload.Decode([]byte(arrived.JSON()))
		require.NoError(t, err)

		want, wanted := arrived.Field(path)
		got, found := stored.Field(path)
		require.Equal(t, wanted, found)
		require.Equal(t, want, got)
	})
}

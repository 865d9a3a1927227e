package api

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/media"
)

func TestAnInputHasAFieldForEachPartOfItsPath(t *testing.T) {
	for _, d := range All() {
		var fields []string
		params, _ := d.Params()
		for _, p := range params {
			require.Equal(t, "-", p.Field.Tag.Get("json"), "%s: %s", d.Pattern(), p.Name)
			if p.Place == "path" {
				fields = append(fields, "{"+p.Name+"}")
			}
		}

		require.ElementsMatch(t, regexp.MustCompile(`{\w+}`).FindAllString(d.Path, -1), fields, d.Pattern())
	}
}

// receive decodes a request as the endpoint's handler would get it.
func receive[In, Out any](e Endpoint[In, Out], r *http.Request) (in In, err error) {
	mux := http.NewServeMux()
	mux.HandleFunc(e.Pattern(), func(_ http.ResponseWriter, r *http.Request) {
		var decoded any
		decoded, err = Decode(e.Declaration, r)
		in, _ = decoded.(In)
	})
	mux.ServeHTTP(httptest.NewRecorder(), r)

	return in, err
}

func requireArrives[In, Out any](t *testing.T, e Endpoint[In, Out], sent In) {
	t.Helper()

	request, err := encode(t.Context(), e.Declaration, sent)
	require.NoError(t, err)

	got, err := receive(e, request)
	require.NoError(t, err)
	require.Equal(t, sent, got)
}

func TestAnInputArrivesAsItWasSent(t *testing.T) {
	requireArrives(t, AddToChannel, ChannelRole{Channel: "#a/b {key}?%", Key: "k", Role: "<bot>"})
	requireArrives(t, RemoveMember, Removal{Key: "k"})
	requireArrives(t, RemoveMember, Removal{Key: "k", Heir: new("")})
	requireArrives(t, SetScopes, ScopesChange{Key: "k"})
	requireArrives(t, ListFiles, FileQuery{Sort: media.Largest})
	requireArrives(t, Restore, Archive{
		File: io.NopCloser(strings.NewReader("archive")), Passphrase: " pässe\n100% ", Replace: true, Size: 1 << 40,
	})
}

func TestBadInputIsRefusedByName(t *testing.T) {
	_, err := encode(t.Context(), RevokeInvite.Declaration, ByID{})
	require.ErrorContains(t, err, "is empty")

	_, err = receive(ListFiles, httptest.NewRequestWithContext(t.Context(), "GET", Prefix+"/files?limit=ten", nil))
	require.EqualError(t, err, `limit must be a whole number, not "ten"`)

	body := strings.NewReader(`{"key": "another"}`)
	_, err = receive(SetRole, httptest.NewRequestWithContext(t.Context(), "PUT", Prefix+"/members/k/role", body))
	require.ErrorContains(t, err, `unknown field "key"`)
}

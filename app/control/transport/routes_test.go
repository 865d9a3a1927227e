package transport

import (
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
)

// A mux refuses a second handler for a pattern.
func TestEveryEndpointHasOneHandler(t *testing.T) {
	cfg, err := config.Load(config.Sources{})
	require.NoError(t, err)
	s := New(daemon.New(daemon.Options{Config: cfg, Log: io.Discard}))

	for _, d := range api.All() {
		want := d.Pattern()
		if strings.HasPrefix(d.Path, "/desktop") || d == api.OpenSession.Declaration {
			want = "/" // Only the window has those, and only the browser's port has this.
		}

		_, bound := s.mux.Handler(httptest.NewRequest(d.Method, api.Prefix+d.Path, nil))
		require.Equal(t, want, bound)
	}
}

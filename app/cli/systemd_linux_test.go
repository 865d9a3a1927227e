package cli_test

import (
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/relay/relaytest"
)

// The units name no data folder, and are of the type that systemd waits for.
func TestACommandFindsTheServiceOnceItIsReady(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	socket := filepath.Join(home, "n")
	systemd, err := net.ListenPacket("unixgram", socket)
	require.NoError(t, err)
	defer systemd.Close()

	service := exec.Command("skep", "serve")
	service.Env = []string{"HOME=" + home, "SKEP_KEY_STORE=file", "SKEP_LISTEN=127.0.0.1:0", "NOTIFY_SOCKET=" + socket}
	service.Stderr = t.Output()
	apptest.Background(t, service)
	require.NoError(t, systemd.SetDeadline(time.Now().Add(relaytest.Patience)))
	said := make([]byte, 64)
	n, _, err := systemd.ReadFrom(said)
	require.NoError(t, err)
	require.Equal(t, "READY=1", strings.TrimSpace(string(said[:n])))

	status := exec.Command("skep", "status", "--json")
	status.Env = []string{"HOME=" + home, "GORACE=atexit_sleep_ms=0"}
	out, err := status.Output()
	require.NoError(t, err)
	require.Equal(t, "running", gjson.GetBytes(out, "state").String())
}

package cli_test

import (
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
)

func TestShareOnFailsWhereItCannotListen(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	ip := exec.Command(apptest.Program(t, "ip"), "-batch", "-")
	ip.Stdin = strings.NewReader(`link add wlan0 type veth peer name far0
		address add 192.168.1.20/24 dev wlan0
		link set far0 up
		link set wlan0 up`)
	require.NoError(t, ip.Run())

	skep := apptest.Start(t)
	status, err := api.GetStatus.Call(t.Context(), skep, nil)
	require.NoError(t, err)
	_, port, err := net.SplitHostPort(status.Listen[0])
	require.NoError(t, err)
	squatter, err := net.Listen("tcp", "192.168.1.20:"+port)
	require.NoError(t, err)
	defer squatter.Close()

	output, err := exec.Command("skep", "share", "on", "wlan0", "--data", status.DataDir).CombinedOutput()

	require.Error(t, err, "%s", output)
	require.Contains(t, string(output), "the answer is saved, but Skep cannot share")
}

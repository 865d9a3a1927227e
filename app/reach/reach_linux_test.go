package reach_test

import (
	"cmp"
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"tailscale.com/tailcfg"
	"tailscale.com/tstest/integration/testcontrol"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/domain"
	"github.com/skep-relay/skep/app/reach/netwatch"
	"github.com/skep-relay/skep/app/reach/tailscale"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

const threeMonths = 90 * 24 * time.Hour

var ways = reach.Ways{Tailscale: tailscale.Run, Domain: domain.Run, Watch: netwatch.Watch}

func TestAnywhereThroughFunnel(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	backup.WorkFactor = 4
	t.Setenv("TS_AUTHKEY", "tskey-right")
	ctx, world := t.Context(), newInternet(t, threeMonths)
	tn := newTailnet(t, world, func(c *testcontrol.Server) { c.RequireAuthKey = "tskey-right" })
	guest := tn.join()
	funnel := startFunnel(t, world, guest)

	flags := []string{world.authority, "lan-name=" + deviceName}
	s := apptest.StartWith(t, ways, flags...)
	require.NoDirExists(t, filepath.Join(s.Dir, "tailscale"), "while it is off, none of it runs")
	require.NoError(t, api.ChooseReach.Do(ctx, s, api.ReachChoice{Reach: api.Anywhere}))
	awaitReady(t, s)
	certificate := awaitCertificate(t, tsName)
	require.True(t, tn.skep().Hostinfo.NoLogsNoSupport())

	useAsATeam(t, s, world, tsName)

	// The door log has the real client, and nobody passes for this computer.
	wire := at(s, tsName)
	require.NotEqual(t, http.StatusOK, wire.Post(protocol.NewSigner(), "/query", L{F{"kinds": L{1}}}).Status)
	require.Contains(t, turnedAway(t, s), "203.0.113.7")

	funnel.client.Store("127.0.0.1:50000")
	asLocal := wire.Request(nil, http.MethodPost, "/query", L{})
	asLocal.Host = "localhost"
	require.Equal(t, http.StatusNotFound, wire.Send(asLocal).Status)
	require.NotContains(t, turnedAway(t, s), "127.0.0.1")

	// The node and its certificate outlast new keys, a restart, and a restore on another computer.
	require.NoError(t, api.RotateRelayKey.Do(ctx, s, nil))
	require.NoError(t, api.RotateHostKey.Do(ctx, s, nil))
	require.NoError(t, s.Restart(flags...))
	require.Equal(t, "https://"+tsName, s.HTTPURL, "before the node is up")
	awaitReady(t, s)
	requireNoKeyInClear(t, s.Dir)

	const passphrase = "a long enough passphrase"
	archive := filepath.Join(t.TempDir(), "skep.age")
	_, err := s.BackUp(ctx, archive, passphrase)
	require.NoError(t, err)
	s.Stop()

	moved := apptest.StartWith(t, ways, world.authority)
	_, err = moved.Restore(ctx, archive, passphrase, true)
	require.NoError(t, err)
	awaitReady(t, moved)
	require.Equal(t, certificate, awaitCertificate(t, tsName))
	require.Equal(t, 2, tn.NumNodes(), "the guest, and Skep once")

	// Kept to the tailnet, it answers there and not through Funnel.
	require.NoError(t, api.ChooseReach.Do(ctx, moved, api.ReachChoice{Reach: api.Anywhere, TailnetOnly: true}))
	awaitReady(t, moved)
	inTailnet := guest.HTTPClient()
	inTailnet.Timeout = attempt
	eventually(t, func() bool { return answers(inTailnet, "https://"+tsName) })
	require.False(t, answers(http.DefaultClient, "https://"+tsName))

	// A choice that cannot be met turns nothing off.
	err = api.ChooseReach.Do(ctx, moved, api.ReachChoice{Reach: api.ThisNetwork, Network: "absent0"})
	require.ErrorContains(t, err, "on no network")
	require.True(t, config.Anywhere.Get(moved.Daemon.Settings()))

	sharing, err := api.ChooseReach.Call(ctx, moved, api.ReachChoice{Reach: api.ThisComputer})
	require.NoError(t, err)
	require.Equal(t, moved.Addr, strings.TrimPrefix(sharing.URL, "http://"))
}

func TestEachStepThatStallsHasItsFix(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	world := newInternet(t, threeMonths)
	flags := []string{world.authority, "lan-name=" + deviceName, "anywhere=true"}

	t.Setenv("TS_CONTROL_URL", "http://"+porttest.FreeAddress(t))
	s := apptest.StartWith(t, ways, flags...)
	awaitStep(t, s, "cannot reach Tailscale")
	require.True(t, answers(http.DefaultClient, s.HTTPURL), "the other addresses stay up")
	s.Stop()

	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	t.Setenv("TS_CONTROL_URL", "http://"+silent.Addr().String())
	require.NoError(t, s.Restart(flags...))
	eventually(t, func() bool {
		s.Clock.Advance(10 * time.Second)
		return strings.Contains(finding(t, s).Text, "cannot reach Tailscale")
	})
	s.Stop()

	newTailnet(t, world, func(c *testcontrol.Server) { c.RequireAuthKey = "tskey-right" })
	t.Setenv("TS_AUTHKEY", "tskey-wrong")
	require.NoError(t, s.Restart(flags...))
	require.Contains(t, awaitStep(t, s, "refused the sign-in").Text, "TS_AUTHKEY")
	s.Stop()

	t.Setenv("TS_AUTHKEY", "")
	newTailnet(t, world, func(c *testcontrol.Server) { c.DNSConfig = nil })
	s = apptest.StartWith(t, ways, flags...)
	require.Contains(t, awaitStep(t, s, "HTTPS is not enabled").Fix.Link, "/admin/dns")
	s.Stop()

	tn := newTailnet(t, world, func(c *testcontrol.Server) {
		c.RequireAuth, c.RequireMachineAuth = true, true
		c.DefaultNodeCapabilities = &tailcfg.NodeCapMap{tailcfg.CapabilityHTTPS: nil}
	})
	s = apptest.StartWith(t, ways, flags...)
	link := awaitSignInLink(t, s)
	require.NotContains(t, s.Log.String(), link)
	require.True(t, tn.CompleteAuth(link))

	awaitStep(t, s, "waiting for approval")
	require.True(t, tn.CompleteDeviceApproval(tn.BaseURL(), tn.BaseURL()+"/admin", &tn.skep().Key))

	awaitStep(t, s, "Funnel is not enabled")
	tn.SetNodeCapMap(tn.skep().Key, tailcfg.NodeCapMap{
		tailcfg.CapabilityHTTPS: nil, tailcfg.NodeAttrFunnel: nil, tailcfg.CapabilityFunnelPorts + "?ports=443": nil,
	})
	awaitReady(t, s)

	node := tn.skep()
	node.KeyExpiry = time.Now().Add(7 * 24 * time.Hour)
	tn.UpdateNode(node)
	require.Equal(t, doctor.Warning, awaitStep(t, s, "key expires on").Severity)

	node.KeyExpiry = time.Now().Add(-time.Minute)
	tn.UpdateNode(node)
	require.NotEqual(t, link, awaitSignInLink(t, s))
}

func TestYourOwnDomain(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	const name = "chat.example.org"
	world := newInternet(t, threeMonths)
	flags := []string{world.authority, "domain=" + name}

	other, err := net.Listen("tcp", ":443")
	require.NoError(t, err)
	s := apptest.StartWith(t, ways, flags...)
	awaitStep(t, s, "address already in use")

	require.NoError(t, other.Close())
	eventually(t, func() bool {
		s.Clock.Advance(reach.RetryAfter)
		return !strings.Contains(finding(t, s).Text, "in use")
	})
	require.Contains(t, awaitStep(t, s, "no certificate for "+name).Text, "DNS")
	require.True(t, answers(http.DefaultClient, s.HTTPURL), "the other addresses stay up")
	s.Stop()

	require.NoError(t, world.publish(name+". A "+ownIP))
	s = apptest.StartWith(t, ways, flags...)
	awaitReady(t, s)
	certificate := awaitCertificate(t, name)
	useAsATeam(t, s, world, name)

	// The domain leads to no other community.
	require.NoError(t, api.AddCommunity.Do(t.Context(), s, api.NewCommunity{Host: "http://office.test"}))
	require.Equal(t, http.StatusUnauthorized, s.Wire().At("office.test").Post(nil, "/query", L{}).Status)
	wire := at(s, name)
	asOffice := wire.Request(nil, http.MethodPost, "/query", L{})
	asOffice.Host = "office.test"
	require.Equal(t, http.StatusNotFound, wire.Send(asOffice).Status)

	require.NoError(t, s.Restart(flags...))
	require.Equal(t, certificate, awaitCertificate(t, name))
	requireNoKeyInClear(t, s.Dir)
}

func TestACertificateIsRenewedBeforeItExpires(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	const name = "chat.example.org"
	world := newInternet(t, 10*time.Minute) // so that a certificate is due at once
	require.NoError(t, world.publish(name+". A "+ownIP))

	s := apptest.StartWith(t, ways, world.authority, "domain="+name)
	first := awaitCertificate(t, name)

	// certmagic looks every ten minutes by the real clock, and at each start.
	require.NoError(t, s.Restart(world.authority, "domain="+name))
	eventually(t, func() bool { return awaitCertificate(t, name) != first })
}

func TestANewAddressIsFollowedWithNoLook(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	ip(t, "link add wlan0 up type veth peer name air", "link set air up")
	s := apptest.StartWith(t, ways, "lan=true")

	ip(t, "address add 192.168.1.20/24 dev wlan0")
	eventually(t, func() bool { // The clock stands still, and a status causes no look.
		status, err := api.GetStatus.Call(t.Context(), s, nil)
		return err == nil && status.Shared
	})
}

// useAsATeam has a guest join by a link and chat, push with git and call a webhook, all over TLS.
func useAsATeam(t *testing.T, s *apptest.Skep, world *internet, name string) {
	ctx, wire, guest := t.Context(), at(s, name), protocol.NewSigner()

	invite, err := api.CreateInvite.Call(ctx, s, api.NewInvite{})
	require.NoError(t, err)
	require.Equal(t, "https://"+name+"/invite/"+invite.Code, invite.URL)
	require.Equal(t, http.StatusOK, wire.Claim(guest, invite.Code).Status)

	socket := wire.Connect(guest)
	channel := socket.CreateChannel("open")
	socket.Publish(protocol.KindMessage, "Hello from afar", "h|"+channel)

	hook, err := api.CreateWebhook.Call(ctx, s, api.NewWebhook{Name: "ci", Channel: channel})
	require.NoError(t, err)
	call := wire.Request(nil, http.MethodPost, strings.TrimPrefix(hook.URL, "https://"+name), F{"text": "Build passed"})
	call.Header.Set("X-Webhook-Secret", hook.Secret)
	require.Less(t, wire.Send(call).Status, 300)

	said := func(text string) func() bool {
		return func() bool {
			return slices.Contains(Contents(s.Wire().Query(guest, F{"kinds": L{protocol.KindMessage}})), text)
		}
	}
	eventually(t, said("Build passed"))

	repo, err := api.CreateRepository.Call(ctx, s, api.NewRepository{Name: "site", Channel: channel})
	require.NoError(t, err)
	git := gittest.NewClient(t).Init(repo.CloneURL)
	commit := git.Commit(1 << 20)
	token := auth.Header(wire.Sign(guest, auth.Token(http.MethodGet, repo.CloneURL, nil)))
	git.Options = []string{"-c", "http.sslCAInfo=" + world.roots, "-c", "http.extraHeader=Authorization: " + token}
	git.Run("push", "origin", "main")
	require.Contains(t, git.Run("ls-remote", "origin", "main"), commit)

	if os.Getenv("SKEP_TEST_BROWSER") == "" || name != tsName {
		return
	}

	invite, err = api.CreateInvite.Call(ctx, s, api.NewInvite{})
	require.NoError(t, err)
	s.FollowRealTime()
	browser := exec.Command("npx", "playwright", "test", "tests/secure", "--output", t.TempDir())
	browser.Dir, browser.Env = "../../frontend", append(os.Environ(), "SKEP_INVITE="+invite.URL)
	output, err := browser.CombinedOutput()
	require.NoError(t, err, "%s", output)
	eventually(t, said("Hello over TLS"))
}

// at returns a client's view of the relay at a name, which it finds by DNS and checks by TLS.
func at(s *apptest.Skep, name string) *Server {
	wire := s.Wire().At(name)
	wire.Secure = true
	wire.HTTP = &http.Client{Timeout: Patience, Transport: &http.Transport{DisableKeepAlives: true}}

	return wire
}

// attempt is how long one try to connect gets. A node that has just started may miss the first.
const attempt = 3 * time.Second

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, Patience, 50*time.Millisecond)
}

func answers(client *http.Client, url string) bool {
	reply, err := client.Get(url + "/health")
	if err != nil {
		return false
	}
	defer reply.Body.Close()

	return reply.StatusCode == http.StatusOK
}

// awaitCertificate returns the serial number of the trusted certificate that a name shows.
func awaitCertificate(t *testing.T, name string) (serial string) {
	t.Helper()
	eventually(t, func() bool {
		conn, err := tls.DialWithDialer(&net.Dialer{Timeout: attempt}, "tcp", name+":443", nil)
		if err != nil {
			return false
		}
		defer conn.Close()

		serial = conn.ConnectionState().PeerCertificates[0].SerialNumber.String()
		return true
	})

	return serial
}

// finding returns what the Overview says of the secure address, if it needs attention.
func finding(t *testing.T, s *apptest.Skep) doctor.Finding {
	findings, err := api.ListAttention.Call(t.Context(), s, nil)
	require.NoError(t, err)

	for _, f := range findings {
		if f.Check == "anywhere" {
			return f
		}
	}

	return doctor.Finding{}
}

func awaitStep(t *testing.T, s *apptest.Skep, cause string) (f doctor.Finding) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		f = finding(t, s)
		require.Contains(c, f.Text, cause)
	}, Patience, 50*time.Millisecond)

	return f
}

// awaitSignInLink returns the link that the doctor keeps to itself.
func awaitSignInLink(t *testing.T, s *apptest.Skep) string {
	t.Helper()
	require.Empty(t, awaitStep(t, s, "not signed in").Fix.Link)

	addresses, err := api.GetSecureAddresses.Call(t.Context(), s, nil)
	require.NoError(t, err)

	return addresses.Tailscale.Step.Link
}

func awaitReady(t *testing.T, s *apptest.Skep) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		addresses, err := api.GetSecureAddresses.Call(t.Context(), s, nil)
		require.NoError(c, err)

		state := cmp.Or(addresses.Tailscale, addresses.Domain)
		require.True(c, state.Ready, "%+v", state.Step)
	}, Patience, 50*time.Millisecond)
}

// turnedAway returns the addresses in the door log.
func turnedAway(t *testing.T, s *apptest.Skep) (addresses []string) {
	log, err := api.GetDoorLog.Call(t.Context(), s, nil)
	require.NoError(t, err)

	for _, group := range log {
		for _, entry := range group.Entries {
			addresses = append(addresses, entry.Address)
		}
	}

	return addresses
}

// requireNoKeyInClear looks for a node's keys and a certificate's, as they are and in base64.
func requireNoKeyInClear(t *testing.T, dir string) {
	for name, content := range FilesIn(t, dir) {
		require.NotRegexp(t, "privkey:|cHJpdmtleT|PRIVATE KEY|LS0tLS1CRUdJTi", string(content), name)
	}
}

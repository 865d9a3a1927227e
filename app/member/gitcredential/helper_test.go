package gitcredential_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nbd-wtf/go-nostr/nip19"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/member/gitcredential"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

const (
	capable   = "capability[]=authtype\ncapability[]=state\n"
	server    = "protocol=http\nhost=localhost:3000\n"
	challenge = "wwwauth[]=Nostr realm=\"buzz\", method=\"GET\"\n"
)

var (
	key  = protocol.NewSigner()
	path = "git/" + key.Public() + "/site.git"
	url  = "http://localhost:3000/" + path
	repo = server + "path=" + path + "\n"
	now  = time.Unix(1_800_000_000, 0)
)

func get(request string, at time.Time, attestation protocol.Tag) (string, error) {
	var out strings.Builder
	err := gitcredential.Get(strings.NewReader(request+"\n"), &out, at, func(string) (gitcredential.Identity, error) {
		return gitcredential.Identity{Key: key, Attestation: attestation}, nil
	})
	return out.String(), err
}

func TestSignsTheRepositoryURL(t *testing.T) {
	attestation := protocol.Tag{"auth", "owner", "", "signature"}
	out, err := get(capable+repo+"wwwauth[]=Basic realm=\"x\"\n"+challenge, now, attestation)
	require.NoError(t, err)
	require.Contains(t, out, "authtype=Nostr\n")
	require.Contains(t, out, "ephemeral=1\n")

	raw, err := base64.StdEncoding.DecodeString(regexp.MustCompile(`credential=(.*)`).FindStringSubmatch(out)[1])
	require.NoError(t, err)
	token, err := protocol.ParseEvent(raw)
	require.NoError(t, err)
	require.NoError(t, token.Verify())
	require.Equal(t, key.Public(), token.PubKey)
	require.Equal(t, now.Unix(), token.Time())
	require.Subset(t, token.Tags, protocol.Tags{{"u", url}, {"method", "GET"}, attestation})
}

func TestLeavesOtherServersAlone(t *testing.T) {
	for _, request := range []string{
		capable + repo + "wwwauth[]=Basic realm=\"x\"\n",
		capable + repo,
		server + "path=team/site.git\n",
		"",
	} {
		out, err := get(request, now, nil)
		require.NoError(t, err, request)
		require.Empty(t, out, request)
	}
}

func TestSaysWhatIsWrong(t *testing.T) {
	for request, want := range map[string]string{
		repo + challenge:             "needs git 2.46",
		repo:                         "needs git 2.46",
		capable + server + challenge: "credential.useHttpPath",
	} {
		out, err := get(request, now, nil)
		require.ErrorContains(t, err, want)
		require.Equal(t, "quit=1\n", out)
	}
}

func TestRenewsOnlyATokenThatMayHaveExpired(t *testing.T) {
	first, err := get(capable+repo+challenge, now, nil)
	require.NoError(t, err)
	retry := capable + repo + challenge + regexp.MustCompile(`state\[\]=.*\n`).FindString(first)

	_, err = get(retry, now.Add(time.Second), nil)
	require.ErrorContains(t, err, "clock")
	second, err := get(retry, now.Add(61*time.Second), nil)
	require.NoError(t, err)
	require.Contains(t, second, "credential=")
}

func TestIdentify(t *testing.T) {
	gittest.Require(t)
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	for _, name := range []string{"NOSTR_PRIVATE_KEY", "BUZZ_PRIVATE_KEY", "BUZZ_AUTH_TAG"} {
		t.Setenv(name, "")
	}
	write := func(name, text string) { require.NoError(t, os.WriteFile(name, []byte(text), 0o600)) }
	signs := func(url string, want *protocol.Signer) {
		t.Helper()
		identity, err := gitcredential.Identify(url)
		require.NoError(t, err)
		require.Equal(t, want.Public(), identity.Key.Public())
	}
	fails := func(want string) {
		t.Helper()
		_, err := gitcredential.Identify(url)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), key.Secret())
	}
	fails("git config --global nostr.keyfile")

	write("config", "[nostr]\nkeyfile="+key.Secret())
	fails("holds a key")

	nsec, _ := nip19.EncodePrivateKey(key.Secret())
	other := protocol.NewSigner()
	write("key", "\ufeff "+nsec+"\r\n\r\n")
	write("other", other.Secret())
	write("config", "[nostr]\nkeyfile=~/key\n[nostr \"https://relay.example\"]\nkeyfile=~/other\n")
	signs(url, key)
	signs("https://relay.example/"+path, other)

	require.NoError(t, os.Chmod("key", 0o644))
	fails("chmod 600")

	t.Setenv("BUZZ_PRIVATE_KEY", other.Secret())
	signs(url, other)
	t.Setenv("NOSTR_PRIVATE_KEY", key.Secret()+"0")
	fails("NOSTR_PRIVATE_KEY: not a secret key")
	t.Setenv("NOSTR_PRIVATE_KEY", nsec)
	signs(url, key)

	t.Setenv("BUZZ_AUTH_TAG", `["auth","owner"]`)
	fails("BUZZ_AUTH_TAG")
	t.Setenv("BUZZ_AUTH_TAG", ` ["auth","owner","","signature"]`+"\r\n")
	identity, err := gitcredential.Identify(url)
	require.NoError(t, err)
	require.Equal(t, protocol.Tag{"auth", "owner", "", "signature"}, identity.Attestation)
}

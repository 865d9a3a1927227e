package config_test

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

type vars = map[string]string

func getenv(env vars) func(string) string { return func(name string) string { return env[name] } }

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func load(t *testing.T, src config.Sources, settings string) *config.Config {
	t.Helper()
	c, err := config.Load(src)
	require.NoError(t, err)
	c, err = c.WithFile(write(t, cmp.Or(settings, "{}")))
	require.NoError(t, err)
	return c
}

// asSaved returns text as editors on several systems would save it.
func asSaved(text string) []string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	return []string{
		text, crlf, "\ufeff" + crlf, utf16, strings.TrimSpace(text), "\n" + strings.ReplaceAll(text, "\n", "  \n\n"),
	}
}

func TestPrecedence(t *testing.T) {
	flags, env := vars{"listen": "1"}, vars{"SKEP_LISTEN": "2", "BUZZ_BIND_ADDR": "3"}
	src := config.Sources{Flags: flags, Getenv: getenv(env), EnvFile: write(t, "SKEP_LISTEN=4")}
	check := func(port, pin string) {
		t.Helper()
		c := load(t, src, "listen: 5")
		require.Equal(t, "localhost:"+port, config.Listen.Get(c))
		require.Equal(t, pin, config.Listen.PinnedBy(c))
	}
	check("1", "--listen")
	clear(flags)
	check("2", "SKEP_LISTEN")
	env["SKEP_LISTEN"] = " "
	check("3", "BUZZ_BIND_ADDR")
	clear(env)
	check("4", "SKEP_LISTEN")
	src.EnvFile = ""
	check("5", "")
	require.Equal(t, "localhost:3000", config.Listen.Get(load(t, src, "")))
}

func TestBadValuesNameTheirSource(t *testing.T) {
	secret := protocol.NewSigner().Secret()
	for name, text := range (vars{
		"BUZZ_REQUIRE_RELAY_MEMBERSHIP": "ture",
		"SKEP_ALLOWLIST":                "enabled",
		"SKEP_MESSAGES_PER_MIN":         "0",
		"SKEP_MAX_CONNECTIONS":          "-99999999999999999999",
		"SKEP_LISTEN":                   "localhost:99999",
		"SKEP_PUBLIC_URL":               "https://example.com/relay",
		"SKEP_TRUSTED_PROXIES":          "127.0.0.1, proxy",
		"SKEP_CORS_ORIGINS":             "example.com",
		"SKEP_EXTRA_KINDS":              "70000",
		"RELAY_OWNER_PUBKEY":            "CHANGE_ME",
		"BUZZ_RELAY_PRIVATE_KEY":        secret[1:],
	}) {
		_, err := config.Load(config.Sources{Getenv: getenv(vars{name: text})})
		require.ErrorContains(t, err, name)
		require.NotContains(t, err.Error(), secret[1:])
	}
}

func TestBuzzEnvFile(t *testing.T) {
	relay, owner := protocol.NewSigner(), protocol.NewSigner()
	for _, text := range asSaved(`BUZZ_RELAY_PRIVATE_KEY=` + relay.Secret() + `
# The owner
export RELAY_OWNER_PUBKEY = ` + strings.ToUpper(owner.Public()) + `
DATABASE_URL=postgres://buzz:password@localhost/buzz
RELAY_URL=wss://Relay.Example.com/ # behind a proxy
BUZZ_ALLOW_NIP_OA_AUTH=TRUE
BUZZ_PUBKEY_ALLOWLIST=
BUZZ_TERMS_OF_SERVICE_MARKDOWN="# Terms\n\nBe kind."
BUZZ_RATE_LIMIT_HUMAN_API_CALLS_PER_MIN=18446744073709551615
`) {
		c := load(t, config.Sources{EnvFile: write(t, text)}, "")
		require.Equal(t, relay.Secret(), config.RelayKey.Get(c))
		require.Equal(t, owner.Public(), config.Owner.Get(c))
		require.Equal(t, "https://relay.example.com", config.PublicURL.Get(c))
		require.Equal(t, "# Terms\n\nBe kind.", config.Terms.Get(c))
		require.Equal(t, math.MaxInt, settings.APICallsPerMin.Get(c))
		require.True(t, settings.AgentsViaOwner.Get(c))
		require.False(t, settings.Open.Get(c))
		require.Len(t, c.Notices(), 2)
		require.Contains(t, c.Notices()[0], "DATABASE_URL")
		require.Contains(t, c.Notices()[1], "stays private")
	}

	c := load(t, config.Sources{
		EnvFile: write(t, "RELAY_URL=ws://localhost:3000\nBUZZ_REQUIRE_RELAY_MEMBERSHIP=false"),
	}, "")
	require.Empty(t, config.PublicURL.Get(c))
	require.True(t, settings.Open.Get(c))
	require.Empty(t, c.Notices())

	_, err := config.Load(config.Sources{EnvFile: write(t, "not a variable!\nBUZZ_RELAY_PRIVATE_KEY="+relay.Secret())})
	require.ErrorContains(t, err, "NAME=value")
	require.NotContains(t, err.Error(), relay.Secret())
}

func TestSettingsFile(t *testing.T) {
	for _, text := range asSaved("Open: Yes\nlisten: 007\nmetrics:\ntrusted-proxies: [127.0.0.1, 10.1.2.3/8]\n") {
		c := load(t, config.Sources{}, text)
		require.True(t, settings.Open.Get(c))
		require.Equal(t, "localhost:007", config.Listen.Get(c))
		require.Equal(t, []string{"127.0.0.1/32", "10.0.0.0/8"}, settings.TrustedProxies.Get(c))
	}
	for text, want := range (vars{
		"listen: 1\nopne: true":   `line 2: there is no setting "opne"`,
		"\ufeff\r\n":              "is empty: put it back",
		"open: maybe":             "line 1: open must be true or false",
		"open: [true]":            "open must be a bool",
		"open: true\nOPEN: false": "set twice",
		"relay-key: x":            "only by the variable SKEP_RELAY_KEY",
	}) {
		_, err := load(t, config.Sources{}, "").WithFile(write(t, text))
		require.ErrorContains(t, err, want)
	}
}

func TestChangesAreSavedAndPinsAreNot(t *testing.T) {
	c := load(t, config.Sources{Flags: vars{"open": "true"}}, "messages-per-min: 5")
	_, err := c.With(vars{"open": "false"})
	require.ErrorIs(t, err, config.ErrPinned)

	live, err := c.With(vars{"allowlist": "on", "open": "true"})
	require.NoError(t, err)
	require.False(t, c.NeedsReopen(live))
	next, err := live.With(vars{"metrics": "[::1]:9102", "messages-per-min": "", "cors-origins": "https://a.example/"})
	require.NoError(t, err)
	require.True(t, c.NeedsReopen(next))

	path := write(t, "")
	require.NoError(t, next.Save(path))
	again, err := load(t, config.Sources{}, "").WithFile(path)
	require.NoError(t, err)
	require.Equal(t, "[::1]:9102", config.Metrics.Get(again))
	require.Equal(t, []string{"https://a.example"}, settings.CORSOrigins.Get(again))
	require.Equal(t, 60, settings.MessagesPerMin.Get(again))
	require.False(t, settings.Open.Get(again))
}

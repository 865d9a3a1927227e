package apptest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"
)

// busConfig is a session bus that starts no service by itself.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

const secretService = "org.freedesktop.secrets"

// Session is a Linux desktop session of a test's own: a home folder and a
// session bus, and on request a keychain and a display.
type Session struct {
	// Env is the whole environment of the session's programs.
	Env []string
	// Home is the user's folder, and Bus the test's own connection to the session bus.
	Home string
	Bus  *dbus.Conn

	t testing.TB
}

// NewSession starts a session that ends with the test.
func NewSession(t testing.TB) *Session {
	t.Helper()
	home := t.TempDir()
	s := &Session{
		t: t, Home: home,
		Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home,
			"GORACE=atexit_sleep_ms=0"},
	}
	config := filepath.Join(home, "bus.conf")
	require.NoError(t, os.WriteFile(config, []byte(busConfig), 0o600))
	address := Line(t, Background(t, s.Command("dbus-daemon", "--config-file", config, "--print-address")))
	s.Env = append(s.Env, "DBUS_SESSION_BUS_ADDRESS="+address)

	var err error
	s.Bus, err = dbus.Connect(address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Bus.Close() })
	return s
}

// Command prepares a program to run in the session.
func (s *Session) Command(name string, args ...string) *exec.Cmd {
	s.t.Helper()
	cmd := exec.Command(Program(s.t, name), args...)
	cmd.Env = s.Env
	return cmd
}

// StartKeychain starts gnome-keyring, unlocked.
func (s *Session) StartKeychain() {
	s.t.Helper()
	cmd := s.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	cmd.Stdin = strings.NewReader("password")
	Background(s.t, cmd)
	require.Eventually(s.t, func() bool { return s.collection() != "" }, Patience, 20*time.Millisecond)
}

// LockKeychain locks the keychain. With no display, nothing can unlock it.
func (s *Session) LockKeychain() {
	s.t.Helper()
	require.NoError(s.t, s.secrets("Lock", []dbus.ObjectPath{s.collection()}).Err)
}

func (s *Session) secrets(method string, args ...any) *dbus.Call {
	return s.Bus.Object(secretService,
		"/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service."+method, 0, args...)
}

// collection returns the default keyring, or "" until there is one.
func (s *Session) collection() (path dbus.ObjectPath) {
	if s.secrets("ReadAlias", "default").Store(&path) != nil || path == "/" {
		return ""
	}
	return path
}

// StartDisplay starts an X server with no screen behind it.
func (s *Session) StartDisplay() {
	s.t.Helper()
	number := Line(s.t, Background(s.t, s.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen",
		"0", "1280x900x24")))
	s.Env = append(s.Env, "DISPLAY=:"+number)
}

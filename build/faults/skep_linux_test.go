package faults

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/sqlite"
)

// memoryCap is all the writable memory that the kernel grants the program (RLIMIT_DATA).
// Past it an allocation fails, and the program dies.
const memoryCap = 512 << 20

const tick = 20 * time.Millisecond

// noRateLimits takes the rate limits out of the way.
var noRateLimits = []string{
	"--messages-per-min=1000000", "--api-calls-per-min=1000000", "--ws-events-per-sec=1000000",
	"--webhook-calls-per-min=1000000", "--uploads-per-min=1000000",
}

func TestMain(m *testing.M) {
	// Go's cache cannot see the program change. It keeps no result that lacks the log of its inputs.
	flag.Parse()
	must(flag.Set("test.testlogfile", ""))

	if os.Getenv("SKEP_BIN") == "" {
		dir, err := os.MkdirTemp("", "skep")
		must(err)
		defer os.RemoveAll(dir)

		program := filepath.Join(dir, "skep")
		build := exec.Command("go", "build", "-o", program, "../..")
		build.Stderr = os.Stderr
		must(build.Run())
		must(os.Setenv("SKEP_BIN", program)) // also for a test that runs itself again
	}
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// slow marks a test that waits out real timeouts or moves much data.
func slow(t *testing.T) {
	if os.Getenv("SKEP_TEST_SLOW") == "" {
		t.Skip(`"make test-slow" runs it`)
	}
}

// skep is the program, and a client's view of it.
type skep struct {
	*Server
	*process
	operator *client.Client
}

type process struct {
	dir   string
	owner *protocol.Signer
	flags []string
	cmd   *exec.Cmd
	log   *LogBuffer
}

// start serves a new data folder until the test ends.
func start(t testing.TB, flags ...string) *skep { return prepare(t, t.TempDir(), flags...).serve(t) }

// prepare returns a program that has not started. It must stop cleanly at the test's end.
func prepare(t testing.TB, dir string, flags ...string) *process {
	p := &process{dir: dir, owner: protocol.NewSigner(), flags: flags, log: &LogBuffer{}}
	t.Cleanup(func() {
		if p.cmd != nil && p.cmd.ProcessState == nil {
			t.Logf("peak resident memory: %d MiB", p.peak()>>20)
			p.stop(t)
		}
	})
	return p
}

// capped prepares a command on a data folder, under the memory cap.
func capped(dir string, args ...string) *exec.Cmd {
	script := fmt.Sprintf(`ulimit -d %d && exec "$SKEP_BIN" "$@"`, memoryCap>>10)
	cmd := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "SKEP_BIN=" + os.Getenv("SKEP_BIN"), "SKEP_DATA=" + dir, "SKEP_KEY_STORE=file",
		// Each thread's stack counts against the cap, so their number must not follow the computer's size.
		"GOMAXPROCS=2",
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// launch starts the program, and returns its stdout.
func (p *process) launch(t testing.TB) io.Reader {
	args := []string{"serve", "--json", "--listen=127.0.0.1:0", "--owner", p.owner.Public()}
	p.cmd = capped(p.dir, append(args, p.flags...)...)
	p.cmd.Stderr = p.log
	stdout, err := p.cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, p.cmd.Start())
	return stdout
}

// serve starts the program, and returns once it is ready.
func (p *process) serve(t testing.TB) *skep {
	t.Helper()
	var status api.Status
	if json.NewDecoder(p.launch(t)).Decode(&status) != nil {
		t.Fatalf("it did not start: %v\n%s", p.cmd.Wait(), p.log)
	}

	cfg, err := config.Load(config.Sources{})
	require.NoError(t, err)
	operator, err := client.Connect(t.Context(), daemon.Options{Dir: p.dir, Config: cfg, Log: io.Discard})
	require.NoError(t, err)
	return &skep{Remote(t, status.Listen[0], p.owner), p, operator}
}

func (p *process) stop(t testing.TB) {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	// SIGQUIT logs every goroutine.
	overdue := time.AfterFunc(Patience, func() { _ = p.cmd.Process.Signal(syscall.SIGQUIT) })
	defer overdue.Stop()
	require.NoError(t, p.cmd.Wait(), "%.5000s", p.log)
}

func (p *process) kill(t testing.TB) {
	_ = p.cmd.Process.Kill()
	require.EqualError(t, p.cmd.Wait(), "signal: killed", "%.5000s", p.log)
}

// peak returns the most memory that the program has had resident.
func (p *process) peak() int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	return number(`VmHWM:\s*(\d+)`, string(status)) << 10
}

// number returns what the pattern's group finds in a text, or 0.
func number(pattern, text string) (n int) {
	if found := regexp.MustCompile(pattern).FindStringSubmatch(text); found != nil {
		n, _ = strconv.Atoi(found[1])
	}
	return n
}

func (p *process) database() string { return filepath.Join(p.dir, "skep.db") }

func (s *skep) requireIntact() {
	require.NoError(s.T, sqlite.Check(s.T.Context(), s.database()))
}

// in returns the same program as seen by another test.
func (s *skep) in(t testing.TB) *skep { return &skep{s.For(t), s.process, s.operator} }

// addMember returns a new key that is on the roster.
func (s *skep) addMember() *protocol.Signer {
	s.T.Helper()
	key := protocol.NewSigner()
	_, err := api.AddMember.Call(s.T.Context(), s.operator, api.NewMember{Key: key.Public()})
	require.NoError(s.T, err)
	return key
}

// member returns the socket of a new member.
func (s *skep) member() *Client { return s.Connect(s.addMember()) }

func (s *skep) set(name string, value any) {
	s.T.Helper()
	_, err := api.ChangeSettings.Call(s.T.Context(), s.operator, map[string]any{name: value})
	require.NoError(s.T, err)
}

// requireServed has a member connect, write and read, on both transports.
func (s *skep) requireServed(key *protocol.Signer) {
	s.T.Helper()
	c := s.Connect(key)
	defer c.Close()
	note := c.Publish(protocol.KindNote, "still here")
	require.Len(s.T, s.Query(key, F{"ids": L{note.ID}}), 1)
}

// metric returns a series of a program that was started with --metrics.
func (s *skep) metric(name string) int {
	status, err := api.GetStatus.Call(s.T.Context(), s.operator, nil)
	require.NoError(s.T, err)
	address := strings.TrimSuffix(strings.TrimPrefix(status.MetricsURL, "http://"), "/metrics")
	return number(`(?m)^`+regexp.QuoteMeta(name)+` (\d+)`, Remote(s.T, address, nil).Get(nil, "/metrics").Body)
}

// await polls until done.
func (s *skep) await(what string, done func() bool) {
	s.T.Helper()
	for began := time.Now(); !done(); time.Sleep(tick) {
		require.Less(s.T, time.Since(began), 2*Patience, "waiting until %s", what)
	}
}

// peer is a bare connection, for what no client would send.
type peer struct {
	net.Conn
	t     testing.TB
	reply *bufio.Reader
}

// open connects from one of loopback's many addresses, and sends what it can of a text.
func (s *skep) open(from int, text string) peer {
	s.T.Helper()
	source := &net.TCPAddr{IP: net.IPv4(127, 1, byte(from>>8), byte(from))}
	conn, err := (&net.Dialer{LocalAddr: source}).Dial("tcp", s.Host)
	require.NoError(s.T, err)
	s.T.Cleanup(func() { _ = conn.Close() })
	require.NoError(s.T, conn.SetDeadline(time.Now().Add(3*Patience)))
	_, _ = io.WriteString(conn, text) // The relay may have refused it already.
	return peer{conn, s.T, bufio.NewReader(conn)}
}

// begin sends a request that announces a body of some size, and only its first part.
func (s *skep) begin(req *http.Request, size int, first string) peer {
	var head strings.Builder
	fmt.Fprintf(&head, "%s %s HTTP/1.1\r\n", req.Method, req.URL.RequestURI())
	fmt.Fprintf(&head, "Host: %s\r\nContent-Length: %d\r\n", s.Host, size)
	_ = req.Header.Write(&head)
	return s.open(0, head.String()+"\r\n"+first)
}

// upgrade asks for a WebSocket, and returns the status of the answer.
func (s *skep) upgrade(from int) (peer, int) {
	p := s.open(from, "GET / HTTP/1.1\r\nHost: "+s.Host+"\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	return p, p.status()
}

func (p peer) status() int {
	p.t.Helper()
	reply, err := http.ReadResponse(p.reply, nil)
	require.NoError(p.t, err)
	return reply.StatusCode
}

// requireDropped reads until the relay hangs up.
func (p peer) requireDropped() {
	p.t.Helper()
	_, err := io.Copy(io.Discard, p.reply)
	require.NotErrorIs(p.t, err, os.ErrDeadlineExceeded)
}

// inParallel does something n times, many at once, so that the first do not time out before the last begin.
func inParallel(n int, f func(i int)) {
	const lanes = 64
	var all sync.WaitGroup
	for lane := range lanes {
		all.Go(func() {
			for i := lane; i < n; i += lanes {
				f(i)
			}
		})
	}
	all.Wait()
}

func filler(size int) string { return strings.Repeat("x", size) }

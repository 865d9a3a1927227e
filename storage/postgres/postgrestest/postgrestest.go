// Package postgrestest runs a real PostgreSQL for tests, on loopback, as root or not.
package postgrestest

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed" // for the script
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

// Password is what a server asks for.
const Password = "password-of-the-test-postgres"

//go:embed server.sh
var script string

// Server is a PostgreSQL that a test may crash.
type Server struct {
	URL string // with the password

	t        testing.TB
	cmd      *exec.Cmd
	commands io.WriteCloser
	answers  *bufio.Scanner
	stderr   io.Reader
}

var shared struct {
	sync.Once
	server *Server
	err    error
}

// URL returns an empty schema, in a server that all tests of the process share and that
// ends with it. The test fails if PostgreSQL is not installed.
func URL(t testing.TB) string {
	t.Helper()
	shared.Do(func() { shared.server, shared.err = launch(porttest.FreeAddress(t)) })
	require.NoError(t, shared.err)
	require.NotNil(t, shared.server, "an earlier test found no port for it")

	s, schema := shared.server, "test_"+strings.ToLower(rand.Text())
	Exec(t, s.URL, "CREATE SCHEMA "+schema)
	return s.URL + "&search_path=" + schema
}

// spare holds the URLs of schemas that have Skep's tables, and no rows.
var spare = make(chan string, 64)

// Borrow is URL for a test that only opens the schema as a relay's. It may have an earlier
// test's tables, emptied, as making them costs more than most tests.
func Borrow(t testing.TB) (url string) {
	t.Helper()
	select {
	case url = <-spare:
	default:
		url = URL(t)
	}

	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		conn, err := pgx.Connect(ctx, url)
		require.NoError(t, err)
		_, err = conn.Exec(ctx, emptyTables)
		require.NoError(t, errors.Join(err, conn.Close(ctx)))
		select {
		case spare <- url:
		default:
		}
	})

	return url
}

// emptyTables takes the role of a replica, which checks no foreign key.
const emptyTables = `SET session_replication_role = replica; DO $$ DECLARE name text; BEGIN
	FOR name IN SELECT tablename FROM pg_tables
	WHERE schemaname = current_schema() AND tablename <> 'skep_migrations' LOOP
		EXECUTE format('DELETE FROM %I', name);
	END LOOP;
END $$`

// Connect returns a connection that ends with the test.
func Connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Exec runs statements, and requires success.
func Exec(t testing.TB, url, statements string) {
	t.Helper()
	conn := Connect(t, url)
	_, err := conn.Exec(t.Context(), statements)
	require.NoError(t, errors.Join(err, conn.Close(t.Context())))
}

// Start runs a server of the test's own, which costs far more than URL.
func Start(t testing.TB) *Server {
	t.Helper()
	s, err := launch(porttest.FreeAddress(t))
	require.NoError(t, err)
	s.t = t
	t.Cleanup(func() { require.NoError(t, s.end()) })
	return s
}

// Stop crashes the server: it drops its connections and saves nothing more.
func (s *Server) Stop() {
	s.t.Helper()
	require.NoError(s.t, s.tell("stop"))
}

// Resume starts a stopped server again, with its data and at its address.
func (s *Server) Resume() {
	s.t.Helper()
	require.NoError(s.t, s.tell("start"))
}

func launch(address string) (*Server, error) {
	_, port, _ := net.SplitHostPort(address)
	s := &Server{
		URL: "postgres://skep:" + Password + "@" + address + "/postgres?sslmode=disable",
		cmd: exec.Command("sh", "-c", script, "sh", port, Password),
	}

	s.commands, _ = s.cmd.StdinPipe() // pipes fail only once the command has started
	s.stderr, _ = s.cmd.StderrPipe()
	answers, _ := s.cmd.StdoutPipe()
	s.answers = bufio.NewScanner(answers)

	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	return s, s.tell("start")
}

func (s *Server) tell(command string) error {
	if _, err := fmt.Fprintln(s.commands, command); err == nil {
		if s.answers.Scan() {
			return nil
		}
	}
	said, _ := io.ReadAll(s.stderr)
	return fmt.Errorf("running PostgreSQL, which make test installs: %w\n%s", s.end(), said)
}

func (s *Server) end() error {
	_ = s.commands.Close()
	return s.cmd.Wait()
}

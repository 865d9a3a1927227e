package cli_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/cli"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/desktop"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

func TestMain(m *testing.M) {
	backup.WorkFactor = 4 // The console's test of backups pays the real cost.
	ways := reach.Ways{Tailscale: standIn, Domain: standIn}
	testscript.Main(m, map[string]func(){"skep": func() { os.Exit(cli.Main(desktop.Open, ways)) }})
}

// TestScripts runs testdata/*.txtar, where "skep" is the real command line in a
// process of its own, on a data folder of the script's own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SKEP_DATA", env.WorkDir+"/data")
			env.Setenv("SKEP_KEY_STORE", "file")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[served{}] = &served{env: env}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"serve": serve, "halt": halt, "await": await, "key": key, "field": field, "postgres": postgres(t),
		},
	})
}

// served is a script's daemon.
type served struct {
	env *testscript.Env
	cmd *exec.Cmd
}

// serve [FLAG...] starts a daemon on a free port and waits until it is ready.
// Its status is then the script's stdout, $URL and $HTTP_URL lead to it, $ADDR
// is its first address, and its log is the file serve.log.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	s := ts.Value(served{}).(*served)
	log, err := os.Create(ts.MkAbs("serve.log"))
	ts.Check(err)
	defer log.Close()
	cmd := exec.Command("skep", append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = ts.MkAbs("."), s.env.Vars, log
	stdout, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	s.cmd = cmd
	ts.Defer(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	ready, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		ts.Fatalf("serve ended: %s", ts.ReadFile("serve.log"))
	}
	_, err = ts.Stdout().Write([]byte(ready))
	ts.Check(err)
	ts.Setenv("URL", gjson.Get(ready, "url").String())
	ts.Setenv("HTTP_URL", gjson.Get(ready, "http_url").String())
	ts.Setenv("ADDR", gjson.Get(ready, "listen.0").String())
}

// halt interrupts the daemon, and requires a clean exit.
func halt(ts *testscript.TestScript, _ bool, _ []string) {
	cmd := ts.Value(served{}).(*served).cmd
	ts.Check(cmd.Process.Signal(os.Interrupt))
	ts.Check(cmd.Wait())
}

// await TEXT ARG... runs skep until it prints the text, for what the daemon does in the background.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for began := time.Now(); time.Since(began) < relaytest.Patience; {
		ts.Check(ts.Exec("skep", args[1:]...))
		if strings.Contains(ts.ReadFile("stdout"), args[0]) {
			return
		}
	}
	ts.Fatalf("skep never printed %q", args[0])
}

// key NAME... makes keys: $NAME in hex, $NAME_NPUB and $NAME_SECRET.
func key(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		signer := protocol.NewSigner()
		ts.Setenv(name, signer.Public())
		ts.Setenv(name+"_NPUB", protocol.Npub(signer.Public()))
		ts.Setenv(name+"_SECRET", signer.Secret())
	}
}

// field NAME PATH sets $NAME to what a gjson path finds in the last stdout.
func field(ts *testscript.TestScript, _ bool, args []string) {
	value := gjson.Get(ts.ReadFile("stdout"), args[1])
	if !value.Exists() {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], value.String())
}

// postgres NAME sets $NAME to the URL of an empty database, and $NAME_PASSWORD.
func postgres(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv(args[0], postgrestest.URL(t))
		ts.Setenv(args[0]+"_PASSWORD", postgrestest.Password)
	}
}

// standIn is a Tailscale that is signed out the first time that it runs, unless it has a key. The
// tests of app/reach run the real one.
func standIn(ctx context.Context, opts reach.Options) error {
	state := reach.State{URL: "https://" + opts.Name + ".example.ts.net", Ready: true}
	if _, ranBefore := opts.Secrets.Get("ran"); !ranBefore && opts.Variable("TS_AUTHKEY") != "tskey-right" {
		const link = "https://login.example/a/1"
		state = reach.State{Step: &reach.Step{Cause: "Signed out.", Fix: "Sign in.", Link: link, Secret: true}}
	}

	if err := opts.Secrets.Set("ran", []byte("yes")); err != nil {
		return err
	}
	opts.Report(state)
	<-ctx.Done()

	return nil
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skep-relay/skep/app/config"
	control "github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// target is a relay to measure: one that runs already, or a command that starts a fresh
// one for each benchmark.
type target struct {
	name     string        // what its samples are listed under
	url      string        // with the server's process id as its fragment, if that is known
	command  []string      // with {dir}, {port} and {owner} to fill in
	postgres string        // a server to keep the data in, if not in {dir}
	private  bool          // keys must be invited, and talk in a private channel
	searches bool          // it has NIP-50
	patience time.Duration // how long one use may take, if not half an hour
}

func peer(name, where string) target {
	if strings.HasPrefix(where, "ws://") {
		return target{name: name, url: where}
	}
	return target{name: name, command: strings.Fields(where)}
}

// skepTarget keeps every gate on, and sets the rate limits too high to be met.
func skepTarget(binary string, private bool) target {
	t := target{name: "skep", private: private, searches: true, command: []string{
		binary, "serve", "--data={dir}", "--key-store=file", "--listen=127.0.0.1:{port}", "--owner={owner}",
		"--messages-per-min=60000000", "--api-calls-per-min=60000000", "--ws-events-per-sec=1000000",
		"--max-connections=110000", "--open=" + strconv.FormatBool(!private),
	}}
	if private {
		t.name = "skep, private"
	}
	return t
}

// relay is a target while it runs.
type relay struct {
	target
	ctx     context.Context
	host    string
	dir     string
	owner   *protocol.Signer
	pid     int
	process *exec.Cmd
	clients []*client
}

// use gives f a running relay, and clears up after it.
func (t target) use(ctx context.Context, f func(*relay) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.patience, 30*time.Minute))
	defer cancel()

	r := &relay{target: t, ctx: ctx, owner: protocol.NewSigner()}
	if t.url != "" {
		defer r.stop()
		u, err := url.Parse(t.url)
		if err != nil {
			return err
		}
		if !(community.Address{Host: u.Host}).IsLoopback() {
			return fmt.Errorf("%s is not on loopback: this load is for your own machine", t.url)
		}
		r.host = u.Host
		r.pid, _ = strconv.Atoi(u.Fragment)
		return f(r)
	}

	r.dir, err = os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(r.dir)
	if t.postgres != "" {
		database, drop, err := newSchema(ctx, t.postgres)
		if err != nil {
			return err
		}
		defer drop()
		r.command = append(slices.Clone(t.command), "--database="+database)
	}

	defer r.stop()
	if err := r.start(); err != nil {
		return err
	}
	return f(r)
}

// useTwo is use for two relays at once.
func (t target) useTwo(ctx context.Context, f func(first, second *relay) error) error {
	return t.use(ctx, func(first *relay) error {
		return t.use(ctx, func(second *relay) error { return f(first, second) })
	})
}

func (r *relay) start() error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	r.host = free.Addr().String()
	if err := free.Close(); err != nil {
		return err
	}

	_, port, _ := net.SplitHostPort(r.host)
	fill := strings.NewReplacer("{dir}", r.dir, "{port}", port, "{owner}", r.owner.Public())
	var args []string
	for _, arg := range r.command {
		args = append(args, fill.Replace(arg))
	}

	r.process = exec.CommandContext(r.ctx, args[0], args[1:]...)
	began := time.Now()
	if err := r.process.Start(); err != nil {
		r.process = nil
		return err
	}
	r.pid = r.process.Process.Pid

	for ; time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		if conn, err := net.Dial("tcp", r.host); err == nil {
			return conn.Close()
		}
	}
	return errors.New("the relay did not start to listen; try its command by hand: " + strings.Join(args, " "))
}

func (r *relay) stop() {
	for _, c := range r.clients {
		_ = c.ws.CloseNow()
	}
	r.clients = nil

	if r.process != nil {
		_ = r.process.Process.Signal(os.Interrupt)
		_ = r.process.Wait() // it ends by that signal
		r.process = nil
	}
}

// operator returns a client of the relay's control API.
func (r *relay) operator() (*control.Client, error) {
	defaults, err := config.Load(config.Sources{})
	if err != nil {
		return nil, err
	}
	return control.Connect(r.ctx, daemon.Options{Dir: r.dir, Config: defaults, Log: io.Discard})
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// target is a relay to measure: one that runs already, or a command that starts a fresh
// one for each benchmark.
type target struct {
	name     string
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
	startup time.Duration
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
			r.startup = time.Since(began)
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

// usage is what the server has used so far. It is zero where /proc does not say.
type usage struct {
	cpu     time.Duration
	memory  memory
	written uint64 // bytes, to storage
}

// memory is in MB. Resident includes pages of files, the program's among them, which the
// system shares and may drop; anonymous is the rest.
type memory struct{ resident, anonymous float64 }

func (r *relay) usage() usage {
	proc, err := procfs.NewProc(r.pid)
	if err != nil {
		return usage{}
	}
	status, _ := proc.NewStatus()
	io, _ := proc.IO()
	threads, _ := procfs.AllThreads(r.pid)
	u := usage{memory: memory{float64(status.VmRSS) / 1e6, float64(status.RssAnon) / 1e6}, written: io.WriteBytes}
	for _, thread := range threads { // finer than the process's count of clock ticks
		stat, _ := thread.Schedstat()
		u.cpu += time.Duration(stat.RunningNanoseconds)
	}
	return u
}

// measure runs f, and has value turn the time that it took into a sample's value.
func (r *relay) measure(name, unit string, f func() error, value func(time.Duration) float64) (sample, error) {
	before, began := r.usage(), time.Now()
	if err := f(); err != nil {
		return sample{}, fmt.Errorf("%s: %w", name, err)
	}
	took, after := time.Since(began), r.usage()
	cpu := after.cpu - before.cpu
	return sample{name: name, unit: unit, value: value(took), cpu: cpu, memory: after.memory}, nil
}

// rate measures how many of something f does in a second.
func (r *relay) rate(name string, count int, f func() error) (sample, error) {
	return r.measure(name, "/s", f, func(took time.Duration) float64 { return float64(count) / took.Seconds() })
}

// latency measures the median time of f, over several calls.
func (r *relay) latency(name string, calls int, f func(i int) error) (sample, error) {
	var times []time.Duration
	return r.measure(name, "ms", func() error {
		for i := range calls {
			began := time.Now()
			if err := f(i); err != nil {
				return err
			}
			times = append(times, time.Since(began))
		}
		return nil
	}, func(time.Duration) float64 { return median(times, cmp.Compare).Seconds() * 1000 })
}

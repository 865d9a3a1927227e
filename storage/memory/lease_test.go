package memory_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/storage/memory"
)

// passingClock lets the time pass that it is asked to sleep.
type passingClock struct{ *clockwork.FakeClock }

func (c passingClock) Sleep(d time.Duration) { c.Advance(d) }

// process is the runs of one relay, one after another.
type process struct {
	t      *testing.T
	clock  passingClock
	path   string
	saved  []byte
	table  *memory.Replay
	replay *memory.DurableReplay
	tokens int
}

func startProcess(t *testing.T) *process {
	p := &process{t: t, clock: passingClock{clockwork.NewFakeClock()}, path: filepath.Join(t.TempDir(), "lease")}
	p.start()
	t.Cleanup(func() { require.NoError(t, p.replay.Close(false)) })
	return p
}

func (p *process) start() {
	p.table = memory.NewReplay(p.clock)
	if p.saved != nil {
		require.NoError(p.t, p.table.Load(bytes.NewReader(p.saved)))
	}

	var err error
	p.replay, err = memory.OpenReplay(p.table, false, p.path)
	require.NoError(p.t, err)
}

func (p *process) restart(clean bool, down time.Duration) {
	if clean {
		var saved bytes.Buffer
		require.NoError(p.t, p.table.Save(&saved))
		p.saved = saved.Bytes()
	}
	require.NoError(p.t, p.replay.Close(clean))

	p.clock.Advance(down)
	p.start()
}

// sign makes a token by a clock that is some seconds ahead.
func (p *process) sign(key string, ahead int64) auth.Use {
	p.tokens++
	return auth.Use{Token: strconv.Itoa(p.tokens), Key: key, SignedAt: p.clock.Now().Unix() + ahead}
}

func (p *process) takes(use auth.Use) bool {
	first, err := p.replay.Mark(p.t.Context(), use, auth.ReplayTTL)
	if err != nil {
		require.ErrorIs(p.t, err, auth.ErrSignedBeforeCrash)
	}
	return first
}

func TestNoCrashOrRestartLetsATokenBeUsedAgain(t *testing.T) {
	p, random := startProcess(t), rand.New(rand.NewPCG(1, 2))
	var used []auth.Use
	for range 60 {
		for range random.IntN(20) {
			if use := p.sign(strconv.Itoa(random.IntN(50)), random.Int64N(121)-60); p.takes(use) {
				used = append(used, use)
			}
			p.clock.Advance(time.Duration(random.IntN(1500)) * time.Millisecond)
		}

		p.restart(random.IntN(2) == 0, time.Duration(random.IntN(3)*random.IntN(40))*time.Second)
		for _, use := range used {
			if use.SignedAt+60 >= p.clock.Now().Unix() {
				require.False(t, p.takes(use), "%+v", use)
			}
		}
	}
	require.Greater(t, len(used), 300)
}

func TestNewTokensAreTakenAtOnceAfterACrash(t *testing.T) {
	p := startProcess(t)
	require.True(t, p.takes(p.sign("once early", 50)))
	for range 20 {
		require.True(t, p.takes(p.sign("fast", 30)))
	}

	p.restart(false, 0)
	require.True(t, p.takes(p.sign("once early", 0)))
	require.True(t, p.takes(p.sign("fast", 30)))
	require.False(t, p.takes(p.sign("slow", -30)), "it looks like one from before")

	p.restart(false, 2*time.Minute)
	require.True(t, p.takes(p.sign("slow", -30)), "none was taken that late")

	p.restart(true, 0)
	require.True(t, p.takes(p.sign("slow", -30)))
}

func TestTokensCostOneWriteAMinute(t *testing.T) {
	p := startProcess(t)
	leases := map[string]bool{}
	for range 600 {
		require.True(t, p.takes(p.sign("punctual", 0)))
		require.True(t, p.takes(p.sign("slow", -30)))
		p.clock.Advance(300 * time.Millisecond)

		lease, err := os.ReadFile(p.path)
		require.NoError(t, err)
		leases[string(lease)] = true
	}
	require.Len(t, leases, 3)
}

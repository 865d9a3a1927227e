package memory

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
)

// leaseTerm is how long tokens are taken on one write to disk.
const leaseTerm = time.Minute

// lease says on disk which tokens may have been used, without naming each. It fits in
// one sector and is written in place, so it is written whole, and on a full disk too.
// Times are Unix seconds.
type lease struct {
	// Until is the last second in which tokens may be taken. A clean stop makes it 0.
	Until int64
	// Crash is the last second in which tokens may have been taken and then forgotten.
	Crash int64
	// Early names a few tokens that were dated ahead of the relay's clock.
	Early [12]mark
	// Ahead covers the rest of those: by how many seconds, for each group of keys.
	Ahead [128]uint8
}

func (l *lease) aheadOf(key string) *uint8 {
	return &l.Ahead[crc32.ChecksumIEEE([]byte(key))%uint32(len(l.Ahead))]
}

// cover widens the lease, if need be, to include a use.
func (l *lease) cover(use auth.Use, now time.Time, ttl time.Duration) {
	if now.Unix() > l.Until {
		l.Until = now.Add(leaseTerm).Unix()
	}

	ahead := use.SignedAt - now.Unix()
	if ahead <= int64(*l.aheadOf(use.Key)) {
		return
	}

	for i, early := range l.Early {
		if early.Until <= now.UnixNano() {
			l.Early[i] = mark{digestOf(use), now.Add(ttl).UnixNano()}
			return
		}
	}

	*l.aheadOf(use.Key) = uint8(ahead) //nolint:gosec // a verified token is at most a minute ahead
}

// mayHaveSeen reports whether a token may have been used before the last crash.
func (l *lease) mayHaveSeen(use auth.Use) bool {
	if use.SignedAt <= l.Crash+int64(*l.aheadOf(use.Key)) {
		return true
	}

	digest := digestOf(use)
	return slices.ContainsFunc(l.Early[:], func(early mark) bool { return early.Digest == digest })
}

// DurableReplay is an auth.ReplayStore for which a token stays used across restarts. A
// clean stop saves the table. A crash loses it, so the next run refuses every token that
// is old enough to have been in it. That costs one write a minute while tokens come in.
type DurableReplay struct {
	table  *Replay
	file   *os.File
	before lease // as the last run left it

	mu      sync.Mutex
	current lease // as it is on disk
}

var _ auth.ReplayStore = (*DurableReplay)(nil)

// OpenReplay keeps its lease at path. The table holds what the last clean stop saved,
// unless lost says that this could not be read. Just after a crash it waits for the next
// second, so that a token signed from now on differs from those signed before.
func OpenReplay(table *Replay, lost bool, path string) (*DurableReplay, error) {
	now := table.clock.Now()
	last, err := readLease(path)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		lost = true
	} else if err != nil {
		return nil, err
	}

	if lost {
		last.Until = now.Unix()
	}

	last.Crash = min(max(last.Crash, last.Until), now.Unix())
	last.Until = 0
	if table.isEmpty() && now.Sub(time.Unix(last.Crash, 0)) > auth.ReplayTTL {
		last = lease{} // All that it covered has expired.
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600) //nolint:gosec // the caller's own path
	if err != nil {
		return nil, err
	}

	r := &DurableReplay{table: table, file: file, before: last}
	if err := r.write(last); err != nil {
		return nil, errors.Join(err, file.Close())
	}

	if last.Crash == now.Unix() {
		table.clock.Sleep(time.Unix(last.Crash+1, 0).Sub(now))
	}
	return r, nil
}

func readLease(path string) (l lease, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err != nil {
		return l, err
	}
	if len(data) == 0 {
		return l, nil
	}

	err = binary.Read(bytes.NewReader(data), binary.LittleEndian, &l)
	return l, err
}

func (r *DurableReplay) write(l lease) error {
	if err := binary.Write(io.NewOffsetWriter(r.file, 0), binary.LittleEndian, &l); err != nil {
		return err
	}

	if err := r.file.Sync(); err != nil {
		return err
	}

	r.current = l
	return nil
}

// Mark implements auth.ReplayStore.
func (r *DurableReplay) Mark(ctx context.Context, use auth.Use, ttl time.Duration) (bool, error) {
	if r.before.mayHaveSeen(use) {
		return false, auth.ErrSignedBeforeCrash
	}

	first, err := r.table.Mark(ctx, use, ttl)
	if !first {
		return false, err
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	next := r.current
	next.cover(use, r.table.clock.Now(), ttl)
	if next == r.current {
		return true, nil
	}

	err = r.write(next)
	return err == nil, err
}

// Close ends the lease if the table was saved. If it was not, the next run finds a crash.
func (r *DurableReplay) Close(saved bool) error {
	if !saved {
		return r.file.Close()
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	ended := r.current
	ended.Until = 0
	return errors.Join(r.write(ended), r.file.Close())
}

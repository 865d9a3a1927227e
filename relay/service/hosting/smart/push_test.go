package smart

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

const patience, tick = 30 * time.Second, 5 * time.Millisecond

func TestOneRefusedRefRefusesAllAndLeavesNothing(t *testing.T) {
	h, c, _ := seeded(t)
	before := h.files()
	c.Run("commit", "--amend", "--message=Rewrite")
	c.Refused("main -> main (no forcing)", "push", "--force", "origin", "main", "main:other")
	c.Refused("differs from refs/heads/main only in letter case", "push", "origin", "main:MAIN")
	c.Refused("'refs/heads/main' exists", "push", "origin", "main:main/sub")
	require.Equal(t, before, h.files())
	require.Zero(t, h.waiting())
}

func TestAReplacementCannotDisguiseAForcedUpdate(t *testing.T) {
	h, c, first := seeded(t)
	c.Run("commit", "--amend", "--message=Rewrite")
	rewritten := c.Run("rev-parse", "HEAD")
	c.Run("replace", "--graft", rewritten, first)
	c.Run("push", "origin", "refs/replace/*")
	require.Contains(t, h.push(request(c, first, rewritten, trunk)), "no forcing")
}

// begin sends all but the end of a push, and waits until the relay is storing it.
func (h *host) begin(request string) (rest *io.PipeWriter, finish func() string) {
	body, rest := io.Pipe()
	reply, waiting := make(chan string, 1), h.waiting()
	go func() { reply <- h.post(Push, body, "") }()
	cut := len(request) - 10
	_, err := io.WriteString(rest, request[:cut])
	require.NoError(h.t, err)
	require.Eventually(h.t, func() bool { return h.waiting() > waiting }, patience, tick)
	return rest, func() string {
		_, _ = io.WriteString(rest, request[cut:])
		_ = rest.Close()
		return <-reply
	}
}

func TestACutPushLeavesNothing(t *testing.T) {
	h, c, first := seeded(t)
	before := h.files()
	rest, _ := h.begin(request(c, first, c.Commit(1<<20), trunk))
	rest.CloseWithError(io.ErrClosedPipe)
	require.Eventually(t, func() bool { return h.waiting() == 0 }, patience, tick)
	require.Equal(t, before, h.files())
}

func TestRacingPushes(t *testing.T) {
	h, c, first := seeded(t)
	winner := c.Commit(10)
	c.Run("reset", "--hard", first)
	loser := c.Commit(10)
	_, lose := h.begin(request(c, first, loser, trunk))
	_, win := h.begin(request(c, first, winner, trunk))
	_, aside := h.begin(request(c, git.NoObject, first, "refs/heads/aside"))

	require.Contains(t, win(), "ok "+trunk)
	require.Equal(t, "409 Conflict push superseded by a concurrent writer; pull and retry\n", lose())
	require.Contains(t, aside(), "ok refs/heads/aside")
	require.Equal(t, git.Refs{trunk: winner, "refs/heads/aside": first}, h.state().Refs)
	c.Refused("", "--git-dir", filepath.Join(h.dir, "id.git"), "cat-file", "-e", loser)
}

func TestBadPushes(t *testing.T) {
	h, c, first := seeded(t)
	before := h.files()
	object := func(input string, args ...string) string { return strings.TrimSpace(c.Pipe(input, args...)) }
	blob := object("x", "hash-object", "-w", "--stdin")
	trap := object("Trap", "commit-tree", object("100644 blob "+blob+"\t.git\n", "mktree"))
	second := c.Commit(10)
	update := command(first, second, trunk)
	var many strings.Builder
	for i := range git.MaxUpdates + 1 {
		many.WriteString(command(git.NoObject, first, fmt.Sprint("refs/tags/", i)))
	}

	for want, body := range map[string]string{
		"400 .*bad packet length":   "0002",
		"400 .*two SHA-1":           command("--all", second, trunk) + flush,
		"400 .*updated twice":       update + update + flush,
		"400 .*at most 500 refs":    many.String() + flush,
		"400 .*EOF":                 update,
		"config invalid ref name":   request(c, git.NoObject, second, "refs/heads/../../config"),
		"b invalid ref name":        request(c, git.NoObject, second, "refs/heads/a "+second+"\nupdate refs/heads/b"),
		"HEAD invalid ref name":     request(c, git.NoObject, second, "HEAD"),
		"ng refs/heads/trap":        request(c, git.NoObject, trap, "refs/heads/trap"),
		"ng refs/heads/blob":        request(c, git.NoObject, blob, "refs/heads/blob"),
		"ng refs/heads/main the re": update + flush + "PACK and nonsense",
		"ng refs/heads/no-objects": command(git.NoObject, second, "refs/heads/no-objects") + flush + c.Pipe("",
			"pack-objects", "--stdout"),
		"ng refs/heads/no-tree": command(git.NoObject, second, "refs/heads/no-tree") + flush + c.Pipe(second+"\n",
			"pack-objects", "--stdout"),
	} {
		require.Regexp(t, want, h.push(body))
	}
	require.Equal(t, before, h.files())
}

func TestADeltaCannotClaimUnboundedMemory(t *testing.T) {
	h, c, first := seeded(t)
	base, _ := hex.DecodeString(first)
	delta := binary.AppendUvarint(nil, uint64(len(c.Pipe("", "cat-file", "commit", first))))
	delta = append(binary.AppendUvarint(delta, 2<<30), 1, 'x')
	const refDelta = 7 << 4
	pack := bytes.NewBufferString("PACK\x00\x00\x00\x02\x00\x00\x00\x01" + string(rune(refDelta|len(delta))) +
		string(base))
	deflate := zlib.NewWriter(pack)
	_, _ = deflate.Write(delta)
	require.NoError(t, deflate.Close())
	sum := sha1.Sum(pack.Bytes())

	reply := h.push(command(git.NoObject, first, "refs/tags/v1\x00side-band-64k") + flush + pack.String() +
		string(sum[:]))
	require.Contains(t, reply, "over limit")
}

func TestSizeLimits(t *testing.T) {
	h, c, first := seeded(t)
	big := func(branch string, size int) []string {
		c.Run("switch", "--create", branch, first)
		c.Commit(size)
		return []string{"push", "origin", branch}
	}
	before := h.files()
	require.Regexp(t, "^413 ", h.push(request(c, first, c.Commit(maxPush), trunk)))
	require.Equal(t, before, h.files())

	c.Run(big("a", maxSize/2)...)
	second := big("b", maxSize/2)
	c.Refused("413", second...)
	c.Run("push", "origin", ":a")
	c.Run(second...)
	gittest.NewClient(t).Run("clone", h.url, ".")
}

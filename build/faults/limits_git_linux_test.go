package faults

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var gitLimits = []limit{
	{name: "Git: a push", try: func(s *skep) {
		push := s.newRepository().request("receive-pack", nil)
		require.Equal(s.T, http.StatusOK, s.begin(push, 500<<20, "0000").status())
		require.Equal(s.T, http.StatusRequestEntityTooLarge, s.begin(push, 500<<20+1, "0000").status())
	}},

	{name: "Git: a repository", try: func(s *skep) {
		s.set("git-max-repo-bytes", 100<<10)
		defer s.set("git-max-repo-bytes", nil)
		r := s.newRepository()
		r.Commit(60 << 10)
		r.Run(r.signed("push", "origin", "main")...)
		r.Commit(60 << 10)
		r.Refused("413", r.signed("push", "origin", "main")...)
	}},

	{name: "Git: a fetch request, and any gzip body once inflated", try: func(s *skep) {
		r := s.newRepository()
		fetch := s.begin(r.request("upload-pack", nil), 10<<20+1, "")
		require.Equal(s.T, http.StatusRequestEntityTooLarge, fetch.status())
		var bomb bytes.Buffer
		deflate, _ := gzip.NewWriterLevel(&bomb, gzip.HuffmanOnly)
		_, _ = deflate.Write(make([]byte, 10<<20+1))
		require.NoError(s.T, deflate.Close())
		req := r.request("upload-pack", bomb.Bytes())
		req.Header.Set("Content-Encoding", "gzip")
		require.Contains(s.T, answer(s.Send(req)), "413")
	}},

	{name: "Git: memory for one object of a push", try: func(s *skep) {
		r := s.newRepository()
		commit := r.Commit(10)
		r.Run(r.signed("push", "origin", "main")...)
		// A pack of one delta on that commit, whose result claims to be too large.
		const refDelta = 7 << 4
		base, _ := hex.DecodeString(commit)
		delta := binary.AppendUvarint(nil, uint64(len(r.Pipe("", "cat-file", "commit", commit))))
		delta = append(binary.AppendUvarint(delta, 1<<30+1), 1, 'x')
		header := []byte("PACK\x00\x00\x00\x02\x00\x00\x00\x01")
		pack := bytes.NewBuffer(slices.Concat(header, []byte{refDelta | byte(len(delta))}, base))
		deflate := zlib.NewWriter(pack)
		_, _ = deflate.Write(delta)
		require.NoError(s.T, deflate.Close())
		push := fmt.Sprintf("%s0000%s%s", command("refs/tags/v1\x00side-band-64k"), pack, sha1.Sum(pack.Bytes()))
		require.Contains(s.T, s.Send(r.request("receive-pack", push)).Body, "over limit")
	}},

	{name: "Git: refs in one push", try: func(s *skep) {
		r := s.newRepository()
		s.atMost(500, "400", func(n int) string {
			commands := each(n, func(i int) string { return command("refs/tags/" + word(i)) })
			return answer(s.Send(r.request("receive-pack", strings.Join(commands, "")+"0000")))
		})
	}},

	{name: "Git: refs of a repository; a ref's name", try: func(s *skep) {
		r := s.newRepository()
		r.Commit(10)
		s.atMost(256, "at most 256 bytes", func(n int) string {
			return r.push("refs/tags/a/" + filler(n-len("refs/tags/a/")))
		})
	}, slow: func(s *skep) {
		r := s.newRepository()
		commit := r.Commit(10)
		require.Empty(s.T, r.push("refs/heads/main"))
		stored, _ := filepath.Glob(filepath.Join(s.dir, "git", "*.git"))
		refs := each(10_000-1, func(i int) string { return fmt.Sprintf("%s refs/tags/%05d\n", commit, i) })
		packed := filepath.Join(stored[0], "packed-refs")
		require.NoError(s.T, os.WriteFile(packed, []byte(strings.Join(refs, "")), 0o600))
		require.Empty(s.T, r.push("refs/tags/last"))
		require.Contains(s.T, r.push("refs/tags/more"), "10000")
	}},

	{name: "Git: repositories of a key; protections of a repository; wildcards of a pattern", try: func(s *skep) {
		c := s.member()
		announce := func(name int, tags ...string) string {
			return verdict(c.Try(protocol.KindRepository, "", append(tags, "d|"+word(name))...))
		}
		protect := func(pattern string) string { return "buzz-protect|refs/" + pattern + "|no-delete" }
		s.atMost(50, "invalid:", func(n int) string {
			return announce(1, each(n, func(i int) string { return protect(word(i)) })...)
		})
		s.atMost(3, "invalid:", func(n int) string { return announce(2, protect(strings.Repeat("*/", n)+"a")) })
		s.atMostTimes(100-2, "invalid:", func(i int) string { return announce(2 + i) })
	}},

	{name: "Git: repositories of a project", try: func(s *skep) {
		c := s.member()
		s.atMost(64, "invalid:", func(n int) string {
			members := each(n, func(i int) string { return "a|30617:" + c.Key.Public() + ":" + word(i) })
			return verdict(c.Try(protocol.KindProject, "", append(members, "d|all")...))
		})
	}},

	{name: "Git: requests at once", fresh: func(s *skep) {
		r := s.newRepository()
		hold := func(int) string {
			fetch := r.request("upload-pack", nil)
			fetch.Header.Set("Expect", "100-continue") // which comes once the request has its turn
			return answer(Response{Status: s.begin(fetch, 100, "").status()})
		}
		s.atMostTimes(10, "503", hold)
		s.atMostTimes(20-10, "503", func(i int) string {
			r.key = s.addMember()
			s.Connect(r.key).Publish(protocol.KindJoinChannel, "", "h|"+r.channel)
			return hold(i)
		})
	}},

	{name: "Git: a client that sends or takes nothing", slow: func(s *skep) {
		fetch := s.newRepository().request("upload-pack", nil)
		s.endsAfter(time.Minute, func() { s.begin(fetch, 100, "").requireDropped() })
	}},
}

// command is the line of a push that creates a ref.
func command(ref string) string {
	line := git.NoObject + " " + strings.Repeat("1", 40) + " " + ref
	return fmt.Sprintf("%04x%s", 4+len(line), line)
}

// push points refs at the latest commit, and returns what git says if it fails.
func (r *repository) push(refs ...string) string {
	specs := each(len(refs), func(i int) string { return "main:" + refs[i] })
	if output, err := r.Command(append(r.signed("push", "origin"), specs...)...).CombinedOutput(); err != nil {
		return string(output)
	}
	return ""
}

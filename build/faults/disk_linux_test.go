package faults

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// smallDisk is a file system of the test's own.
type smallDisk struct {
	t    *testing.T
	path string
}

func mountDisk(t *testing.T) smallDisk {
	d := smallDisk{t, t.TempDir()}
	require.NoError(t, syscall.Mount("tmpfs", d.path, "tmpfs", 0, "size=16m"))
	t.Cleanup(func() { require.NoError(t, syscall.Unmount(d.path, syscall.MNT_DETACH)) })
	return d
}

// fill takes all the room that is left, as another program would.
func (d smallDisk) fill() {
	ballast, err := os.OpenFile(filepath.Join(d.path, "ballast"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(d.t, err)
	defer ballast.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = ballast.Write(block)
	}
	require.ErrorIs(d.t, err, syscall.ENOSPC)
}

func (d smallDisk) free() { require.NoError(d.t, os.Remove(filepath.Join(d.path, "ballast"))) }

func TestAFullDiskRefusesWritesAndLosesNothing(t *testing.T) {
	if !apptest.Isolated(t) {
		return
	}
	d := mountDisk(t)
	p := prepare(t, filepath.Join(d.path, "data"), noRateLimits...)
	s := p.serve(t)

	h := s.newHook(say("{{trigger.text}}"))
	code := s.Invite(F{"max_uses": 1})
	guest := protocol.NewSigner()
	file := []byte("minutes")
	mediatest.Upload(s.Server, s.Owner, file)
	kept := []string{s.Connect(s.Owner).Publish(protocol.KindMessageV2, "honey", "h|"+h.channel).ID}
	require.Len(t, s.Query(s.Owner, F{"kinds": L{protocol.KindMessageV2}, "search": "honey"}), 1)

	repo := s.newRepository()
	repo.Commit(10)
	repo.Run(repo.signed("push", "origin", "main")...)
	repo.Commit(10)

	requireReads := func() {
		t.Helper()
		c, messages := s.Connect(s.Owner), F{"kinds": L{protocol.KindMessageV2}}
		require.ElementsMatch(t, kept, IDs(c.Query(messages)))
		require.Equal(t, len(kept), c.Count(messages))
		require.Len(t, s.Query(s.Owner, F{"kinds": L{protocol.KindMessageV2}, "search": "honey"}), 1)
		require.Equal(t, string(file), mediatest.Read(s.Server, s.Owner, mediatest.Hash(file)).Body)
		require.Contains(t, repo.at(s).Run(repo.signed("ls-remote", "origin")...), "refs/heads/main")
	}
	requireRefusals := func() {
		t.Helper()
		// The log may have room of its own, and opening the folder frees a little.
		for c := s.Connect(s.Owner); ; {
			d.fill()
			e := s.Sign(s.Owner, Draft(protocol.KindMessageV2, rand.Text(), "h|"+h.channel))
			if ok := c.Submit(e); !ok.Accepted {
				require.Equal(t, Rejected(disk.ErrFull.Text), ok)
				break
			}
			kept = append(kept, e.ID)
		}

		large := filler(100 << 10) // more than a refused write can have left
		for _, reply := range []Response{
			s.Post(s.Owner, "/events", s.Sign(s.Owner, Draft(protocol.KindNote, large))),
			s.Claim(guest, code),
			s.call(h, F{"text": large}),
			s.Send(mediatest.UploadRequest(s.Server, s.Owner, []byte(large))),
		} {
			require.Equal(t, Refused{Status: http.StatusInsufficientStorage, Text: disk.ErrFull.Text}, reply.Refusal())
		}
		repo.at(s).Refused("disk is full", repo.signed("push", "origin", "main")...)

		_, err := api.CreateChannel.Call(t.Context(), s.operator, api.NewChannel{Name: "more"})
		require.ErrorContains(t, err, "disk is full")
		_, err = api.ChangeSettings.Call(t.Context(), s.operator, map[string]any{"agents-paused": true})
		require.ErrorContains(t, err, "disk is full")

		findings, err := api.ListAttention.Call(t.Context(), s.operator, nil)
		require.NoError(t, err)
		require.Equal(t, "disk", findings[0].Check)
		log, err := api.GetDoorLog.Call(t.Context(), s.operator, nil)
		require.NoError(t, err)
		require.Equal(t, disk.CauseFull, log[0].Cause)
	}

	requireRefusals()
	requireReads()
	for _, end := range []func(testing.TB){p.kill, p.stop} {
		end(t)
		d.fill()
		s = p.serve(t)
		requireRefusals()
		requireReads()
	}

	d.free()
	s.requireServed(s.Owner)
	require.Equal(t, "joined", s.Claim(guest, code).Get("status").Str, "no refused claim used the invite")
	require.Equal(t, http.StatusAccepted, s.call(h, F{"text": "room again"}).Status)
	require.Equal(t, []string{"room again"}, s.posts(h))
	mediatest.Upload(s.Server, s.Owner, []byte("more minutes"))
	repo.at(s).Run(repo.signed("push", "origin", "main")...)
	requireReads()
	s.requireIntact()
}

package smart

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

func TestCloneFetchAndPush(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	writer := gittest.NewClient(t)
	require.Contains(t, writer.Run("clone", h.url, "."), "empty repository")
	first := writer.Commit(2 << 20) // past git's buffer, so it is sent in chunks
	writer.Run("push", "origin", "HEAD:refs/heads/größe+1@x")
	require.Equal(t, git.State{Refs: git.Refs{"refs/heads/größe+1@x": first}, Head: "refs/heads/größe+1@x"}, h.state())

	old, shallow := gittest.NewClient(t, "-c", "protocol.version=0"), gittest.NewClient(t)
	old.Run("clone", h.url, ".")
	second := writer.Commit(10)
	writer.Run("tag", "--message=First", "v1")
	writer.Run("push", "--atomic", "origin", "HEAD:refs/heads/größe+1@x", "HEAD:refs/heads/main", "v1")
	old.Run("pull")
	require.Equal(t, second, old.Run("rev-parse", "v1^{}"))

	shallow.Run("clone", "--depth=1", "--branch=main", h.url, ".")
	third := shallow.Commit(10)
	shallow.Run("push", "origin", "main", ":refs/heads/größe+1@x")
	require.Equal(t, git.State{
		Refs: git.Refs{trunk: third, "refs/tags/v1": old.Run("rev-parse", "v1")}, Head: trunk,
	}, h.state())

	for name := range h.files() {
		require.Regexp(t, `^(id\.git/(HEAD|config|packed-refs|objects/pack/pack-[0-9a-f]{40}\.(pack|idx))|`+
			`locks/(id\.git|tmp)\.turn)$`, name)
	}
	old.Run("--git-dir", filepath.Join(h.dir, "id.git"), "fsck", "--strict")
}

func TestACopyOfTheFilesAfterACrashServes(t *testing.T) {
	h, c, _ := seeded(t)
	files := h.files()
	for _, leftover := range []string{
		"id.git/packed-refs.lock", "id.git/packed-refs.new", "id.git/refs/heads/main.lock", "tmp/push-1/pack",
	} {
		files[leftover] = ""
	}
	h.dir = t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(h.dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(h.dir, name), []byte(content), 0o600))
	}
	h.restart()
	next := c.Commit(10)
	c.Run("push", h.url, "main")
	require.Equal(t, next, h.state().Refs[trunk])
	require.Zero(t, h.waiting())
}

func TestTheOperatorsGitSettingsHaveNoSay(t *testing.T) {
	config := filepath.Join(t.TempDir(), ".gitconfig")
	require.NoError(t, os.WriteFile(config, []byte("[transfer]\nhideRefs=refs\n"), 0o600))
	t.Setenv("HOME", filepath.Dir(config))
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("GIT_NAMESPACE", "other")
	h := newHost(t)
	c := gittest.NewClient(t).Init(h.url)
	commit := c.Commit(10)
	c.Run("push", "origin", "main")
	require.Contains(t, c.Run("ls-remote"), commit+"\t"+trunk)
}

func TestWithoutGit(t *testing.T) {
	gittest.Require(t)
	h, path, dir := newHost(t), os.Getenv("PATH"), t.TempDir()
	t.Setenv("PATH", dir)
	require.Regexp(t, "^503 .*needs git 2.36 .*none is installed", h.push(flush))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "git"), []byte("#!/bin/sh\necho git version 2.9.5\n"), 0o700))
	require.Regexp(t, "^503 .*the one installed is 2.9.5", h.push(flush))
	t.Setenv("PATH", path)
	require.Equal(t, "200 OK ", h.push(flush))
}

func gzipped(text string) io.Reader {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return &b
}

func TestBodies(t *testing.T) {
	h, c, commit := seeded(t)
	want := packet("want "+commit+"\n") + flush + packet("done\n")
	require.Regexp(t, "^200 OK 0008NAK\nPACK", h.post(Fetch, gzipped(want), "gzip"))
	require.Contains(t, h.post(Push, gzipped(request(c, git.NoObject, commit, "refs/tags/v1")), "gzip"),
		"ok refs/tags/v1")

	bomb := strings.Repeat("0", maxTextSize+1)
	require.Regexp(t, "^413 ", h.post(Fetch, gzipped(bomb), "gzip"))
	require.Regexp(t, "^413 ", h.post(Push, gzipped(command(git.NoObject, commit, "refs/tags/v2")+bomb), "gzip"))
	require.Regexp(t, "^400 .*invalid header", h.post(Fetch, strings.NewReader(want), "gzip"))
	require.Regexp(t, "^415 ", h.post(Fetch, strings.NewReader(want), "br"))
	require.Regexp(t, "^400 .*protocol error", h.post(Fetch, strings.NewReader("nonsense"), ""))
}

func TestBusy(t *testing.T) {
	t.Parallel()
	gittest.Require(t)
	h := newHost(t)
	fill := func(key string) {
		for h.server.slots.Take(key, 1, shares) {
			continue
		}
	}
	fill("greedy")
	require.Equal(t, "200 OK ", h.push(flush), "one key leaves room for the others")
	for _, other := range []string{"b", "c", "d", "e"} {
		fill(other)
	}
	require.Regexp(t, "^503 .*git service busy", h.push(flush))
	h.server.slots.Release("greedy", 1)
	require.Equal(t, "200 OK ", h.push(flush))
}

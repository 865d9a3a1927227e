package smart

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
	"github.com/skep-relay/skep/relay/service/hosting/bare"
)

const (
	trunk   = git.DefaultBranch
	maxPush = 3 << 20
	maxSize = 4 << 20
)

// host serves one repository to anybody. It refuses forced updates of trunk.
type host struct {
	t      *testing.T
	dir    string
	url    string
	server *Server

	mu     sync.Mutex
	states []git.State
}

func newHost(t *testing.T) *host {
	h := &host{t: t, dir: filepath.Join(t.TempDir(), `data: "é"`)}
	h.restart()
	return h
}

func (h *host) restart() {
	server := NewServer(bare.NewFolder(h.dir), slog.New(slog.DiscardHandler))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		service := Service(cmp.Or(r.URL.Query().Get("service"), path.Base(r.URL.Path)))
		err := server.Serve(w, r, Grant{
			Repository: "id", Service: service, Allow: keepTrunk, Moved: h.moved,
			MaxPush: maxPush, MaxSize: maxSize,
		})
		if refusal := protocol.AsRefusal(err); refusal != nil {
			http.Error(w, refusal.Text, refusal.Status)
		} else if err != nil {
			h.t.Error(err)
		}
	}))
	h.t.Cleanup(web.Close)
	h.server, h.url = server, web.URL
}

func keepTrunk(_ context.Context, updates []git.Update) error {
	for _, u := range updates {
		if u.Ref == trunk && u.Forced {
			return git.DeniedError{u.Ref: "no forcing"}
		}
	}
	return nil
}

func (h *host) moved(_ context.Context, _ string, state git.State) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.states = append(h.states, state)
	return nil
}

func (h *host) state() git.State {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.states[len(h.states)-1]
}

// seeded returns a host with one commit on trunk, and the client that pushed it.
func seeded(t *testing.T) (h *host, c *gittest.Client, commit string) {
	t.Parallel()
	h = newHost(t)
	c = gittest.NewClient(t).Init(h.url)
	commit = c.Commit(10)
	c.Run("push", "origin", "main")
	return h, c, commit
}

// files returns the content of each file in the host's folder.
func (h *host) files() map[string]string {
	files := map[string]string{}
	require.NoError(h.t, fs.WalkDir(os.DirFS(h.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(h.dir, name))
			files[name] = string(content)
		}
		return nil
	}))
	return files
}

// waiting returns the number of pushes in quarantine.
func (h *host) waiting() int {
	entries, _ := os.ReadDir(filepath.Join(h.dir, "tmp"))
	return len(entries)
}

// post returns the status line and the reply.
func (h *host) post(service Service, body io.Reader, encoding string) string {
	req, _ := http.NewRequest(http.MethodPost, h.url+"/"+string(service), body)
	req.Header.Set("Content-Encoding", encoding)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err.Error()
	}
	defer res.Body.Close()
	reply, _ := io.ReadAll(res.Body)
	return res.Status + " " + string(reply)
}

func (h *host) push(request string) string { return h.post(Push, strings.NewReader(request), "") }

func command(old, next, ref string) string { return packet(old + " " + next + " " + ref + "\n") }

// request is the body of a push of ref from old to next.
func request(c *gittest.Client, old, next, ref string) string {
	return command(old, next, ref) + flush + c.Pipe(next+"\n", "pack-objects", "--revs", "--stdout")
}

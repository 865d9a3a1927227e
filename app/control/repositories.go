package control

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/skep-relay/skep/app/member/gitcredential"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/hosting/bare"
)

var repositoryRoutes = []route{
	{"GET /git", showGit},
	{"GET /repositories", listRepositories},
	{"POST /repositories", withBody(createRepository)},
	{"DELETE /repositories/{name}", deleteRepository},
}

// Git says whether this computer can host repositories, and what their users need.
type Git struct {
	Version string `json:"version"` // of the git in use, or ""
	Problem string `json:"problem"` // why there is none, or ""
	// ClientVersion is the oldest git that can sign in, and KeyCommand tells it the user's key.
	ClientVersion string `json:"client_version"`
	KeyCommand    string `json:"key_command"`
}

// Git looks for git on the relay's computer.
func (c *Client) Git(ctx context.Context) (Git, error) {
	return request[Git](ctx, c, http.MethodGet, "/git", nil)
}

func showGit(c *call) (any, error) {
	program, err := c.API.Git.Folder.Program(c.ctx)
	out := Git{Version: program.Version, ClientVersion: gitcredential.MinVersion, KeyCommand: gitcredential.KeyCommand}
	if errors.Is(err, bare.ErrNoGit) {
		out.Problem, err = err.Error(), nil
	}
	return out, err
}

// Repository is a hosted git repository.
type Repository struct {
	Name  string `json:"name"`
	Owner Person `json:"owner"`
	// ChannelID and ChannelName are the channel whose members may use it. They are
	// "" if nobody may, because it is unbound or its channel or announcement is gone.
	ChannelID    string `json:"channel_id"`
	ChannelName  string `json:"channel_name"`
	Size         int64  `json:"size"` // bytes on disk
	CreatedAt    int64  `json:"created_at"`
	PushedAt     int64  `json:"pushed_at"` // 0 for never
	CloneURL     string `json:"clone_url"`
	CloneCommand string `json:"clone_command"`
	Folder       string `json:"folder"` // it is made at the first clone or push
}

// Repositories lists the community's repositories by name.
func (c *Client) Repositories(ctx context.Context) ([]Repository, error) {
	return request[[]Repository](ctx, c, http.MethodGet, "/repositories", nil)
}

func listRepositories(c *call) (any, error) {
	var all []git.Repository
	list, err := store.Get(c.ctx, c.DB, c.community.ID, func(tx store.Tx) (_ []Repository, err error) {
		if all, err = tx.Repositories.All(); err != nil {
			return nil, err
		}
		return collect(all, func(repo git.Repository) (Repository, error) { return c.repository(tx, &repo) })
	})
	for i := 0; i < len(list) && err == nil; i++ { // The disk is slow, so no connection waits for it.
		list[i].Size, err = c.API.Git.Folder.Size(all[i].ID)
	}
	return list, err
}

// repository describes all but a repository's size.
func (c *call) repository(tx store.Tx, repo *git.Repository) (out Repository, err error) {
	remote := c.address().HTTP() + repo.Path()
	out = Repository{
		Name: repo.Name, CreatedAt: repo.CreatedAt, PushedAt: repo.PushedAt,
		CloneURL: remote, CloneCommand: gitcredential.CloneCommand(remote), Folder: c.API.Git.Folder.Path(repo.ID),
	}
	if out.Owner, err = person(tx, repo.Owner); err != nil {
		return out, err
	}
	announcement, err := repo.Announcement(tx.Events)
	if announcement == nil {
		return out, err
	}
	home, err := channel.Live(tx.Channels, announcement.Channel)
	if home != nil {
		out.ChannelID, out.ChannelName = home.ID, home.Name
	}
	return out, err
}

// NewRepository asks for a repository that the host key owns.
type NewRepository struct {
	Name    string `json:"name"`
	Channel string `json:"channel"` // its name or id
}

// CreateRepository announces an empty repository.
func (c *Client) CreateRepository(ctx context.Context, in NewRepository) (Repository, error) {
	return request[Repository](ctx, c, http.MethodPost, "/repositories", in)
}

func createRepository(c *call, in NewRepository) (any, error) {
	name := strings.TrimSuffix(strings.TrimSpace(in.Name), ".git")
	return c.write(func(tx *ingest.Tx) (any, error) {
		home, err := channel.Find(tx.Channels, in.Channel)
		if err != nil {
			return nil, err
		}
		if taken, err := git.Named(tx.Repositories, name); taken != nil || err != nil {
			return nil, cmp.Or[error](err, refuse(http.StatusConflict, "there is a repository named %q already", name))
		}
		repo := &git.Repository{Owner: tx.HostKey, Name: name}
		if _, _, err = tx.AsHost(protocol.Draft{Kind: git.KindAnnouncement, Tags: protocol.Tags{
			{"d", name}, {"name", name}, {"clone", c.address().HTTP() + repo.Path()}, {"buzz-channel", home.ID},
		}}); err != nil {
			return nil, err
		}
		if repo, err = tx.Repositories.ByName(name); err != nil {
			return nil, err
		}
		return c.repository(tx.Tx, repo)
	})
}

// DeleteRepository deletes a repository with all its history.
func (c *Client) DeleteRepository(ctx context.Context, name string) error {
	return c.Do(ctx, http.MethodDelete, "/repositories/"+url.PathEscape(name), nil, nil)
}

func deleteRepository(c *call) (any, error) {
	return nil, c.API.Git.Delete(c.ctx, c.community.ID, strings.TrimSpace(c.r.PathValue("name")))
}

package control

import (
	"errors"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/member/gitcredential"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/hosting"
	"github.com/skep-relay/skep/relay/service/hosting/bare"
)

var repositoryRoutes = []Route{
	uses(api.GetGit, hostingOf, getGit),
	uses(api.ListRepositories, hostingOf, listRepositories),
	uses(api.CreateRepository, hostingOf, createRepository),
	uses(api.DeleteRepository, hostingOf, deleteRepository),
}

func hostingOf(_ *call, relay *daemon.Instance) *hosting.Service { return relay.API.Git }

func getGit(c *call, repos *hosting.Service, _ api.None) (api.Git, error) {
	out := api.Git{ClientVersion: gitcredential.MinVersion, KeyCommand: gitcredential.KeyCommand}

	program, err := repos.Folder.Program(c.ctx)
	out.Version = program.Version
	if errors.Is(err, bare.ErrNoGit) {
		out.Problem = err.Error()
		return out, nil
	}

	return out, err
}

func listRepositories(c *call, repos *hosting.Service, _ api.None) ([]api.Repository, error) {
	var all []git.Repository
	list, err := read(c, func(tx store.Tx) (_ []api.Repository, err error) {
		if all, err = tx.Repositories.All(); err != nil {
			return nil, err
		}

		return collect(all, func(repo git.Repository) (api.Repository, error) {
			return describeRepository(c, repos, tx, &repo)
		})
	})
	if err != nil {
		return nil, err
	}

	// The disk is slow, so no connection waits for it.
	for i, repo := range all {
		if list[i].Size, err = repos.Folder.Size(repo.ID); err != nil {
			return nil, err
		}
	}

	return list, nil
}

// describeRepository leaves out the size.
func describeRepository(c *call, repos *hosting.Service, tx store.Tx, repo *git.Repository) (api.Repository, error) {
	owner, err := person(tx, repo.Owner)
	if err != nil {
		return api.Repository{}, err
	}

	remote := c.address().HTTP() + repo.Path()
	out := api.Repository{
		Name: repo.Name, Owner: owner, CreatedAt: repo.CreatedAt, PushedAt: repo.PushedAt,
		CloneURL: remote, CloneCommand: gitcredential.CloneCommand(remote), Folder: repos.Folder.Path(repo.ID),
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

func createRepository(c *call, repos *hosting.Service, in api.NewRepository) (api.Repository, error) {
	name := strings.TrimSuffix(strings.TrimSpace(in.Name), ".git")

	return write(c, func(tx *ingest.Tx) (api.Repository, error) {
		if err := announceRepository(c, tx, name, in.Channel); err != nil {
			return api.Repository{}, err
		}

		repo, err := tx.Repositories.ByName(name)
		if err != nil {
			return api.Repository{}, err
		}

		return describeRepository(c, repos, tx.Tx, repo)
	})
}

func announceRepository(c *call, tx *ingest.Tx, name, channelName string) error {
	home, err := channel.Find(tx.Channels, channelName)
	if err != nil {
		return err
	}

	taken, err := git.Named(tx.Repositories, name)
	if err != nil {
		return err
	}
	if taken != nil {
		return refuse(http.StatusConflict, "there is a repository named %q already", name)
	}

	repo := &git.Repository{Owner: tx.HostKey, Name: name}
	_, _, err = tx.AsHost(protocol.Draft{Kind: protocol.KindRepository, Tags: protocol.Tags{
		{"d", name}, {"name", name}, {"clone", c.address().HTTP() + repo.Path()}, {"buzz-channel", home.ID},
	}})
	return err
}

func deleteRepository(c *call, repos *hosting.Service, in api.ByName) (api.None, error) {
	return nil, repos.Delete(c.ctx, c.community.ID, strings.TrimSpace(in.Name))
}

// Package hosting joins the repositories that a community has announced to their
// folders on disk.
package hosting

import (
	"cmp"
	"context"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/hosting/bare"
	"github.com/skep-relay/skep/relay/service/hosting/smart"
)

// Service hosts the repositories of all communities.
type Service struct {
	Folder *bare.Folder
	Server *smart.Server

	env      *env.Env
	pipeline *ingest.Pipeline
}

// New returns a Service that keeps repositories in dir.
func New(e *env.Env, pipeline *ingest.Pipeline, dir string) *Service {
	folder := bare.NewFolder(dir)
	return &Service{Folder: folder, Server: smart.NewServer(folder, e.Log), env: e, pipeline: pipeline}
}

// Request is a proven key's wish to fetch from a repository or push to it.
type Request struct {
	Community   community.ID
	Caller      auth.Identity
	Owner, Name string
	Service     smart.Service
}

// Authorize grants a request, or refuses it.
func (s *Service) Authorize(ctx context.Context, req Request) (smart.Grant, error) {
	repo, _, err := s.decide(ctx, req)
	if err != nil {
		return smart.Grant{}, err
	}

	limits := s.env.Settings.Load()
	return smart.Grant{
		Repository: repo.ID,
		Service:    req.Service,
		MaxPush:    int64(settings.GitMaxPushBytes.Get(limits)),
		MaxSize:    int64(settings.GitMaxRepoBytes.Get(limits)),
		// An upload takes long enough for a ban, a new rule or a deletion to overtake it.
		Allow: func(ctx context.Context, updates []git.Update) error {
			current, policy, err := s.decide(ctx, req)
			if err != nil {
				return err
			}
			if current.ID != repo.ID {
				return git.ErrNotFound
			}
			return policy.Allow(updates)
		},
		By:    req.Caller.Key,
		Moved: s.announcer(req.Community, repo),
	}, nil
}

func (s *Service) announcer(id community.ID, repo *git.Repository) bare.Announce {
	return func(ctx context.Context, by string, state git.State) error {
		if !protocol.IsID(by) {
			by = repo.Owner
		}
		return s.pipeline.Do(ctx, id, by, func(tx *ingest.Tx) error { return tx.GitRules().Pushed(repo, state) })
	}
}

func (s *Service) decide(ctx context.Context, req Request) (repo *git.Repository, policy git.Policy, err error) {
	err = s.env.DB.Read(ctx, req.Community, func(tx store.Tx) error {
		now := s.env.Clock.Now()
		pass, err := s.env.Membership(tx.Members, now).Admit(req.Caller)
		switch {
		case err != nil:
		case req.Service == smart.Push:
			err = cmp.Or(pass.Require(auth.ReposWrite), pass.MayWrite(now))
		default:
			err = pass.Require(auth.ReposRead)
		}

		if err != nil {
			return err
		}

		access := git.Access{Store: tx.Repositories, Events: tx.Events, Channels: tx.Channels, Standings: tx.Members}
		repo, policy, err = access.Open(pass.Key, req.Owner, req.Name)
		return err
	})
	return repo, policy, err
}

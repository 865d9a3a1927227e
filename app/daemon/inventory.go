package daemon

import (
	"context"
	"fmt"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/media"
)

// DamagedFiles returns a community's uploads that are missing or not whole. Those in S3 are
// only measured: the store keeps checksums itself, and charges for reading.
func (in *Instance) DamagedFiles(ctx context.Context, c *community.Community) ([]media.File, error) {
	return in.API.Files.Damaged(ctx, c, config.S3.Get(in.Config()) == "")
}

// RepositoryDamage says in a sentence what is wrong with a repository, or returns "".
func (in *Instance) RepositoryDamage(ctx context.Context, repo git.Repository) (string, error) {
	folder := in.API.Git.Folder
	if repo.PushedAt == 0 {
		return "", nil
	}
	if !folder.HasObjects(repo.ID) {
		return fmt.Sprintf("The repository %q has lost its commits, which were in %s.", repo.Name, folder.Path(repo.ID)), nil
	}

	complaint, err := folder.Damage(ctx, repo.ID)
	if complaint == "" {
		return "", err
	}
	return fmt.Sprintf("The repository %q in %s is damaged: git says %q.", repo.Name, folder.Path(repo.ID), complaint), nil
}

// damageBesideDatabase has a sentence for each damaged upload and repository of every community.
func (in *Instance) damageBesideDatabase(ctx context.Context) (damage []string, _ error) {
	all, err := store.Get(ctx, in.DB, community.First, func(tx store.Tx) ([]community.Community, error) {
		return tx.Communities.All()
	})
	if err != nil {
		return nil, err
	}

	for _, c := range all {
		files, err := in.DamagedFiles(ctx, &c)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			damage = append(damage, fmt.Sprintf("The uploaded file %s is missing, or not whole.", file.SHA256))
		}

		repos, err := store.Get(ctx, in.DB, c.ID, func(tx store.Tx) ([]git.Repository, error) { return tx.Repositories.All() })
		if err != nil {
			return nil, err
		}
		for _, repo := range repos {
			text, err := in.RepositoryDamage(ctx, repo)
			if err != nil {
				return nil, err
			}
			if text != "" {
				damage = append(damage, text)
			}
		}
	}
	return damage, nil
}

package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/member/gitcredential"
)

func repoCommand(a *app) *cobra.Command {
	return group("repo", "Make, list and delete git repositories",
		createRepoCommand(a),
		command("list", "List repositories with their size and address", a.run(listRepos)),
		deleteRepoCommand(a),
	)
}

func createRepoCommand(a *app) *cobra.Command {
	var in api.NewRepository
	cmd := &cobra.Command{
		Use: "create NAME --channel CHANNEL", Short: "Make an empty repository for a channel's members",
		Example: "  skep repo create website --channel general",
		RunE: a.run(func(c *call) error {
			in.Name = c.args[0]
			return show(c, api.CreateRepository, in, func(repo api.Repository) string {
				return fmt.Sprintf("Created %s. Members of #%s clone it with:\n%s",
					repo.Name, plain(repo.ChannelName), repo.CloneCommand)
			})
		}),
	}
	cmd.Flags().StringVar(&in.Channel, "channel", "", "the `name` or id of the channel whose members may use it")
	cobra.CheckErr(cmd.MarkFlagRequired("channel"))
	return cmd
}

func listRepos(c *call) error {
	repos, err := api.ListRepositories.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	const empty = `No repositories. Make one with "skep repo create".`
	err = table(c.printer, repos, empty, "NAME CHANNEL SIZE PUSHED URL", func(r api.Repository) []string {
		pushed := "never"
		if r.PushedAt != 0 {
			pushed = when(r.PushedAt)
		}
		return []string{r.Name, cmp.Or(r.ChannelName, "none"), byteSize(r.Size), pushed, r.CloneURL}
	})
	if err != nil {
		return err
	}
	if c.json || len(repos) == 0 {
		return nil
	}

	git, err := api.GetGit.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	if git.Problem != "" {
		return c.done("\nNobody can clone or push: %s.", git.Problem)
	}
	return c.done("\nTo clone, with git %s or newer and your nsec in ~/.nostr-key:\n%s\n%s",
		git.ClientVersion, git.KeyCommand, gitcredential.CloneCommand("URL"))
}

func deleteRepoCommand(a *app) *cobra.Command {
	return askingForYes(&cobra.Command{
		Use: "delete NAME", Short: "Delete a repository and all its history",
		RunE: a.run(func(c *call) error {
			return do(c, api.DeleteRepository, api.ByName{Name: c.args[0]}, "Deleted %s.", c.args[0])
		}),
	})
}

func gitCredentialCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "git-credential ACTION", Short: "Sign git in to a relay; git runs this for you",
		Long: fmt.Sprintf(`A credential helper for git %s or newer. It needs no data folder.

It signs with the key in NOSTR_PRIVATE_KEY or BUZZ_PRIVATE_KEY, or else in the
file that git's setting nostr.keyfile names. An agent's owner tag comes from
BUZZ_AUTH_TAG or nostr.authtag.`, gitcredential.MinVersion),
		Example: "  " + gitcredential.KeyCommand + "\n  " + gitcredential.CloneCommand("URL"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] != "get" { // A token is not worth storing, and git may add actions.
				return nil
			}
			return gitcredential.Get(cmd.InOrStdin(), cmd.OutOrStdout(), time.Now(), gitcredential.Identify)
		},
	}
}

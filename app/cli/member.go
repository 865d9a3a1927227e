package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
)

func memberCommand(a *app) *cobra.Command {
	return group("member", "Add, list and remove members; a KEY is a name, an npub or hex",
		addMemberCommand(a),
		removeMemberCommand(a),
		eraseMemberCommand(a),
		command("list", "List members, oldest first", a.run(listMembers)),
		&cobra.Command{
			Use: "role KEY ROLE", Short: "Make somebody an owner, admin, member or guest",
			Long: "Make somebody an owner, admin, member or guest. There is one owner: the last one becomes an\n" +
				"admin. A guest sees only the channels that they are in, and the people there.",
			Example: `  skep member role Ada admin
  skep member role Grace guest
  skep member role "This computer" owner`,
			RunE: a.run(setRole),
		},
		scopesCommand(a),
		rejoinCommand(a),
	)
}

func setRole(c *call) error {
	in := api.RoleChange{Key: c.args[0], Role: c.args[1]}

	// An impostor who takes the name of someone absent is its only holder.
	if member.ParseRole(in.Role).Manages() && profile.IsChosenName(in.Key) {
		holder, err := api.FindPerson.Call(c.ctx, c, api.ByKey{Key: in.Key})
		if err != nil {
			return err
		}
		if err := c.warn([]string{"Anyone can take any name. This one belongs to " + holder.Npub + "."}); err != nil {
			return err
		}
		in.Key = holder.Pubkey
	}

	return show(c, api.SetRole, in, func(m api.Member) string {
		return fmt.Sprintf("The role of %s is now %s.", called(m.Person), m.Role)
	})
}

func addMemberCommand(a *app) *cobra.Command {
	var role string
	cmd := command("add KEY", "Admit a key with no invite", a.run(func(c *call) error {
		return show(c, api.AddMember, api.NewMember{Key: c.args[0], Role: role}, func(m api.Member) string {
			return fmt.Sprintf("Added %s as %s.", m.Npub, m.Role)
		})
	}))
	cmd.Flags().StringVar(&role, "role", "member", "member, admin or guest")
	return cmd
}

func listMembers(c *call) error {
	return list(c, api.ListMembers, nil, "No members.", "NAME ROLE KEY SINCE SCOPES", func(m api.Member) []string {
		if m.Host {
			m.Name = "This computer"
		}

		scopes := "" // Most have all.
		if m.Scopes != nil {
			scopes = scopeText(m.Scopes)
		}

		role := m.Role
		if m.State != member.Active {
			role += ", " + stateText(m.State)
		}
		return []string{nameOf(m.Person), role, m.Npub, time.Unix(m.CreatedAt, 0).Format(time.DateOnly), scopes}
	})
}

func scopesCommand(a *app) *cobra.Command {
	var all, none bool
	cmd := &cobra.Command{
		Use: "scopes KEY [SCOPE…]", Short: "Show what a key may do, or narrow it to some scopes",
		Example: `  skep member scopes npub1… messages:read channels:read
  skep member scopes npub1… --all`,
		RunE: a.run(func(c *call) (err error) {
			key, names := c.args[0], c.args[1:]
			var got api.Scopes
			switch {
			case (all || none) && len(names) > 0:
				return errors.New("give scopes, --all or --none, but only one of them")
			case all:
				got, err = api.SetScopes.Call(c.ctx, c, api.ScopesChange{Key: key, Scopes: nil})
			case none || len(names) > 0:
				got, err = send(c, api.SetScopes, api.ScopesChange{Key: key, Scopes: names})
			default:
				got, err = api.GetScopes.Call(c.ctx, c, api.ByKey{Key: key})
			}
			if err != nil {
				return err
			}
			text := "Scopes: " + scopeText(got.Scopes)
			if len(got.Unknown) > 0 {
				text += "\nKept, but unknown to this Skep, so granting nothing: " + strings.Join(got.Unknown, ", ")
			}
			return c.say(got, "%s", text)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "give the key every scope again")
	cmd.Flags().BoolVar(&none, "none", false, "take every scope away")
	cmd.MarkFlagsMutuallyExclusive("all", "none")
	return cmd
}

func stateText(state member.State) string { return strings.ReplaceAll(string(state), "_", " ") }

func scopeText(scopes []string) string {
	switch {
	case scopes == nil:
		return "all"
	case len(scopes) == 0:
		return "none"
	}
	return strings.Join(scopes, ",")
}

func allowlistCommand(a *app) *cobra.Command {
	return group("allowlist", `Edit the keys that may connect while the setting "allowlist" is on`,
		command("add KEY", "Put a key on the allowlist", a.run(func(c *call) error {
			return show(c, api.Allow, api.NewAllowed{Key: c.args[0]}, func(p api.Person) string {
				return fmt.Sprintf("%s is on the allowlist.", called(p))
			})
		})),
		command("remove KEY", "Take a key off the allowlist", a.run(func(c *call) error {
			return do(c, api.Disallow, api.ByKey{Key: c.args[0]}, "%s is off the allowlist.", c.args[0])
		})),
		command("list", "List the allowlist", a.run(func(c *call) error {
			return list(c, api.ListAllowed, nil, "The allowlist is empty.", "NAME KEY", func(p api.Person) []string {
				return []string{nameOf(p), p.Npub}
			})
		})),
	)
}

func rejoinCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rejoin KEY", Short: "Print a link for a member who has lost their key",
		Long: "Print a link for a member who has lost their key. Whoever opens it gets their role, channels,\n" +
			"agents, webhooks, scopes and any timeout under a new key. The old key is retired, and its\n" +
			"open invites are revoked. Direct messages stay behind.",
		RunE: a.run(func(c *call) error {
			return show(c, api.CreateRejoinLink, api.ByKey{Key: c.args[0]}, func(link invite.TicketLink) string {
				return fmt.Sprintf("Send this to that member alone. It works once, until %s:\n  %s",
					when(link.ExpiresAt), link.URL)
			})
		}),
	}
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
)

func inviteCommand(a *app) *cobra.Command {
	return group("invite", "Make, list and revoke invites, and admit those who wait",
		createInviteCommand(a),
		command("list", "List invites and who joined by them", a.run(listInvites)),
		command("revoke LABEL_OR_ID", "Stop an invite; those who joined by it stay", a.run(func(c *call) error {
			id, err := findInvite(c, c.args[0])
			if err != nil {
				return err
			}
			return do(c, api.RevokeInvite, api.ByID{ID: id}, "Revoked invite %s.", c.args[0])
		})),
		waitingCommand(a), admitCommand(a), declineCommand(a),
	)
}

func createInviteCommand(a *app) *cobra.Command {
	var in api.NewInvite
	var ttl, maxUses string
	var forAgents bool
	var agent api.AgentTerms
	cmd := &cobra.Command{
		Use: "create", Short: "Make an invite and print its link, once",
		Example: `  skep invite create --label "new laptop"
  skep invite create --ttl 7d --max-uses 20 --needs-approval
  skep invite create --guest --channel client-work
  skep invite create --agent --channel builds`,
		RunE: a.run(func(c *call) error {
			lifetime, err := parseDuration(ttl)
			if err != nil {
				return fmt.Errorf("--ttl %w", err)
			}
			in.TTLSeconds = new(int64(lifetime.Seconds()))
			if !strings.EqualFold(maxUses, "unlimited") {
				n, err := strconv.Atoi(maxUses)
				if err != nil {
					return errors.New(`--max-uses must be a number or "unlimited"`)
				}
				in.MaxUses = &n
			}

			switch {
			case forAgents:
				in.Agent = &agent
			case agent.Scopes != nil:
				return errors.New("--scope goes with --agent")
			case in.Guest && len(agent.Channels) == 0:
				return errors.New("--guest needs --channel: a guest sees only the channels that they are put in")
			default:
				in.Channels = agent.Channels
			}

			return show(c, api.CreateInvite, in, func(minted invite.Minted) string {
				return fmt.Sprintf("%s\nUses: %s. Expires: %s. ID: %s. This link is not shown again.%s",
					minted.URL, limit(minted.MaxUses), when(minted.ExpiresAt), minted.ID, linkHint(c, minted.URL))
			})
		}),
	}
	cmd.Flags().StringVar(&ttl, "ttl", "72h", "how long it works: a `duration` from 1m to 30d")
	cmd.Flags().StringVar(&maxUses, "max-uses", "1", "how many may join: a `number`, or unlimited")
	cmd.Flags().StringVar(&in.Label, "label", "", "a `note` for the list of invites")
	cmd.Flags().BoolVar(&in.NeedsApproval, "needs-approval", false, `have newcomers wait for "skep invite admit"`)
	cmd.Flags().BoolVar(&forAgents, "agent", false, `admit agents, by "skep join", and not people`)
	cmd.Flags().BoolVar(&in.Guest, "guest", false, "admit guests, who see only the channels that they are put in")
	addAgentFlags(cmd, &agent)
	cmd.Flag("channel").Usage = "the `channels` that they start in (default for agents: general)"
	return cmd
}

// parseDuration is time.ParseDuration, and whole days too.
func parseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			return time.Duration(n) * 24 * time.Hour, nil
		}
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("must be a duration like 30m, 72h or 7d, not %q", text)
	}
	return d, nil
}

func listInvites(c *call) error {
	const empty = `No invites. Make one with "skep invite create".`
	return list(c, api.ListInvites, nil, empty, "LABEL STATE USES EXPIRES FOR ID JOINED", func(i api.Invite) []string {
		var joined []string
		for _, p := range i.Joined {
			joined = append(joined, cmp.Or(p.Name, p.Npub))
		}
		for _, p := range i.Gone {
			joined = append(joined, cmp.Or(p.Name, p.Npub)+" (gone)")
		}
		state := string(i.State)
		if i.DeadAddress {
			state += ", but " + i.Address + " is dead"
		}
		return []string{
			cmp.Or(i.Label, "(no label)"), state, fmt.Sprintf("%d/%s", i.Uses, limit(i.MaxUses)), when(i.ExpiresAt),
			audienceOf(i), i.ID, strings.Join(joined, ", "),
		}
	})
}

// audienceOf says whom an invite admits, and where.
func audienceOf(i api.Invite) string {
	audience := "people"
	switch {
	case i.Agent:
		audience = "agents"
	case i.Guest:
		audience = "guests"
	}

	if !i.Agent && len(i.Channels) > 0 {
		audience += " in"
		for _, channel := range i.Channels {
			audience += " #" + channel.Name
		}
	}
	if i.NeedsApproval {
		audience += ", with approval"
	}
	return audience
}

// findInvite returns the id of the open invite with a label. Any other text is taken for an id or a code.
func findInvite(c *call, typed string) (string, error) {
	invites, err := api.ListInvites.Call(c.ctx, c, nil)
	if err != nil {
		return "", err
	}

	var ids []string
	for _, i := range invites {
		if strings.EqualFold(i.ID, strings.TrimSpace(typed)) {
			return i.ID, nil
		}
		if i.State == invite.Open && i.Label != "" && strings.EqualFold(i.Label, strings.TrimSpace(typed)) {
			ids = append(ids, i.ID)
		}
	}

	switch len(ids) {
	case 0:
		return typed, nil
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%d open invites have that label; give the id of one: %s", len(ids), strings.Join(ids, ", "))
}

func limit(n *int) string {
	if n == nil {
		return "unlimited"
	}
	return strconv.Itoa(*n)
}

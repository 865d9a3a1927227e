package cli

import (
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
)

func policyCommand(a *app) *cobra.Command {
	return group("policy", "Set what newcomers must accept before they join",
		setPolicyCommand(a),
		command("show", "Print the join policy", a.run(func(c *call) error {
			return show(c, api.GetPolicy, nil, describePolicy)
		})),
		command("clear", "Let newcomers join without accepting anything", a.run(func(c *call) error {
			return do(c, api.ClearPolicy, nil, "There is no join policy now.")
		})),
		command("acceptances", "List who accepted which version", a.run(listAcceptances)),
	)
}

func setPolicyCommand(a *app) *cobra.Command {
	var terms, privacy string
	var requireAge bool
	cmd := &cobra.Command{
		Use: "set", Short: "Make a new version of the join policy",
		Long: "Make a new version of the join policy. Parts that you do not name stay as they are, " +
			"and so do members.",
		Example: "  skep policy set --terms terms.md --privacy privacy.md --require-age",
	}
	changed := cmd.Flags().Changed
	cmd.RunE = a.run(func(c *call) error {
		if !changed("terms") && !changed("privacy") && !changed("require-age") {
			return errors.New("give --terms, --privacy or --require-age")
		}
		policy, err := api.GetPolicy.Call(c.ctx, c, nil)
		if err != nil {
			return err
		}

		if changed("terms") {
			if policy.Terms, err = readMarkdown(terms); err != nil {
				return err
			}
		}
		if changed("privacy") {
			if policy.Privacy, err = readMarkdown(privacy); err != nil {
				return err
			}
		}
		if changed("require-age") {
			policy.RequireAge = requireAge
		}
		if policy, err = api.SetPolicy.Call(c.ctx, c, policy); err != nil {
			return err
		}
		return c.say(policy, "The join policy's version is now %s.", cmp.Or(policy.Version, "none, as it is empty"))
	})
	cmd.Flags().StringVar(&terms, "terms", "", "a Markdown `file` with the terms; \"\" drops them")
	cmd.Flags().StringVar(&privacy, "privacy", "", "a Markdown `file` with the privacy notice; \"\" drops it")
	cmd.Flags().BoolVar(&requireAge, "require-age", false, "ask newcomers to state that they are of age")
	return cmd
}

// readMarkdown checks the encoding here, because JSON would replace bad bytes.
func readMarkdown(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	text, err := config.ReadText(path)
	if err != nil {
		return "", err
	}
	if !utf8.ValidString(text) {
		return "", fmt.Errorf("%s is not UTF-8: save it again in that encoding", path)
	}

	return text, nil
}

func describePolicy(p api.Policy) string {
	if p.Version == "" {
		return `There is no join policy. Make one with "skep policy set".`
	}
	return fmt.Sprintf("Version: %s\nAge statement required: %t\n\nTerms:\n%s\n\nPrivacy notice:\n%s",
		p.Version, p.RequireAge, cmp.Or(p.Terms, "(none)"), cmp.Or(p.Privacy, "(none)"))
}

func listAcceptances(c *call) error {
	const empty = "Nobody has accepted a join policy."
	const header = "NAME VERSION ACCEPTED KEY"
	return list(c, api.ListAcceptances, nil, empty, header, func(a api.Acceptance) []string {
		return []string{nameOf(a.Person), fmt.Sprintf("%.12s", a.Version), when(a.AcceptedAt), a.Npub}
	})
}

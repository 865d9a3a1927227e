package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func budgetAgentCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "budget AGENT MESSAGES", Args: exactly(2),
		Short: "Let an agent send only so many more messages; unlimited lifts that",
		Example: `  skep agent budget scout 200
  skep agent budget scout unlimited`,
		RunE: a.run(setBudget),
	}
}

func setBudget(c *call) error {
	messages, err := parseBudget(c.args[1])
	if err != nil {
		return err
	}

	agent, err := findAgent(c, c.args[0])
	if err != nil {
		return err
	}

	agent, err = api.SetBudget.Call(c.ctx, c, api.BudgetChange{Key: agent.Pubkey, Messages: messages})
	if err != nil {
		return err
	}

	name := cmp.Or(plain(agent.Name), agent.Npub)
	if messages == nil {
		return c.say(agent, "%s can send any number of messages.", name)
	}
	return c.say(agent, "%s can send %s from now on.", name, english.Plural(int(*messages), "message", ""))
}

// parseBudget returns nil for no limit.
func parseBudget(text string) (*int64, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "unlimited") {
		return nil, nil
	}

	messages, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("a budget is a number of messages, or unlimited; not %q", text)
	}
	return &messages, nil
}

func budgetText(budget *api.Budget) string {
	if budget == nil {
		return ""
	}
	return fmt.Sprintf("%d of %d left", budget.Left, budget.Messages)
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/protocol"
)

func agentCommand(a *app) *cobra.Command {
	return group("agent", "Add, run, limit and remove agents; an AGENT is a name or a key",
		addAgentCommand(a),
		command("list", "List agents and their owners", a.run(listAgents)),
		runAgentCommand(a),
		rekeyAgentCommand(a),
		budgetAgentCommand(a),
		command("pause AGENT…", "Stop agents from writing; they can still read", a.run(pauseAgents)),
		command("resume AGENT", "Let a paused agent write again", a.run(func(c *call) error {
			return changeAgent(c, "Resumed", api.SetPaused, func(key string) api.PauseChange {
				return api.PauseChange{Key: key}
			})
		})),
		command("remove AGENT", "Shut an agent out for good, and close its connections", a.run(func(c *call) error {
			return changeAgent(c, "Removed", api.RemoveAgent, func(key string) api.ByKey { return api.ByKey{Key: key} })
		})),
	)
}

func addAgentFlags(cmd *cobra.Command, terms *api.AgentTerms) {
	cmd.Flags().StringSliceVar(&terms.Channels, "channel", nil,
		"the `channels` that the agent joins as a bot (default general)")
	cmd.Flags().StringSliceVar(&terms.Scopes, "scope", nil,
		"give the agent only these `scopes` (default: all but the admin ones)")
}

// credentialFlags say how an agent's identity is printed.
type credentialFlags struct {
	respondTo string
	mcp       bool
}

func (f *credentialFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.respondTo, "respond-to", "admins",
		"`whom` it responds to: admins (with the community's owner), anyone, owner-only, nobody, "+
			"or keys with commas between")
	cmd.Flags().BoolVar(&f.mcp, "mcp", false, "print an MCP client's configuration in place of shell lines")
}

// print leaves stdout to what a program reads, and puts the news on stderr.
func (f *credentialFlags) print(p printer, result any, credentials client.Credentials, news string) error {
	if !p.json {
		fmt.Fprintln(os.Stderr, news, "Keep these lines secret. They are not shown again.")
	}
	if f.mcp {
		return p.say(result, "%s", credentials.MCP)
	}
	return p.say(result, "%s", credentials.Shell)
}

func addAgentCommand(a *app) *cobra.Command {
	var terms api.AgentTerms
	var form credentialFlags
	cmd := &cobra.Command{
		Use: "add NAME", Short: "Make an agent and print its variables, once",
		Example: `  skep agent add scout > scout.env
  skep agent add reviewer --channel general,builds --mcp
  skep agent add archivist --scope messages:read`,
		RunE: a.run(func(c *call) error {
			in := api.NewAgent{Name: c.args[0], AgentTerms: terms, RespondTo: form.respondTo}
			added, err := api.AddAgent.Call(c.ctx, c, in)
			if err != nil {
				return err
			}
			return form.printIssued(c.printer, added, fmt.Sprintf("Added %s as %s.", plain(added.Name), added.Npub))
		}),
	}
	addAgentFlags(cmd, &terms)
	form.add(cmd)
	return cmd
}

func rekeyAgentCommand(a *app) *cobra.Command {
	var form credentialFlags
	cmd := &cobra.Command{
		Use: "rekey AGENT", Short: "Give an agent a new key and print its variables, once",
		Long: "Give an agent a new key and print its variables, once. The old key is shut out.\n" +
			"The agent keeps its name, channels and limits. Its direct conversations start anew.",
		Example: `  skep agent rekey scout > scout.env`,
		RunE: a.run(func(c *call) error {
			agent, err := findAgent(c, c.args[0])
			if err != nil {
				return err
			}

			issued, err := send(c, api.RekeyAgent, api.AgentRekey{Key: agent.Pubkey, RespondTo: form.respondTo})
			if err != nil {
				return err
			}

			news := fmt.Sprintf("%s is now %s, and its old key is shut out.",
				cmp.Or(plain(issued.Name), agent.Npub), issued.Npub)
			return form.printIssued(c.printer, issued, news)
		}),
	}
	form.add(cmd)
	return cmd
}

// printIssued is print for a key that the relay's computer has made.
func (f *credentialFlags) printIssued(p printer, issued api.AddedAgent, news string) error {
	if issued.Env[client.RespondToVar] == "owner-only" {
		news += "\nIt will respond to no person. " +
			"By default it responds to those who are owner or admin when it gets its key."
	}
	if issued.Local {
		news += "\nThe relay is not shared, so its address works only on this computer."
	}
	return f.print(p, issued, issued.Credentials, news)
}

func listAgents(c *call) error {
	const empty = `No agents. Make one with "skep agent add NAME".`
	return list(c, api.ListAgents, nil, empty, "NAME STATE OWNER KEY BUDGET", func(agent api.Agent) []string {
		state, owner := stateText(agent.State), cmp.Or(agent.Owner.Name, agent.Owner.Npub)
		if agent.Hosted {
			owner = "this computer"
		}
		return []string{nameOf(agent.Person), state, owner, agent.Npub, budgetText(agent.Budget)}
	})
}

func pauseAgents(c *call) error {
	var agents []api.Agent
	var in api.AgentKeys
	for _, nameOrKey := range c.args {
		agent, err := findAgent(c, nameOrKey)
		if err != nil {
			return err
		}
		agents, in.Keys = append(agents, agent), append(in.Keys, agent.Pubkey)
	}

	if _, err := send(c, api.PauseAgents, in); err != nil {
		return err
	}

	for _, agent := range agents {
		if err := c.say(agent.Person, "Paused %s.", cmp.Or(plain(agent.Name), agent.Npub)); err != nil {
			return err
		}
	}
	return nil
}

// changeAgent makes a call about the agent that the argument names.
func changeAgent[In, Out any](c *call, done string, e api.Endpoint[In, Out], input func(key string) In) error {
	agent, err := findAgent(c, c.args[0])
	if err != nil {
		return err
	}
	if _, err := send(c, e, input(agent.Pubkey)); err != nil {
		return err
	}
	return c.say(agent.Person, "%s %s.", done, cmp.Or(plain(agent.Name), agent.Npub))
}

// findAgent returns the one agent with a key or a name. Agents choose their own names, so
// what reads as a key is never taken for one.
func findAgent(c *call, nameOrKey string) (api.Agent, error) {
	agents, err := api.ListAgents.Call(c.ctx, c, nil)
	if err != nil {
		return api.Agent{}, err
	}
	key, _ := protocol.ParseKey(nameOrKey)
	name := strings.TrimPrefix(strings.TrimSpace(nameOrKey), "@")
	agents = slices.DeleteFunc(agents, func(agent api.Agent) bool {
		return agent.Pubkey != key && (key != "" || name == "" || !strings.EqualFold(agent.Name, name))
	})
	switch len(agents) {
	case 0:
		return api.Agent{}, errors.New(`no agent has that name or key; "skep agent list" shows them`)
	case 1:
		return agents[0], nil
	}
	return api.Agent{}, fmt.Errorf(`%d agents are named %q; give the key of one, from "skep agent list"`,
		len(agents), name)
}

func budgetAgentCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "budget AGENT MESSAGES",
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

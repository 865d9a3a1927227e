package cli

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/app/member/mcpserver"
)

func mcpCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve chat tools to an MCP client on stdio, as the key in BUZZ_PRIVATE_KEY",
		Args: exactly(0),
		Long: "Serve chat tools to an MCP client on stdio, as the key in BUZZ_PRIVATE_KEY.\n" +
			`The client starts it; "skep agent add NAME --mcp" prints the configuration.`,
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, _ []string) error {
			return mcpserver.Serve(cmd.Context(), c, &mcp.StdioTransport{})
		}),
	}
}

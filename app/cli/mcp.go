package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/app/member/mcpserver"
)

func mcpCommand(a *app) *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve chat tools to an MCP client on stdio, as the key in BUZZ_PRIVATE_KEY",
		Long: "Serve chat tools to an MCP client on stdio, as the key in BUZZ_PRIVATE_KEY.\n" +
			`The client starts it; "skep agent add NAME --mcp" prints the configuration.`,
		RunE: a.asMember(func(cmd *cobra.Command, c *client.Client, _ []string) error {
			var root *os.Root
			if folder != "" {
				path, err := filepath.Abs(folder)
				if err != nil {
					return err
				}

				if root, err = os.OpenRoot(path); err != nil {
					return fmt.Errorf("--folder: %w", err)
				}
				defer root.Close()
			}
			return mcpserver.Serve(cmd.Context(), c, root, &mcp.StdioTransport{})
		}),
	}
	cmd.Flags().StringVar(&folder, "folder", "", "let the tools share and save files in this `folder`, and in no other")
	return cmd
}

package cli

import (
	"cmp"
	"encoding/base64"
	"os"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func iconCommand(a *app) *cobra.Command {
	return group("icon", "Set the picture that clients show for a community",
		&cobra.Command{
			Use: "set FILE_OR_URL", Short: "Use a small image file, or an http(s) URL", Args: exactly(1),
			RunE: a.run(setIcon),
		},
		&cobra.Command{
			Use: "show", Short: "Print the icon's URL", Args: exactly(0),
			RunE: a.run(func(c *call) error {
				icon, err := api.GetIcon.Call(c.ctx, c, nil)
				if err != nil {
					return err
				}
				return c.say(icon, "%s", cmp.Or(plain(icon.Icon), "There is no icon."))
			}),
		},
		&cobra.Command{
			Use: "clear", Short: "Remove the icon", Args: exactly(0),
			RunE: a.run(func(c *call) error {
				if err := api.SetIcon.Do(c.ctx, c, api.Icon{}); err != nil {
					return err
				}
				return c.done("There is no icon now.")
			}),
		},
	)
}

func setIcon(c *call) error {
	icon := c.args[0]
	if !strings.Contains(icon, "://") && !strings.HasPrefix(icon, "data:") {
		image, err := os.ReadFile(icon)
		if err != nil {
			return err
		}
		icon = "data:" + mimetype.Detect(image).String() + ";base64," + base64.StdEncoding.EncodeToString(image)
	}
	if err := api.SetIcon.Do(c.ctx, c, api.Icon{Icon: icon}); err != nil {
		return err
	}
	return c.done("The icon is set.")
}

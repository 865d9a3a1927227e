package control

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// aim makes a fix's command act on the call's community, as its button does.
func (c *call) aim(fix *Fix) {
	if fix != nil && c.community.ID != community.First && strings.HasPrefix(fix.Command, "skep ") {
		fix.Command += " --community " + shellescape.Quote(c.address().Host)
	}
}

// settingFix gives a setting a value. It is nil if a flag or variable decides.
func settingFix[T config.Value](c *call, setting *config.Setting[T], value, label, confirm string) *Fix {
	if setting.PinnedBy(c.Config()) != "" {
		return nil
	}
	return &Fix{
		Label: label, Confirm: confirm, Command: "skep settings set " + setting.Name + " " + shellescape.Quote(value),
		Method: http.MethodPatch, Path: "/settings", Body: map[string]string{setting.Name: value},
	}
}

// switchFix is settingFix for a setting that is on or off.
func (c *call) switchFix(setting *config.Setting[bool], on bool, label, confirm string) *Fix {
	return settingFix(c, setting, strconv.FormatBool(on), label, confirm)
}

func (c *call) resumeAgentsFix() *Fix {
	return c.switchFix(config.AgentsPaused, false, "Resume agents", "Every agent that was not paused by itself will be able to write again.")
}

func resumeFix(key, confirm string) *Fix {
	return &Fix{
		Label: "Resume", Command: "skep resume " + protocol.Npub(key), Confirm: confirm,
		Method: http.MethodPut, Path: memberPath(key) + "/paused", Body: pausing{false},
	}
}

// rotateFix leads to a webhook's screen, since a new secret needs a place to be shown.
func rotateFix(id string) *Fix {
	return &Fix{Label: "Open the webhook", Command: "skep webhook rotate " + id, Screen: "webhooks/" + id}
}

func takeOverFix(w Workflow) *Fix {
	return &Fix{
		Label: "Take over", Command: "skep webhook take-over " + w.ID,
		Confirm: fmt.Sprintf("This computer will join #%s and run %q. Any secret stays the same: rotate it if the old owner has it.", w.ChannelName, w.Name),
		Method:  http.MethodPost, Path: workflowPath(w.ID) + "/take-over",
	}
}

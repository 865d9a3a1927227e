package doctor

import (
	"net/http"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

// body is the JSON of a fix's call.
type body map[string]any

// nameCommunity makes a fix's command act on the doctor's community, as its button does.
func (d *Doctor) nameCommunity(fix *Fix) {
	if fix != nil && d.community.ID != community.First && strings.HasPrefix(fix.Command, "skep ") {
		fix.Command += " --community " + shellescape.Quote(d.address().Host)
	}
}

// settingFix gives a setting a value. It is nil if a flag or variable decides.
func settingFix[T settings.Value](d *Doctor, setting *settings.Setting[T], value, label, confirm string) *Fix {
	if setting.PinnedBy(d.Config()) != "" {
		return nil
	}
	return &Fix{
		Label: label, Confirm: confirm,
		Command: "skep settings set " + setting.Name + " " + shellescape.Quote(value),
		Method:  http.MethodPatch, Path: "/settings", Body: body{setting.Name: value},
	}
}

// switchFix is settingFix for a setting that is on or off.
func (d *Doctor) switchFix(setting *settings.Setting[bool], on bool, label, confirm string) *Fix {
	return settingFix(d, setting, strconv.FormatBool(on), label, confirm)
}

func (d *Doctor) resumeAgentsFix() *Fix {
	return d.switchFix(settings.AgentsPaused, false, "Resume agents",
		"Every agent that was not paused by itself will be able to write again.")
}

func resumeFix(key, confirm string) *Fix {
	return &Fix{
		Label: "Resume", Command: "skep resume " + protocol.Npub(key), Confirm: confirm,
		Method: http.MethodPut, Path: "/members/" + key + "/paused", Body: body{"paused": false},
	}
}

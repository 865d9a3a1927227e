package doctor

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

// Severity says how much a finding matters.
type Severity string

// The severities, the worst first.
const (
	// Fault is something that does not work now. It makes "skep doctor" fail.
	Fault Severity = "fault"
	// Warning is a risk that the operator should decide on.
	Warning Severity = "warning"
	// Note is worth knowing, and stays off the Overview.
	Note Severity = "note"
	// Fine is the good answer to a question that "skep doctor" asks.
	Fine Severity = "ok"
)

var severities = []Severity{Fault, Warning, Note, Fine}

// Finding is one answer of a check.
type Finding struct {
	// Check names the check that found it.
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	// Text is a sentence or two that stand on their own.
	Text string `json:"text"`
	Fix  *Fix   `json:"fix"`
}

// Fix is the way out of a finding or a refusal: a button in the console and a
// command in a terminal. The button makes the call if there is one, and otherwise
// opens the screen or the link. With none of them there is only the command.
type Fix struct {
	// Label is the button's words, starting with a verb.
	Label string `json:"label"`
	// Command does the same in a terminal. No text of a stranger may be in it unquoted.
	Command string `json:"command"`
	// Confirm says what will follow. If it is set, the button asks first.
	Confirm string `json:"confirm"`

	// Method, Path (after its prefix) and Body are a call of the control API.
	Method string `json:"method"`
	Path   string `json:"path"`
	Body   any    `json:"body"`

	// Screen is a route of the console, such as "invites".
	Screen string `json:"screen"`
	// Link is another site's page, where the fix is made.
	Link string `json:"link"`
}

func found(severity Severity, format string, args ...any) Finding {
	return Finding{Severity: severity, Text: fmt.Sprintf(format, args...)}
}

// fine is the result of a check that found all well.
func fine(format string, args ...any) ([]Finding, error) {
	return []Finding{found(Fine, format, args...)}, nil
}

// with returns the finding with a fix, which may be nil.
func (f Finding) with(fix *Fix) Finding {
	f.Fix = fix
	return f
}

func worstFirst(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity))
	})
}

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

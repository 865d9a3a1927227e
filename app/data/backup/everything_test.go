package backup_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

const secondHost = "lab.example"

// everything is the rest of what a Skep stores, and how the Skep that stored it showed it.
type everything struct {
	// Answers holds the control API's answer to each path. Later versions may add to them.
	Answers map[string]any `json:"answers"`
	// Events are the ids of all that members signed and did not delete.
	Events []string `json:"events"`

	Secrets    map[string]string `json:"secrets"` // of keys, by what happened to them
	RejoinCode string            `json:"rejoin_code"`
	Reminder   string            `json:"reminder"`
	Workflow   string            `json:"workflow"`
	WaitingRun string            `json:"waiting_run"`
}

// operator calls the control API by path, as scripts do.
type operator struct {
	*testing.T
	skep *apptest.Skep
}

func (o operator) call(route string, in any) gjson.Result {
	o.Helper()
	method, path, _ := strings.Cut(route, " ")
	var out json.RawMessage
	require.NoError(o, o.skep.Do(o.Context(), method, path, in, &out), route)
	return gjson.ParseBytes(out)
}

// addEverything puts a row in every table that a team's week would.
func addEverything(t *testing.T, skep *apptest.Skep, m team) *everything {
	o, all := operator{t, skep}, &everything{Answers: map[string]any{}, Secrets: map[string]string{}}
	all.addPeople(o)
	all.addTalk(o, m)
	all.addWork(o, m)
	addSecondCommunity(o)

	for _, path := range []string{
		"/members", "/agents", "/allowlist", "/bans", "/timeouts", "/invites", "/channels", "/reports", "/feedback",
		"/files", "/workflows", "/communities", "/channels/" + m.Channel + "/members",
		"/policy?community=" + secondHost, "/policy/acceptances?community=" + secondHost,
	} {
		all.Answers[path] = o.call("GET "+path, nil).Value()
	}
	for line := range strings.Lines(exported(o)) {
		if author := gjson.Get(line, "pubkey").Str; author != m.RelayPubkey {
			all.Events = append(all.Events, gjson.Get(line, "id").Str)
		}
	}
	return all
}

func (all *everything) addPeople(o operator) {
	wire := o.skep.Wire()
	newMember := func(what string) string {
		key := wire.Member()
		all.Secrets[what] = key.Secret()
		wire.Connect(key).Publish(protocol.KindProfile, fmt.Sprintf(`{"name":%q}`, what))
		return key.Public()
	}

	o.call("POST /bans", F{"key": newMember("banned"), "reason": "spam"})
	o.call("POST /timeouts", F{"key": newMember("timed out"), "seconds": 7 * 86400})
	o.call("DELETE /members/"+newMember("removed"), nil)
	o.call("PUT /members/"+newMember("paused")+"/paused", F{"paused": true})
	o.call("PUT /members/"+newMember("read-only")+"/scopes", F{"scopes": L{"messages:read"}})
	o.call("PUT /members/"+newMember("admin")+"/role", F{"role": "admin"})
	o.call("POST /allowlist", F{"key": newMember("allowed")})
	o.call("POST /agents", F{"name": "scout"})
	_, all.RejoinCode, _ = strings.Cut(o.call("POST /members/"+newMember("lost")+"/rejoin", nil).Get("url").Str, "=")

	used := o.call("POST /invites", F{"label": "used", "max_uses": 2})
	require.Equal(o, http.StatusOK, wire.Claim(protocol.NewSigner(), used.Get("code").Str).Status)
	o.call("DELETE /invites/"+o.call("POST /invites", F{"label": "revoked"}).Get("id").Str, nil)
	o.call("POST /invites", F{"label": "agents", "agent": F{"channels": L{"general"}}})
}

func (all *everything) addTalk(o operator, m team) {
	wire := o.skep.Wire()
	member, admin := wire.Connect(m.member()), wire.Connect(all.key("admin"))
	here, them := "h|"+m.Channel, "p|"+admin.Key.Public()

	member.Publish(protocol.KindProfile, `{"name":"keeper","nip05":"keeper@localhost"}`)
	member.Publish(protocol.KindPutUser, "", here, them)
	member.Publish(protocol.KindEditChannel, "", here, "topic|hives")
	reply := admin.Publish(protocol.KindMessage, "réunion at nine", here, "e|"+m.Message+"||reply")
	admin.Publish(protocol.KindEdit, "réunion at ten", here, "e|"+reply.ID)
	admin.Publish(protocol.KindReaction, "🐝", "e|"+m.Message)
	member.Publish(protocol.KindDeletion, "", "e|"+member.Publish(protocol.KindMessage, "oops", here).ID)
	member.Publish(protocol.KindGiftWrap, "sealed", them)

	picture := mediatest.PNG(8, 8)
	link := wire.URL("/media/" + m.File + ".png")
	imeta := fmt.Sprintf("imeta|url %s|m image/png|x %s|size %d", link, m.File, len(picture))
	member.Publish(protocol.KindMessage, link, here, imeta)

	opened := member.Try(protocol.KindOpenDM, "", them)
	dm := gjson.Get(strings.TrimPrefix(opened.Text, "response:"), "channel_id").Str
	member.Publish(protocol.KindMessage, "between us", "h|"+dm)
	admin.Publish(protocol.KindHideDM, "", "h|"+dm)

	due := fmt.Sprint("not_before|", m.At+3600)
	all.Reminder = member.Publish(protocol.KindReminder, "feed the bees", "d|feeding", due).ID
	member.Publish(42000, "a fine relay")
	member.Publish(protocol.KindReport, "closed", them+"|spam")
	o.call("POST /reports/"+o.call("GET /reports", nil).Get("0.id").Str+"/resolution", F{"decision": "dismiss"})
	member.Publish(protocol.KindReport, "open", them, "e|"+reply.ID+"|other")
	admin.Publish(protocol.KindSetIcon, "", "icon|https://example.org/icon.png")
	o.call("PUT /channels/"+o.call("POST /channels", F{"name": "old"}).Get("id").Str+"/archived", F{"archived": true})
}

func (all *everything) addWork(o operator, m team) {
	wire := o.skep.Wire()
	member, here := wire.Connect(m.member()), "h|"+m.Channel

	member.Publish(30620, `
name: weekly
trigger: {on: schedule, cron: "0 0 9 1 1 *"}
steps: [{id: say, action: send_message, text: a new year}]`, "d|"+uuid.NewString(), here)

	all.Workflow = o.call("POST /workflows", F{"channel": m.Channel, "yaml": `
name: release
trigger: {on: webhook}
steps:
  - {id: ask, action: request_approval, from: any, message: "Ship?", timeout: 24h}
  - {id: say, action: send_message, text: shipped}`}).Get("id").Str
	member.Subscribe("asked", F{"kinds": L{46010}, "#h": L{m.Channel}, "limit": 0})
	o.call("POST /workflows/"+all.Workflow+"/test", nil)
	member.Take("EVENT", "asked")
	all.WaitingRun = o.call("GET /workflows/"+all.Workflow+"/runs", nil).Get("0.id").Str
}

func addSecondCommunity(o operator) {
	o.call("POST /communities", F{"host": secondHost, "name": "Lab"})
	version := o.call("PUT /policy?community="+secondHost, F{"terms_markdown": "Be kind."}).Get("version").Str
	code := o.call("POST /invites?community="+secondHost, nil).Get("code").Str

	lab := o.skep.Wire().At(secondHost)
	consent := F{"code": code, "policy_version": version}
	receipt := lab.Post(nil, "/api/invites/accept-policy", consent).Get("receipt").Str
	claim := lab.Post(protocol.NewSigner(), "/api/invites/claim", F{"code": code, "policy_receipt": receipt})
	require.Equal(o, http.StatusOK, claim.Status)
}

func (all *everything) key(what string) *protocol.Signer {
	return must(protocol.ParseSecret(all.Secrets[what]))
}

func exported(o operator) string {
	var lines bytes.Buffer
	require.NoError(o, o.skep.Export(o.Context(), api.WholeExport{}, &lines))
	return lines.String()
}

package doctor

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

func checkLoops(d *Doctor, tx store.Tx) (findings []Finding, _ error) {
	for _, loop := range d.AgentLoops.In(d.community.ID, d.Clock.Now()) {
		agents, err := d.stillWriting(tx, loop.Agents)
		if err != nil {
			return nil, err
		}
		if len(agents) < 2 {
			continue
		}

		finding, err := loopFinding(tx, loop, agents)
		if err != nil {
			return nil, err
		}
		findings = append(findings, finding)
	}

	if len(findings) == 0 {
		return fine("No agents are in a loop.")
	}
	return findings, nil
}

// stillWriting returns those of some keys that nothing stops from sending a message.
func (d *Doctor) stillWriting(tx store.Tx, keys []string) (people []profile.Person, _ error) {
	for _, key := range keys {
		state, err := d.Membership(tx.Members, d.Clock.Now()).State(key)
		if err != nil {
			return nil, err
		}
		if state != member.Active {
			continue
		}

		who, err := profile.PersonOf(tx.Events, key)
		if err != nil {
			return nil, err
		}
		people = append(people, who)
	}
	return people, nil
}

func loopFinding(tx store.Tx, loop monitor.AgentLoop, agents []profile.Person) (Finding, error) {
	ch, err := channel.Live(tx.Channels, loop.Channel)
	if err != nil {
		return Finding{}, err
	}

	where := "a direct conversation"
	if ch == nil {
		where = "a channel that is now deleted"
	} else if ch.Type != channel.DM {
		where = "#" + ch.Name
	}

	span := max(loop.Last.Sub(loop.First).Round(time.Second), time.Second)
	finding := found(Warning, "The agents %s keep answering each other in %s: %d messages in %v, the last at %s.",
		namesOf(agents), where, loop.Messages, span, loop.Last.Local().Format("15:04"))
	return finding.with(pauseLoopFix(agents)), nil
}

func namesOf(people []profile.Person) string {
	var names []string
	for _, who := range people {
		names = append(names, fmt.Sprintf("%.64q", cmp.Or(who.Name, who.Npub)))
	}
	return english.WordSeries(names, "and")
}

func pauseLoopFix(agents []profile.Person) *Fix {
	var keys, npubs []string
	for _, who := range agents {
		keys, npubs = append(keys, who.Pubkey), append(npubs, who.Npub)
	}

	return &Fix{
		Label: "Pause the loop", Command: "skep agent pause " + strings.Join(npubs, " "),
		Confirm: namesOf(agents) + " will be able to read, but not write, until resumed.",
		Method:  http.MethodPost, Path: "/agents/pause", Body: body{"keys": keys},
	}
}

// pauseLoop is the remedy for an agent that a loop drove over a limit.
func pauseLoop(r refused) (*Fix, error) {
	loop, looping := r.AgentLoops.Of(r.community.ID, r.Key, r.Clock.Now())
	if !looping {
		return cured, nil
	}

	agents, err := r.stillWriting(r.tx, loop.Agents)
	if len(agents) < 2 {
		return cured, err
	}
	return pauseLoopFix(agents), nil
}

func renewBudget(r refused) (*Fix, error) {
	s, err := r.tx.Members.Get(r.Subject)
	if !s.IsSpent() || !s.IsAgent() {
		return cured, err
	}

	return &Fix{
		Label:   "Renew the budget",
		Command: "skep agent budget " + protocol.Npub(s.Key) + " " + strconv.FormatInt(s.Budget, 10),
		Confirm: fmt.Sprintf("%s will be able to send %s more.",
			r.whose(s.Key), english.Plural(int(s.Budget), "message", "")),
		Method: http.MethodPut, Path: "/agents/" + s.Key + "/budget", Body: body{"messages": s.Budget},
	}, err
}

//go:build desktop

package desktop

import (
	"context"
	"fmt"
	"net/url"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/relay/base/community"
)

// describeState is the tray's first line.
func describeState(status api.Status) string {
	switch {
	case status.State == api.Starting:
		return "Starting"
	case status.State != api.Running:
		return "Not running"
	case !status.SetupDone:
		return "Waiting to be set up"
	}
	access, reach := "Private", "shared"
	if status.Open {
		access = "Open to everyone"
	}
	if isLocal(status.HTTPURL) && !status.Shared {
		reach = "only on this computer"
	}
	return fmt.Sprintf("%s, %s, %d connected", access, reach, status.Connections)
}

// describeLink says whom a one-use invite's link is good for.
func describeLink(link string) string {
	if isLocal(link) {
		return "It works only on this computer. To invite someone on another, open Skep and share it first."
	}
	return "The link lets one person in."
}

func isLocal(link string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return false
	}

	return community.Address{Host: u.Host}.IsLoopback()
}

// arrivals notices who joins by an invite. Those whom an operator adds are no news.
type arrivals struct {
	client *client.Client
	known  map[string]bool // the roster as last read; nil before that
}

// news tells of those who joined since the last call, or returns "".
func (a *arrivals) news(ctx context.Context, status api.Status) string {
	if status.State != api.Running || status.Members == len(a.known) {
		return ""
	}
	members, err := api.ListMembers.Call(ctx, a.client, nil)
	if err != nil {
		return ""
	}
	joined, before := 0, a.known
	a.known = make(map[string]bool, len(members))
	for _, m := range members {
		a.known[m.Pubkey] = true
		if before != nil && !before[m.Pubkey] && m.AddedBy == "invite" {
			joined++
		}
	}
	switch joined {
	case 0:
		return ""
	case 1:
		return "A newcomer used an invite. You will find them under People."
	}
	return fmt.Sprintf("%d newcomers used an invite. You will find them under People.", joined)
}

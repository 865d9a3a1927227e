package main

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/invite"
)

// screens are the console's screens that depend on a team's size, with what each reads as it opens.
var screens = []struct {
	name  string
	reads []string
}{
	{"Overview", []string{"/status", "/attention", "/activity", "/hosts", "/reports?status=open"}},
	{"Members", []string{"/members/page"}},
	{"Members, a search", []string{"/members/page?search=member+99"}},
	{"Agents", []string{"/agents"}},
	{"Allowlist", []string{"/allowlist"}},
	{"Bans", []string{"/bans", "/timeouts"}},
	{"Invites", []string{"/invites/page", "/join-requests"}},
	{"Invites, a search", []string{"/invites/page?search=member+99"}},
	{"Channels", []string{"/channels", "/retention"}},
	{"A channel's members", []string{"/channels/{channel}/members"}},
	{"A dialog that picks a member", []string{"/members"}},
	{"Audit log", []string{"/audit?limit=100"}},
}

// openScreens makes invites, and measures how long each screen then waits for the relay.
func (c *crowd) openScreens(invites int) error {
	operator, err := c.operator()
	if err != nil {
		return err
	}

	var mints errgroup.Group
	mints.SetLimit(16)
	for range invites {
		mints.Go(func() error {
			return api.CreateInvite.Do(c.ctx, operator, api.NewInvite{Terms: invite.Terms{MaxUses: new(1)}})
		})
	}
	if err := mints.Wait(); err != nil {
		return err
	}

	for _, screen := range screens {
		open := work{c.relay, func(int) error { return c.readAll(operator, screen.reads) }}
		if err := latency("Console: "+screen.name, 9, open); err != nil {
			return err
		}
	}
	return nil
}

func (c *crowd) readAll(operator api.Client, paths []string) error {
	for _, path := range paths {
		path = strings.ReplaceAll(path, "{channel}", c.topics[0])
		request, err := http.NewRequestWithContext(c.ctx, http.MethodGet, "http://skep"+api.Prefix+path, nil)
		if err != nil {
			return err
		}

		reply, err := operator.Send(request)
		if err != nil {
			return err
		}

		_, err = io.Copy(io.Discard, reply)
		if err := errors.Join(err, reply.Close()); err != nil {
			return err
		}
	}
	return nil
}

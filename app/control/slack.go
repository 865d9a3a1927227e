package control

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

var slackRoutes = []Route{
	always(api.ImportSlack, request.importSlack),
	reads(api.ListImportedPeople, listImportedPeople),
	writes(api.CreateImportLinks, createImportLinks),
}

func (r request) importSlack(in api.SlackExport) (slack.Report, error) {
	chosen, err := withRelay(r, func(c *call, _ *daemon.Instance) (*community.Community, error) {
		return c.community, nil
	})
	if err != nil {
		return slack.Report{}, err
	}

	export := daemon.SlackExport{Reader: in.File, Size: in.Size, Community: chosen, Preview: in.Preview}
	return r.daemon.ImportSlack(r.ctx, export)
}

func listImportedPeople(c *call, tx store.Tx, _ api.None) ([]api.ImportedPerson, error) {
	accounts, err := tx.Imports.Accounts()
	if err != nil {
		return nil, err
	}
	links, err := invite.OpenHistories(tx.Invites, c.now)
	if err != nil {
		return nil, err
	}

	people := []api.ImportedPerson{}
	for _, account := range accounts {
		erased, err := tx.Erasures.Get(account.Key)
		if err != nil {
			return nil, err
		}
		if erased != nil {
			continue
		}

		p, err := importedPerson(tx, account)
		if err != nil {
			return nil, err
		}

		p.LinkExpiresAt = links[account.Key].ExpiresAt
		if p.Role != member.None || p.ClaimedBy != nil {
			people = append(people, p)
		}
	}

	slices.SortFunc(people, func(a, b api.ImportedPerson) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.SlackID, b.SlackID))
	})
	return people, nil
}

func importedPerson(tx store.Tx, account imported.Account) (p api.ImportedPerson, err error) {
	p.SlackID, p.Role = account.Origin, account.Role
	if p.Person, err = person(tx, account.Key); err != nil {
		return p, err
	}

	latest, err := member.Latest(tx.Members, account.Key)
	if err != nil {
		return p, err
	}
	if latest.Key == account.Key {
		return p, nil
	}

	successor, err := person(tx, latest.Key)
	p.ClaimedBy = &successor
	return p, err
}

func createImportLinks(c *call, tx *ingest.Tx, in api.NewImportLinks) ([]api.ImportLink, error) {
	people, err := listImportedPeople(c, tx.Tx, nil)
	if err != nil {
		return nil, err
	}

	if in.Person != "" {
		in.Renew = true
		if people, err = pickImportedPerson(people, in.Person); err != nil {
			return nil, err
		}
	}

	earlier, err := invite.OpenHistories(tx.Invites, c.now)
	if err != nil {
		return nil, err
	}

	links := []api.ImportLink{}
	for _, p := range people {
		claimable, err := tx.ImportRules().Claimable(p.Pubkey)
		if err != nil {
			return nil, err
		}
		if !claimable || p.LinkExpiresAt != 0 && !in.Renew {
			continue
		}

		link, err := createImportLink(c, tx, p, earlier[p.Pubkey].ID)
		if err != nil {
			return nil, err
		}
		links = append(links, link)
	}
	return links, nil
}

// createImportLink revokes the invite that it replaces, unless that id is "".
func createImportLink(c *call, tx *ingest.Tx, p api.ImportedPerson, replaces string) (api.ImportLink, error) {
	if replaces != "" {
		if _, err := tx.InviteRules().Revoke(replaces); err != nil {
			return api.ImportLink{}, err
		}
	}

	// The label outlasts an erasure in the audit log, so it has no name.
	minted, err := tx.InviteRules().Mint(invite.Terms{
		Label: "Slack account " + p.SlackID, History: p.Pubkey, Guest: p.Role == member.Guest,
		TTLSeconds: new(int64(invite.MaxTTL.Seconds())), MaxUses: new(1),
	}, c.address().HTTP())

	p.LinkExpiresAt = minted.ExpiresAt
	return api.ImportLink{ImportedPerson: p, URL: minted.URL}, err
}

// pickImportedPerson narrows a list to the one who is meant.
func pickImportedPerson(people []api.ImportedPerson, meant string) ([]api.ImportedPerson, error) {
	key, _ := protocol.ParseKey(meant) // It may be a name.
	name := strings.TrimPrefix(strings.TrimSpace(meant), "@")
	people = slices.DeleteFunc(people, func(p api.ImportedPerson) bool {
		return p.Pubkey != key && !strings.EqualFold(p.Name, name) && !strings.EqualFold(p.SlackID, name)
	})

	switch {
	case len(people) == 0:
		return nil, refuse(http.StatusNotFound,
			`nobody from Slack has that name or id; "skep import people" lists them`)
	case len(people) > 1:
		return nil, refuse(http.StatusConflict, "%d people from Slack are named %q: give an id, such as %s",
			len(people), name, people[0].SlackID)
	case people[0].ClaimedBy != nil:
		return nil, refuse(http.StatusConflict,
			"%s has claimed their history; if that key is lost, make a rejoin link", people[0].Name)
	}
	return people, nil
}

package slack

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// ImportedPerson is someone from Slack, under the key that signs their history.
type ImportedPerson struct {
	profile.Person
	SlackID string `json:"slack_id"`
	// Role is what their link admits them as.
	Role member.Role `json:"role"`
	// ClaimedBy is the key that has their history now, or null.
	ClaimedBy *profile.Person `json:"claimed_by"`
	// LinkExpiresAt is 0 unless they have a link that works.
	LinkExpiresAt int64 `json:"link_expires_at"`
}

// NewImportLinks asks for links. The zero value asks for those who wait and have no link that works.
type NewImportLinks struct {
	// Person is the name, Slack id or key of one person, whose earlier link stops working.
	Person string `json:"person"`
	// Renew also replaces the links that still work.
	Renew bool `json:"renew"`
}

// ImportLink is a new link, and the only place where it ever appears.
type ImportLink struct {
	ImportedPerson
	URL string `json:"url"`
}

// People lists by name those who can claim their history, or have.
func People(tx store.Tx, now time.Time) ([]ImportedPerson, error) {
	accounts, err := tx.Imports.Accounts()
	if err != nil {
		return nil, err
	}
	links, err := invite.OpenHistories(tx.Invites, now)
	if err != nil {
		return nil, err
	}

	people := []ImportedPerson{}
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

	slices.SortFunc(people, func(a, b ImportedPerson) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.SlackID, b.SlackID))
	})
	return people, nil
}

func importedPerson(tx store.Tx, account imported.Account) (p ImportedPerson, err error) {
	p.SlackID, p.Role = account.Origin, account.Role
	if p.Person, err = profile.PersonOf(tx.Events, account.Key); err != nil {
		return p, err
	}

	latest, err := member.Latest(tx.Members, account.Key)
	if err != nil {
		return p, err
	}
	if latest.Key == account.Key {
		return p, nil
	}

	successor, err := profile.PersonOf(tx.Events, latest.Key)
	p.ClaimedBy = &successor
	return p, err
}

// CreateLinks makes invites that come with a person's history, and lead to an address.
func CreateLinks(tx *ingest.Tx, in NewImportLinks, address string) ([]ImportLink, error) {
	people, err := People(tx.Tx, tx.Now)
	if err != nil {
		return nil, err
	}

	if in.Person != "" {
		in.Renew = true
		if people, err = pickPerson(people, in.Person); err != nil {
			return nil, err
		}
	}

	earlier, err := invite.OpenHistories(tx.Invites, tx.Now)
	if err != nil {
		return nil, err
	}

	links := []ImportLink{}
	for _, p := range people {
		claimable, err := tx.ImportRules().Claimable(p.Pubkey)
		if err != nil {
			return nil, err
		}
		if !claimable || p.LinkExpiresAt != 0 && !in.Renew {
			continue
		}

		link, err := createLink(tx, p, address, earlier[p.Pubkey].ID)
		if err != nil {
			return nil, err
		}
		links = append(links, link)
	}
	return links, nil
}

// createLink revokes the invite that it replaces, unless that id is "".
func createLink(tx *ingest.Tx, p ImportedPerson, address, replaces string) (ImportLink, error) {
	if replaces != "" {
		if _, err := tx.InviteRules().Revoke(replaces); err != nil {
			return ImportLink{}, err
		}
	}

	// The label outlasts an erasure in the audit log, so it has no name.
	minted, err := tx.InviteRules().Mint(invite.Terms{
		Label: "Slack account " + p.SlackID, History: p.Pubkey, Guest: p.Role == member.Guest,
		TTLSeconds: new(int64(invite.MaxTTL.Seconds())), MaxUses: new(1),
	}, address)

	p.LinkExpiresAt = minted.ExpiresAt
	return ImportLink{ImportedPerson: p, URL: minted.URL}, err
}

// pickPerson narrows a list to the one who is meant.
func pickPerson(people []ImportedPerson, meant string) ([]ImportedPerson, error) {
	key, _ := protocol.ParseKey(meant) // It may be a name.
	name := strings.TrimPrefix(strings.TrimSpace(meant), "@")
	people = slices.DeleteFunc(people, func(p ImportedPerson) bool {
		return p.Pubkey != key && !strings.EqualFold(p.Name, name) && !strings.EqualFold(p.SlackID, name)
	})

	switch {
	case len(people) == 0:
		return nil, protocol.Refuse(http.StatusNotFound,
			`nobody from Slack has that name or id; "skep import people" lists them`)
	case len(people) > 1:
		return nil, protocol.Refuse(http.StatusConflict, "%d people from Slack are named %q: give an id, such as %s",
			len(people), name, people[0].SlackID)
	case people[0].ClaimedBy != nil:
		return nil, protocol.Refuse(http.StatusConflict,
			"%s has claimed their history; if that key is lost, make a rejoin link", people[0].Name)
	}
	return people, nil
}

package control

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

var memberRoutes = []route{
	{"GET /members", listMembers},
	{"POST /members", withBody(addMember)},
	{"PUT /members/{key}/role", withKey(setRole)},
}

// Member is a key on the roster.
type Member struct {
	Person
	Role string `json:"role"`
	// AddedBy is a key, or "invite".
	AddedBy   string `json:"added_by"`
	CreatedAt int64  `json:"created_at"`
	// Host marks this computer's own key.
	Host   bool `json:"host"`
	Paused bool `json:"paused"`
	// Scopes is nil unless the key has been narrowed.
	Scopes []string `json:"scopes"`
}

// NewMember is a key to admit. The role is member if it is empty.
type NewMember struct {
	Key  string `json:"key"`
	Role string `json:"role"`
}

type roleChange struct {
	Role string `json:"role"`
}

func memberPath(key string) string { return "/members/" + url.PathEscape(key) }

func (c *call) member(tx store.Tx, s member.Standing) (Member, error) {
	p, err := person(tx, s.Key)
	return Member{
		Person: p, Role: string(s.Role), AddedBy: s.AddedBy, CreatedAt: s.JoinedAt,
		Host: s.Key == c.HostKey.Public(), Paused: s.Paused, Scopes: scopeNames(s.Scopes),
	}, err
}

// Members lists the roster, oldest first.
func (c *Client) Members(ctx context.Context) ([]Member, error) {
	return request[[]Member](ctx, c, http.MethodGet, "/members", nil)
}

func listMembers(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		roster, err := tx.Members.Roster()
		if err != nil {
			return nil, err
		}
		return collect(roster, func(s member.Standing) (Member, error) { return c.member(tx, s) })
	})
}

// AddMember admits a key that is not a member yet.
func (c *Client) AddMember(ctx context.Context, in NewMember) (Member, error) {
	return request[Member](ctx, c, http.MethodPost, "/members", in)
}

func addMember(c *call, in NewMember) (any, error) {
	key, err := protocol.ParseKey(in.Key)
	if err != nil {
		return nil, invalid(err)
	}
	return c.giveRole(key, cmp.Or(in.Role, string(member.Member)), true)
}

// SetRole changes a member's role. A new owner makes the last one an admin.
func (c *Client) SetRole(ctx context.Context, key, role string) (Member, error) {
	return request[Member](ctx, c, http.MethodPut, memberPath(key)+"/role", roleChange{role})
}

func setRole(c *call, key string) (any, error) {
	in, err := decode[roleChange](c.r)
	if err != nil {
		return nil, err
	}
	return c.giveRole(key, in.Role, false)
}

// giveRole gives a role to a key that is a member or, if it is a newcomer, is not.
func (c *call) giveRole(key, name string, newcomer bool) (any, error) {
	role := member.Role(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains([]member.Role{member.Owner, member.Admin, member.Member}, role) {
		return nil, refuse(http.StatusBadRequest, "a role is owner, admin or member, not %q", name)
	}
	return c.write(func(tx *ingest.Tx) (any, error) {
		s, err := tx.Members.Get(key)
		switch {
		case err != nil:
		case newcomer && s.Role != member.None:
			err = refuse(http.StatusConflict, "%s is already a member, with the role %s", protocol.Npub(key), s.Role)
		case !newcomer && s.Role == member.None:
			err = refuse(http.StatusNotFound, "%s is not a member", protocol.Npub(key))
		case role == member.Owner:
			err = c.setOwner(tx, key)
		case newcomer:
			_, err = tx.Roster().Add(key, role)
		default:
			err = tx.Roster().SetRole(key, role)
		}
		if err == nil {
			s, err = tx.Members.Get(key)
		}
		if err != nil {
			return nil, err
		}
		return c.member(tx.Tx, s)
	})
}

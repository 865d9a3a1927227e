package control

import (
	"context"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/doorlog"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

var doorRoutes = []route{
	{"GET /door", listRefusals},
	{"DELETE /door", clearRefusals},
}

// Refusals is the part of the door log that has one cause.
type Refusals struct {
	Cause protocol.Cause `json:"cause"`
	Title string         `json:"title"`
	// Advice is what to do about this cause, for when no button does it.
	Advice  string    `json:"advice"`
	Entries []Refusal `json:"entries"`
}

// Refusal is a run of like refusals. Anyone can cause one, and so choose its Origin,
// its key, and parts of its Detail and its Fix.
type Refusal struct {
	// Who is null unless a signature proved a key.
	Who     *Person `json:"who"`
	Address string  `json:"address"`
	Origin  string  `json:"origin"`
	Detail  string  `json:"detail"`
	Count   int     `json:"count"`
	FirstAt int64   `json:"first_at"`
	LastAt  int64   `json:"last_at"`
	// Cured means that what stood in its way is gone. There is then no Fix.
	Cured bool `json:"cured"`
	Fix   *Fix `json:"fix"`
}

// DoorLog returns who was turned away since the relay opened, by cause, the latest first.
func (c *Client) DoorLog(ctx context.Context) ([]Refusals, error) {
	return request[[]Refusals](ctx, c, http.MethodGet, "/door", nil)
}

// doorEntries returns the community's entries, and those that named no community.
func (c *call) doorEntries() []doorlog.Entry {
	return slices.DeleteFunc(c.DoorLog.Entries(), func(e doorlog.Entry) bool { return e.Community != 0 && e.Community != c.community.ID })
}

func listRefusals(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		groups := []Refusals{}
		for _, entry := range c.doorEntries() {
			about := causes[entry.Cause]
			refusal, err := c.describeRefusal(tx, entry, about.remedy)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(groups, func(g Refusals) bool { return g.Cause == entry.Cause })
			if i < 0 {
				i, groups = len(groups), append(groups, Refusals{Cause: entry.Cause, Title: about.title, Advice: about.advice})
			}
			groups[i].Entries = append(groups[i].Entries, refusal)
		}
		return groups, nil
	})
}

func (c *call) describeRefusal(tx store.Tx, e doorlog.Entry, remedy remedy) (out Refusal, err error) {
	out = Refusal{Address: e.Address, Origin: e.Origin, Detail: e.Detail, Count: e.Count, FirstAt: e.First.Unix(), LastAt: e.Last.Unix()}
	if e.Key != "" {
		who, err := person(tx, e.Key)
		if err != nil {
			return out, err
		}
		out.Who = &who
	}
	if remedy != nil {
		out.Fix, err = remedy(knock{c, tx, e.Knock})
	}
	if out.Cured = out.Fix == cured; out.Cured {
		out.Fix = nil
	}
	c.aim(out.Fix)
	return out, err
}

// ClearDoorLog forgets what DoorLog returns.
func (c *Client) ClearDoorLog(ctx context.Context) error {
	return c.Do(ctx, http.MethodDelete, "/door", nil, nil)
}

func clearRefusals(c *call) (any, error) {
	for _, entry := range c.doorEntries() {
		c.DoorLog.Forget(entry.Knock)
	}
	return nil, nil
}

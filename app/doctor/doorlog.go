package doctor

import (
	"slices"

	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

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
	Who     *profile.Person `json:"who"`
	Address string          `json:"address"`
	Origin  string          `json:"origin"`
	Detail  string          `json:"detail"`
	Count   int             `json:"count"`
	FirstAt int64           `json:"first_at"`
	LastAt  int64           `json:"last_at"`
	// Now is why its key would still be refused, if that is for another cause.
	Now string `json:"now"`
	// Cured means that what stood in its way is gone. There is then no Fix.
	Cured bool `json:"cured"`
	Fix   *Fix `json:"fix"`
}

// doorEntries returns the community's entries, and those that named no community.
func (d *Doctor) doorEntries() []monitor.DoorEntry {
	return slices.DeleteFunc(d.DoorLog.Entries(), func(e monitor.DoorEntry) bool {
		return e.Community != 0 && e.Community != d.community.ID
	})
}

// Refusals returns who was turned away since the relay opened, by cause, the latest first.
func (d *Doctor) Refusals() ([]Refusals, error) {
	return store.Get(d.ctx, d.DB, d.community.ID, func(tx store.Tx) ([]Refusals, error) {
		groups := []Refusals{}
		for _, entry := range d.doorEntries() {
			about := causes[entry.Cause]
			refusal, err := d.describeRefusal(tx, entry, about.remedy)
			if err != nil {
				return nil, err
			}

			i := slices.IndexFunc(groups, func(g Refusals) bool { return g.Cause == entry.Cause })
			if i < 0 {
				i = len(groups)
				groups = append(groups, Refusals{Cause: entry.Cause, Title: about.title, Advice: about.advice})
			}
			groups[i].Entries = append(groups[i].Entries, refusal)
		}
		return groups, nil
	})
}

func (d *Doctor) describeRefusal(tx store.Tx, e monitor.DoorEntry, remedy remedy) (out Refusal, err error) {
	out = Refusal{
		Address: e.Address, Origin: e.Origin, Detail: e.Detail,
		Count: e.Count, FirstAt: e.First.Unix(), LastAt: e.Last.Unix(),
	}
	if e.Key != "" {
		who, err := profile.PersonOf(tx.Events, e.Key)
		if err != nil {
			return out, err
		}
		out.Who = &who
	}

	if remedy == nil {
		return out, nil
	}

	r := refused{d, tx, e.Attempt}
	if out.Fix, err = remedy(r); err != nil {
		return out, err
	}
	if out.Fix == cured {
		out.Cured, out.Fix = true, nil
		return out, nil
	}

	d.nameCommunity(out.Fix)
	out.Now, err = r.newObstacle(e.Detail)
	return out, err
}

// ClearRefusals forgets what Refusals returns.
func (d *Doctor) ClearRefusals() {
	for _, entry := range d.doorEntries() {
		d.DoorLog.Forget(entry.Attempt)
	}
}

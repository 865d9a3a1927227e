package ingest

import (
	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
)

// Tx is one write in progress: who is acting, and their community's stores. It is
// valid only inside the function that it is given to.
type Tx struct {
	*act.Act
	store.Tx

	pipeline  *Pipeline
	batch     store.Batch
	sender    member.Pass           // the actor's, if it sent an event
	counts    bool                  // that event was stored in a channel
	said      bool                  // that event was a message
	directory []community.Community // read at the end, if the write changed it
}

func (p *Pipeline) begin(batch store.Batch, id community.ID, actor string) *Tx {
	return &Tx{pipeline: p, batch: batch, Tx: batch.In(id), Act: &act.Act{
		Community: p.env.Directory.Get(id),
		Settings:  p.env.Settings.Load(),
		RelayKey:  p.env.RelayKey.Public(),
		HostKey:   p.env.HostKey.Public(),
		Now:       p.env.Clock.Now(),
		Actor:     actor,
		Effects:   act.Effects{Change: act.Change{Community: id}},
	}}
}

// EditCommunity changes the community's name, icon or hosts.
func (tx *Tx) EditCommunity(change func(*community.Community) error) error {
	tx.Change.Directory = true
	return community.Update(tx.Communities, func(c *community.Community) error {
		if err := change(c); err != nil {
			return err
		}

		fields := audit.Fields{Name: c.Name, To: c.Preferred}
		for _, address := range c.Hosts {
			fields.Addresses = append(fields.Addresses, address.HTTP())
		}

		tx.Audit("community_changed", c.UUID, fields)
		return nil
	})
}

// applyEffects applies the effects that the write's rules recorded.
func (tx *Tx) applyEffects() (err error) {
	steps := []func() error{
		tx.answerDepartures, tx.followErasures, tx.releaseFiles, tx.signDrafts, tx.tellGuests,
		tx.announceCommunity, tx.writeAudits, tx.markOutdated, tx.noteManaged,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}

	if tx.Change.Directory {
		tx.directory, err = tx.Communities.All()
	}
	return err
}

func (tx *Tx) writeAudits() error {
	for _, entry := range tx.Audits {
		if err := audit.Record(tx.AuditLog, tx.Community.UUID, entry); err != nil {
			return err
		}
	}
	return nil
}

package ingest

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

// Access is who may enter a community and use what is in it, at one moment. It is what
// outlasts going back to a snapshot or a backup, and is stored as JSON.
type Access struct {
	// Last is the newest change in the audit log, which dates the rest.
	Last audit.Entry

	GivenID      string
	Hosts        []community.Address
	Policy       invite.Policy
	Standings    map[string]member.Standing
	Invites      map[string]invite.Spent
	Channels     map[string]channel.Permissions
	Workflows    map[string]workflow.Control
	Repositories map[string]string
	Erasures     erasure.Set
	// Imported has the keys that stand in for imported accounts.
	Imported map[string]bool `json:",omitempty"`
	// Profiles are those of the agents that got a new key. Nobody would publish them again.
	Profiles []*protocol.Event `json:",omitempty"`
}

// ReadAccess returns the access to each community, by its UUID.
func ReadAccess(ctx context.Context, db store.DB) (map[string]Access, error) {
	all, err := store.Communities(ctx, db)
	if err != nil {
		return nil, err
	}

	byUUID := map[string]Access{}
	for _, c := range all {
		a := Access{GivenID: c.GivenID, Hosts: c.Hosts, Standings: map[string]member.Standing{}}
		if err := db.Read(ctx, c.ID, a.read); err != nil {
			return nil, err
		}
		byUUID[c.UUID] = a
	}

	return byUUID, nil
}

func (a *Access) read(tx store.Tx) error {
	standings, err := tx.Members.All()
	if err != nil {
		return err
	}

	for _, s := range standings {
		a.Standings[s.Key] = s
	}

	if a.Imported, err = importedKeys(tx); err != nil {
		return err
	}

	if a.Erasures, err = erasure.BySubject(tx.Erasures); err != nil {
		return err
	}

	if a.Profiles, err = rekeyedProfiles(tx, a.Standings, a.Erasures); err != nil {
		return err
	}

	latest, err := audit.Before(tx.AuditLog, 0, enoughEntries)
	if err != nil {
		return err
	}

	latest = changes(latest)
	if len(latest) > 0 {
		a.Last = latest[0]
	}

	if a.Policy, err = tx.Invites.Policy(); err != nil {
		return err
	}

	if a.Invites, err = invite.Spending(tx.Invites); err != nil {
		return err
	}

	if a.Channels, err = channel.AllPermissions(tx.Channels); err != nil {
		return err
	}

	if a.Workflows, err = workflow.Controls(tx.Workflows); err != nil {
		return err
	}

	a.Repositories, err = git.Announcements(tx.Repositories, tx.Events)
	return err
}

// Or fills in what a does not know from the access before an earlier restore, which may
// have undone keys, invites and channels that the next one brings back.
func (a Access) Or(earlier Access) Access {
	a.Standings = over(a.Standings, earlier.Standings)
	a.Invites = over(a.Invites, earlier.Invites)
	a.Channels = over(a.Channels, earlier.Channels)
	a.Repositories = over(a.Repositories, earlier.Repositories)
	a.Erasures = over(a.Erasures, earlier.Erasures)
	a.Imported = over(a.Imported, earlier.Imported)
	return a
}

func over[V any](top, bottom map[string]V) map[string]V {
	both := map[string]V{}
	maps.Copy(both, bottom)
	maps.Copy(both, top)
	return both
}

// KeepClosed takes away again, in a community that has gone back in time, all access that was
// taken away later. It can be repeated after a crash.
func (p *Pipeline) KeepClosed(ctx context.Context, id community.ID, later Access) error {
	forward, err := store.Get(ctx, p.env.DB, id, later.precedes)
	if err != nil {
		return err
	}
	if forward {
		return p.NoteRestore(ctx, id)
	}

	later, err = store.Get(ctx, p.env.DB, id, later.withoutUndoneClaims)
	if err != nil {
		return err
	}

	// Each is a write of its own, as features answer for a key that has gone when a write ends.
	for _, step := range []func(*Tx) error{
		later.noteGoingBack,
		func(tx *Tx) error { return tx.Roster().KeepSuccessions(later.Standings) },
		later.keepProfiles,
		func(tx *Tx) error { return tx.Roster().KeepClosed(later.Standings) },
		func(tx *Tx) error { return tx.ChannelRules().KeepClosed(later.Channels) },
		func(tx *Tx) error { return tx.InviteRules().KeepClosed(later.Invites, later.Policy) },
		func(tx *Tx) error { return tx.Tickets.Prune(math.MaxInt64) },
		func(tx *Tx) error { return tx.WorkflowRules().KeepClosed(later.Workflows) },
		func(tx *Tx) error { return tx.GitRules().KeepClosed(later.Repositories) },
		func(tx *Tx) error { return tx.ErasureRules().KeepClosed(later.Erasures) },
		later.keepNames,
	} {
		if err := p.Operate(ctx, id, step); err != nil {
			return err
		}
	}

	return nil
}

// The audit log's actions for a restore that undid later changes, and for any other.
const (
	wentBack = "went_back"
	restored = "restored"
)

// NoteRestore records a restore that undid nothing, as one into an empty folder.
func (p *Pipeline) NoteRestore(ctx context.Context, id community.ID) error {
	return p.Operate(ctx, id, func(tx *Tx) error {
		tx.Audit(restored, tx.Community.UUID, audit.Fields{})
		return nil
	})
}

// changes leaves out the entries of NoteRestore: two copies that differ only by those have not parted.
func changes(entries []audit.Entry) []audit.Entry {
	return slices.DeleteFunc(entries, func(e audit.Entry) bool { return e.Action == restored })
}

// enoughEntries are read to find a change among the entries of restores.
const enoughEntries = 100

func (a Access) noteGoingBack(tx *Tx) error {
	tx.Audit(wentBack, tx.Community.UUID, audit.Fields{Count: a.Last.Seq, Related: a.Last.Hash})
	return nil
}

// precedes reports whether a community has gone on from where it stood at a, as it has
// when a newer backup is restored over an older one.
func (a Access) precedes(tx store.Tx) (bool, error) {
	entries, err := tx.AuditLog.After(a.Last.Seq-1, enoughEntries)
	entries = changes(entries)
	return len(entries) >= 2 && entries[0].Hash == a.Last.Hash && entries[1].Action != wentBack, err
}

// keepNames gives the community the id and the addresses that it had later, but for an
// address that was another community's.
func (a Access) keepNames(tx *Tx) error {
	all, err := tx.Communities.All()
	if err != nil {
		return err
	}

	hosts := slices.Clone(a.Hosts)
	for _, other := range all {
		if other.ID != tx.Community.ID {
			hosts = slices.DeleteFunc(hosts, func(h community.Address) bool { return other.HasHost(h.Host) })
		}
	}

	present, err := tx.Communities.Get()
	if err != nil {
		return err
	}
	if len(hosts) == 0 && present.ID != community.First { // which cannot be without one
		hosts = present.Hosts
	}
	if a.GivenID == present.GivenID && slices.Equal(hosts, present.Hosts) {
		return nil
	}

	return tx.EditCommunity(func(c *community.Community) error {
		c.GivenID, c.Hosts = a.GivenID, hosts
		return nil
	})
}

// noteAccess signals AccessChanged if a committed write may have changed an Access.
func (p *Pipeline) noteAccess(tx *Tx) {
	announced := tx.Event != nil && tx.Event.Kind == protocol.KindRepository
	if len(tx.Audits)+len(tx.Change.Keys)+len(tx.Change.Channels) == 0 && !announced {
		return
	}

	select {
	case p.AccessChanged <- struct{}{}:
	default:
	}
}

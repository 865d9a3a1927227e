package control

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
)

// This file says what an erasure will take. The change is rehearsed for its refusals, and the
// counting is left to a read, which keeps no write waiting.

func foreseeErasure(c *call, pipeline *ingest.Pipeline, in api.ByKey) ([]string, error) {
	var keys []string
	change := func(tx *ingest.Tx) (err error) {
		keys, err = erasePerson(tx, in.Key)
		return err
	}
	if err := pipeline.Rehearse(c.ctx, c.community.ID, change, inspectNothing); err != nil {
		return nil, err
	}

	return read(c, func(tx store.Tx) ([]string, error) {
		said, err := describeHeld(tx, keys)
		if err != nil {
			return nil, err
		}

		dependents, err := describeLeft(tx, keys)
		return append(said, dependents...), err
	})
}

// withKey names a person beyond doubt, since anyone can take any name.
func withKey(p api.Person) string {
	if p.Name == "" {
		return p.Npub
	}
	return fmt.Sprintf("%s (%s)", p.Name, p.Npub)
}

func inspectNothing(*ingest.Tx) error { return nil }

func describeHeld(tx store.Tx, keys []string) ([]string, error) {
	p, err := person(tx, keys[0])
	if err != nil {
		return nil, err
	}
	h, err := countHeld(tx, keys)
	if err != nil {
		return nil, err
	}

	var bytes uint64
	for _, size := range h.files {
		bytes += uint64(max(size, 0))
	}

	said := []string{fmt.Sprintf(
		"%s will be out of the community, and this will be erased for good: %s in channels and DMs, %s, %s (%s), "+
			"and %s, such as their profile and edits.",
		withKey(p), counted(h.messages, "message"), counted(h.reactions, "reaction"),
		counted(len(h.files), "file"), humanize.Bytes(bytes), counted(h.events-h.messages-h.reactions, "other event"),
	)}
	if len(keys) > 1 {
		said = append(said, fmt.Sprintf("That includes their %s, from rejoining or an import.",
			counted(len(keys)-1, "other key")))
	}

	return append(said, "Other people's replies stay."), nil
}

// describeLeft says what becomes of all that depends on a person.
func describeLeft(tx store.Tx, keys []string) (said []string, _ error) {
	say := func(format string, args ...any) { said = append(said, fmt.Sprintf(format, args...)) }

	latest, err := member.Latest(tx.Members, keys[0])
	if err != nil {
		return nil, err
	}
	d, err := ingest.DependentsOf(tx, latest.Key)
	if err != nil {
		return nil, err
	}

	for _, agent := range d.Agents {
		p, err := person(tx, agent.Key)
		if err != nil {
			return nil, err
		}
		say("Their agent %s will lose access. Its messages stay, unless you erase it too.", cmp.Or(p.Name, p.Npub))
	}
	for _, w := range d.Workflows {
		if w.Owner == latest.Key {
			say("The workflow %q will be deleted with what it has posted. "+
				"To keep it running, first remove them with a handover.", w.Name)
		}
	}
	for _, ch := range d.Channels {
		say("#%s will have no owner.", ch.Name)
	}

	repositories, err := tx.Repositories.All()
	for _, repo := range repositories {
		if slices.Contains(keys, repo.Owner) {
			say("The repository %q stays with its commits, unless you delete it.", repo.Name)
		}
	}
	return said, err
}

func foreseeDeletion(c *call, pipeline *ingest.Pipeline, in api.ByMessage) ([]string, error) {
	var target *history.Entry
	change := func(tx *ingest.Tx) (err error) {
		target, err = eraseEvent(tx, in)
		return err
	}
	if err := pipeline.Rehearse(c.ctx, c.community.ID, change, inspectNothing); err != nil {
		return nil, err
	}

	return read(c, func(tx store.Tx) ([]string, error) {
		author, err := person(tx, message.Author(target.Event, c.relayKey))
		if err != nil {
			return nil, err
		}

		place, err := placeName(tx, target.Channel)
		return []string{fmt.Sprintf(
			"What %s wrote %s on %s will be erased for good, with its edits and the files that no other message shows. "+
				"Replies to it stay.", cmp.Or(author.Name, author.Npub), place, minute(target.Time()),
		)}, err
	})
}

func placeName(tx store.Tx, id string) (string, error) {
	ch, err := tx.Channels.Get(id)
	switch {
	case ch == nil:
		return "outside any channel", err
	case ch.Type == channel.DM:
		return "in a DM", nil
	}

	return "in #" + ch.Name, nil
}

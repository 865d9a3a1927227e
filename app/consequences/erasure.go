package consequences

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/profile"
)

// OfErasure says what erasing a person takes, and what it leaves.
func (p Preview) OfErasure(key string) ([]string, error) {
	var keys []string
	err := p.try(func(tx *ingest.Tx) (err error) {
		keys, err = tx.ErasureRules().EraseMember(key)
		return err
	})
	if err != nil {
		return nil, err
	}

	return p.read(func(tx store.Tx) ([]string, error) {
		said, err := describeHeld(tx, keys)
		if err != nil {
			return nil, err
		}

		dependents, err := describeLeft(tx, keys)
		return append(said, dependents...), err
	})
}

// withKey names a person beyond doubt, since anyone can take any name.
func withKey(p profile.Person) string {
	if p.Name == "" {
		return p.Npub
	}
	return fmt.Sprintf("%s (%s)", p.Name, p.Npub)
}

func describeHeld(tx store.Tx, keys []string) ([]string, error) {
	p, err := profile.PersonOf(tx.Events, keys[0])
	if err != nil {
		return nil, err
	}
	h, err := erasure.CountHeld(tx.Events, tx.Erasures, keys)
	if err != nil {
		return nil, err
	}

	var bytes uint64
	for _, size := range h.Files {
		bytes += uint64(max(size, 0))
	}

	said := []string{fmt.Sprintf(
		"%s will be out of the community, and this will be erased for good: %s in channels and DMs, %s, %s (%s), "+
			"and %s, such as their profile and edits.",
		withKey(p), counted(h.Messages, "message"), counted(h.Reactions, "reaction"),
		counted(len(h.Files), "file"), humanize.Bytes(bytes), counted(h.Events-h.Messages-h.Reactions, "other event"),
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
		p, err := profile.PersonOf(tx.Events, agent.Key)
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

// OfDeletion names the message that erase returns.
func (p Preview) OfDeletion(erase func(*ingest.Tx) (*history.Entry, error)) ([]string, error) {
	var target *history.Entry
	err := p.try(func(tx *ingest.Tx) (err error) {
		target, err = erase(tx)
		return err
	})
	if err != nil {
		return nil, err
	}

	return p.read(func(tx store.Tx) ([]string, error) {
		author, err := profile.PersonOf(tx.Events, message.Author(target.Event, p.relay.RelayKey.Public()))
		if err != nil {
			return nil, err
		}

		const text = "What %s wrote %s on %s will be erased for good, with its edits and the files that no other " +
			"message shows. Replies to it stay."
		place, err := placeName(tx, target.Channel)
		return []string{fmt.Sprintf(text, cmp.Or(author.Name, author.Npub), place, daemon.Minute(target.Time()))}, err
	})
}

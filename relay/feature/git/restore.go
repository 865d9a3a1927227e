package git

import (
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// Announcements returns the JSON that says who may read and push to each repository, by
// its id. It is "" where a moderator has removed the announcement.
func Announcements(store Store, events history.Store) (map[string]string, error) {
	all, err := store.All()
	if err != nil {
		return nil, err
	}

	byID := map[string]string{}
	for _, repo := range all {
		occupant, err := events.Occupant(protocol.KindRepository, repo.Owner, repo.Name)
		if err != nil {
			return nil, err
		}
		if occupant == nil {
			continue
		}

		raw, err := events.Raw(occupant.ID)
		if err != nil {
			return nil, err
		}
		if raw != nil || occupant.Deleted { // A damaged one says nothing.
			byID[repo.ID] = string(raw)
		}
	}
	return byID, nil
}

// KeepClosed is for repositories that have gone back in time: each keeps the channel and
// the protection rules that it had later.
func (r Rules) KeepClosed(later map[string]string) error {
	all, err := r.Store.All()
	if err != nil {
		return err
	}

	for _, repo := range all {
		raw, known := later[repo.ID]
		switch {
		case !known:
		case raw == "":
			err = r.erase(protocol.KindRepository, repo.Owner, repo.Name)
		default:
			err = r.announceAgain(&repo, raw)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r Rules) announceAgain(repo *Repository, raw string) error {
	event, err := protocol.ParseStored([]byte(raw))
	if err != nil {
		return err
	}

	r.Event = &history.Entry{Record: protocol.Record{Event: event}}
	if err := r.PlaceAnnouncement(); err != nil {
		return err
	}

	saved, err := history.Save(r.Events, r.Event)
	if err != nil {
		return err
	}
	if !saved {
		return nil
	}
	return r.bind(repo)
}

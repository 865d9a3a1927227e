package transfer

import (
	"errors"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/media"
)

// Erased is what a snapshot holds of all that its community has erased. The zero value is nothing.
type Erased struct {
	relayKeys []string
	erasures  erasure.Set
	copies    map[string]bool // the runs and messages in which workflows have repeated it
	files     map[string]bool
}

// ErasedIn returns what a snapshot holds of the present community's erasures.
func ErasedIn(snapshot, present store.Tx, relayKey string) (Erased, error) {
	erasures, err := erasure.BySubject(present.Erasures)
	if err != nil {
		return Erased{}, err
	}

	relayKeys, err := erasure.RelayKeys(present.Erasures, relayKey)
	if err != nil {
		return Erased{}, err
	}

	erased := Erased{relayKeys: relayKeys, erasures: erasures, copies: map[string]bool{}, files: map[string]bool{}}
	for _, one := range erasures {
		if err := erased.add(snapshot, present, one); err != nil {
			return Erased{}, err
		}
	}
	return erased, nil
}

func (e Erased) add(snapshot, present store.Tx, one erasure.Erasure) error {
	copies, err := snapshot.Workflows.Copies(one.Subject)
	if err != nil {
		return err
	}
	for _, id := range copies {
		e.copies[id] = true
	}

	hashes, err := filesOf(snapshot, one)
	if err != nil {
		return err
	}
	for _, hash := range hashes {
		switch _, err := present.Files.Get(hash); { // It has stayed if it is somebody else's too.
		case errors.Is(err, media.ErrNotFound):
			e.files[hash] = true
		case err != nil:
			return err
		}
	}
	return nil
}

// filesOf returns the files that an erased key has uploaded, or that an erased event shows.
func filesOf(tx store.Tx, one erasure.Erasure) (hashes []string, _ error) {
	if one.OfEvent {
		return tx.Files.LinkedBy(one.Subject)
	}

	uploads, err := tx.Erasures.Uploads(one.Subject, one.Until)
	for _, file := range uploads {
		hashes = append(hashes, file.SHA256)
	}
	return hashes, err
}

func (e Erased) takes(entry *history.Entry) bool {
	if len(e.erasures) == 0 {
		return false
	}

	isCopy := func(id string) bool { return e.copies[id] }
	reportsOnCopy := slices.Contains(e.relayKeys, entry.PubKey) && slices.ContainsFunc(entry.Values("r"), isCopy)
	return isCopy(entry.ID) || reportsOnCopy || e.erasures.Takes(entry.Event, e.relayKeys...)
}

package media

import (
	"errors"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// Sharing decides which members may read a file: those who have uploaded it, and
// those who can read where it was posted. A file that was posted outside channels,
// as an avatar is, or nowhere yet, is for every member.
type Sharing struct {
	Files    Store
	Channels channel.Store
}

// MayRead reports whether a member may read a file, or with no key whether every member may.
func (s Sharing) MayRead(sha256, key string) (bool, error) {
	shares, err := s.Files.Shares(sha256)
	if err != nil {
		return false, err
	}

	guests, err := s.Channels.GuestsOver(key)
	switch {
	case err != nil:
		return false, err
	case len(guests) > 0:
		return s.guestMayRead(sha256, key, shares)
	case len(shares) == 0:
		return true, nil
	}

	for _, place := range shares {
		allowed, err := s.mayReadAt(place, key)
		if err != nil {
			return false, err
		}
		if allowed {
			return true, nil
		}
	}
	return s.Files.IsHolder(sha256, key)
}

// placeOf returns what decides who reads an event: its channel or "", and after a space each
// channel that it cites.
func placeOf(record protocol.Record) string {
	return strings.Join(append([]string{record.Channel}, record.Cited...), " ")
}

func (s Sharing) mayReadAt(place, key string) (bool, error) {
	home, cited, _ := strings.Cut(place, " ")
	if home != "" {
		_, err := channel.Access(s.Channels, home, key)
		if errors.Is(err, channel.ErrNoAccess) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
	}

	for id := range strings.FieldsSeq(cited) {
		if allowed, err := channel.MayReadPointers(s.Channels, id, key); !allowed {
			return false, err
		}
	}
	return true, nil
}

// Note records where a stored event posts files, whether in imeta, text or any
// other tag, and what it calls them. It refuses nothing.
func (s Sharing) Note(record protocol.Record) error {
	if record.Audience != protocol.Everyone {
		return nil
	}
	for _, sha256 := range linked(record.Event) {
		if err := s.share(sha256, record); err != nil {
			return err
		}
	}

	for _, tag := range record.Named("imeta") {
		if fields, _ := parseImeta(tag); fields["filename"] != "" && Names(fields["url"], fields["x"]) {
			if err := s.Files.SetFilename(fields["x"], fields["filename"]); err != nil {
				return err
			}
		}
	}
	return nil
}

// share lets nobody open a file that they cannot read, or confine one that is not theirs.
func (s Sharing) share(sha256 string, record protocol.Record) error {
	if allowed, err := s.MayRead(sha256, record.PubKey); !allowed {
		return err
	}
	shares, err := s.Files.Shares(sha256)
	if err != nil {
		return err
	}

	holds, err := s.Files.IsHolder(sha256, record.PubKey)
	if err != nil {
		return err
	}
	if len(shares) == 0 && !holds {
		return s.Files.AddShare(sha256, "")
	}
	return s.Files.AddShare(sha256, placeOf(record))
}

package media

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// maxLinks is how many of an event's links to files are followed.
const maxLinks = 256

// linkPattern finds a hash after /media/, or at the root of a host, where Blossom has it. It allows
// for the escaped slashes of a profile's JSON.
var linkPattern = regexp.MustCompile(`(?:/media|/[\\]*/[\w.:\[\]-]+)\\*/([0-9a-f]{64})`)

// linked returns the hashes that an event links to, whether in imeta, text or any other tag.
func linked(event *protocol.Event) []string {
	var hashes []string
	for _, link := range linkPattern.FindAllSubmatch(event.Raw, maxLinks) {
		hashes = append(hashes, string(link[1]))
	}

	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// Names reports whether a link, such as a community's icon, is to the file.
func Names(link, sha256 string) bool { return strings.Contains(link, "/"+sha256) }

// Links keeps track of which events show a file, and deletes it when the last one stops.
// A file that no event has shown yet stays, and so does the community's icon.
type Links struct {
	Files    Store
	Events   history.Store
	Channels channel.Store
	Icon     string
}

// shownAs returns the id of the message that an event is, or edits.
func shownAs(event *protocol.Event) string {
	if event.Kind == protocol.KindEdit {
		return event.Tag("e")
	}
	return event.ID
}

// Add notes the files that a stored event shows.
func (l Links) Add(event *protocol.Event) error {
	for _, sha256 := range linked(event) {
		if err := l.Files.AddLink(sha256, shownAs(event)); err != nil {
			return err
		}
	}
	return nil
}

// Revise follows an edit that was stored, or any event that was deleted.
func (l Links) Revise(event *protocol.Event) error {
	id := shownAs(event)
	before, err := l.Files.LinkedBy(id)
	if err != nil {
		return err
	}
	if len(before) == 0 && event.Kind != protocol.KindEdit {
		return nil
	}

	if err := l.Files.DropLinks(id); err != nil {
		return err
	}

	latest, err := l.latest(id)
	if err != nil {
		return err
	}
	if latest != nil {
		if err := l.Add(latest.Event); err != nil {
			return err
		}
	}

	return l.review(before)
}

// latest returns the revision of a message that clients show, or nil if it is deleted.
func (l Links) latest(id string) (*history.Entry, error) {
	original, err := l.Events.Get(id)
	if original == nil {
		return nil, err
	}

	edit, err := message.NewestEdit(l.Events, id)
	return cmp.Or(edit, original), err
}

// Narrowed takes the files of a stored event along, when that has come to cite more channels.
func (l Links) Narrowed(before, after protocol.Record) error {
	hashes, err := l.Files.LinkedBy(shownAs(after.Event))
	if err != nil {
		return err
	}

	for _, sha256 := range hashes {
		shares, err := l.Files.Shares(sha256)
		if err != nil {
			return err
		}

		// The share may date from before an earlier narrowing. With none, the event never opened the file.
		wider := func(place string) bool { return strings.HasPrefix(placeOf(before)+" ", place+" ") }
		if !slices.ContainsFunc(shares, wider) {
			continue
		}

		if err := l.Files.AddShare(sha256, placeOf(after)); err != nil {
			return err
		}

		places, err := l.Files.ShownIn(sha256)
		if err != nil {
			return err
		}
		if err := l.confine(sha256, places); err != nil {
			return err
		}
	}
	return nil
}

// ChannelChanged lets go of the files of a channel, if it has been deleted.
func (l Links) ChannelChanged(id string) error {
	live, err := channel.Live(l.Channels, id)
	if err != nil {
		return err
	}
	if live != nil {
		return nil
	}

	hashes, err := l.Files.LinkedIn(id)
	if err != nil {
		return err
	}
	return l.review(hashes)
}

// review deletes the files that nothing shows, and keeps the others to where they are shown.
func (l Links) review(hashes []string) error {
	for _, sha256 := range hashes {
		if Names(l.Icon, sha256) {
			continue
		}

		places, err := l.Files.ShownIn(sha256)
		if err != nil {
			return err
		}

		if len(places) == 0 {
			err = Discard(l.Files, sha256)
		} else {
			err = l.confine(sha256, places)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// confine ends a file's shares outside some places.
func (l Links) confine(sha256 string, places []string) error {
	shares, err := l.Files.Shares(sha256)
	if err != nil {
		return err
	}

	stale := slices.DeleteFunc(slices.Clone(shares), func(id string) bool { return slices.Contains(places, id) })
	if len(stale) == len(shares) { // A file with no share would be for every member.
		return nil
	}

	for _, id := range stale {
		if err := l.Files.DropShare(sha256, id); err != nil {
			return err
		}
	}
	return nil
}

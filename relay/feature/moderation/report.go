package moderation

import (
	"errors"
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// Report is a member's complaint (NIP-56). It is not stored as an event, so only
// moderators learn of it.
type Report struct {
	ID        string
	EventID   string // of the kind 1984
	Reporter  string
	About     Subject
	Target    string // an event's id, a key or a file's hash
	Accused   string // an event's true author, a file's uploader, or the key that is reported
	Channel   string // that a reported event is in
	Type      string
	Note      string
	CreatedAt int64

	Status     Status
	ResolvedBy string
	ResolvedAt int64
	ActionID   string
}

// Subject is what sort of thing a report is about.
type Subject string

// The subjects.
const (
	AboutEvent Subject = "event"
	AboutKey   Subject = "pubkey"
	AboutFile  Subject = "blob"
)

// Status is how far a report has come.
type Status string

// The statuses.
const (
	Open      Status = "open"
	Resolved  Status = "resolved"
	Dismissed Status = "dismissed"
)

var reportTypes = []string{"illegal", "nudity", "malware", "spam", "impersonation", "profanity", "other"}

// ReportCommand carries out kind 1984.
func (r Rules) ReportCommand() error {
	known, err := r.Records.Report(r.Event.ID)
	if err != nil {
		return err
	}
	if known != nil {
		r.Reply = act.AlreadyProcessed
		return nil
	}

	report, err := readReport(r.Event.Event)
	if err != nil {
		return err
	}
	switch report.About {
	case AboutEvent:
		err = r.findEvent(&report)
	case AboutFile:
		err = r.findFile(&report)
	case AboutKey:
	}
	if err != nil {
		return err
	}
	report.ID, report.Status, report.CreatedAt = newID(), Open, r.Now.Unix()
	return r.Records.PutReport(report)
}

func readReport(e *protocol.Event) (Report, error) {
	report := Report{EventID: e.ID, Reporter: e.PubKey, About: AboutKey, Accused: e.Tag("p"), Note: e.Content}
	target := e.Tags.Find("p")
	switch keys, events, files := len(e.Values("p")), len(e.Values("e")), len(e.Values("x")); {
	case keys != 1:
		return report, protocol.Invalid("report must include exactly one p tag")
	case events+files > 1:
		return report, protocol.Invalid("report must target only one of e or x")
	case events == 1:
		report.About, target = AboutEvent, e.Tags.Find("e")
	case files == 1:
		report.About, target = AboutFile, e.Tags.Find("x")
	}

	switch {
	case !protocol.IsID(report.Accused):
		return report, protocol.Invalid("malformed p tag")
	case !protocol.IsID(target[1]):
		return report, protocol.Invalid("malformed %s tag", target[0])
	case len(target) < 3:
		return report, protocol.Invalid("report target tag missing report type")
	case !slices.Contains(reportTypes, target[2]):
		return report, protocol.Invalid("unsupported report type: %.64s", target[2])
	case len(report.Note) > maxTextBytes:
		return report, protocol.Invalid("report note exceeds maximum size of %d bytes", maxTextBytes)
	}
	report.Target, report.Type = target[1], target[2]
	return report, nil
}

// findEvent notes who wrote a reported event, and where. To the reporter, one that
// they may not see is not there.
func (r Rules) findEvent(report *Report) error {
	target, err := history.Visible(r.Events, report.Target, r.Actor, r.Now.Unix())
	if err != nil {
		return err
	}
	if target == nil {
		return protocol.Invalid("report target event not found")
	}

	report.Accused, report.Channel = message.Author(target.Event, r.RelayKey), target.Channel
	return nil
}

// findFile notes who uploaded a reported file. To the reporter, one that they may not
// read is not there.
func (r Rules) findFile(report *Report) error {
	readable, err := media.Sharing{Files: r.Files, Channels: r.Store}.MayRead(report.Target, r.Actor)
	if err != nil {
		return err
	}
	file, err := r.Files.Get(report.Target)
	if !readable || errors.Is(err, media.ErrNotFound) {
		return protocol.Invalid("report target blob not found")
	}
	if err != nil {
		return err
	}

	// Several keys may have uploaded it, and the reporter's word picks among those alone.
	uploadedIt, err := r.Files.IsHolder(report.Target, report.Accused)
	if !uploadedIt {
		report.Accused = file.Uploader
	}
	return err
}

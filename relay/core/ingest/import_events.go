package ingest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/agent"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

// relayNotices are the rows of what a relay says has happened, which stays as it signed it.
var relayNotices = map[int]*kind{
	protocol.KindSystemMessage: {
		Place: inNamedChannel, Command: using((*Tx).MessageRules, message.Rules.FollowNotice),
	},
	protocol.KindJoinedNotice:       {Audience: protocol.Addressees},
	protocol.KindLeftNotice:         {Audience: protocol.Addressees},
	protocol.KindMemberAdded:        {},
	protocol.KindMemberRemoved:      {},
	protocol.KindIdentityArchived:   {},
	protocol.KindIdentityUnarchived: {},
}

// listedCommands are those whose effect the source's lists show.
var listedCommands = []int{
	protocol.KindCreateChannel, protocol.KindEditChannel, protocol.KindPutUser, protocol.KindRemoveUser,
	protocol.KindJoinChannel, protocol.KindLeaveChannel, protocol.KindOpenDM, protocol.KindWidenDM,
	protocol.KindHideDM,
	protocol.KindArchiveIdentity, protocol.KindUnarchiveIdentity,
}

// outdatedCommand is their row. One is skipped only if its channel did not come along.
var outdatedCommand = &kind{Place: inNamedChannelIfAny, Check: func(*Tx) error { return errNothingNew }}

// importRow returns a kind's row as it applies to the past. A command is skipped unless it
// is named here, so a new one is never carried out by mistake.
func (p *Pipeline) importRow(e *protocol.Event, source, keptIn string) *kind {
	skip := func(reason string, args ...any) *kind { return &kind{Refusal: protocol.Invalid(reason, args...)} }
	live, notice := p.row(e.Kind), relayNotices[e.Kind]
	row := *live
	if e.Kind == protocol.KindRepository {
		row.Check = nil // a rule that is unknown here closes its refs, and loses no repository
	}

	switch {
	case notice != nil && e.PubKey == source:
		return notice
	case notice != nil || IsList(e):
		return skip("only the source relay may sign this, and %s was not given as its key", protocol.Npub(e.PubKey))
	case live == unknownKind:
		return skip("kind %d is not accepted; the setting extra-kinds can allow it", e.Kind)
	case live.Refusal != nil || protocol.IsEphemeral(e.Kind) || e.Kind == protocol.KindRepositoryState:
		return skip("kind %d does not carry over", e.Kind)
	case e.Kind == protocol.KindDeletion || e.Kind == protocol.KindDeleteEvent:
		return &kind{Command: func(tx *Tx) error { return tx.deleteImported(source) }}
	case e.Kind == protocol.KindRepository && keptIn != "" && len(e.Named("buzz-channel")) == 0:
		// The repository stays in the channel that it was last bound to; only its announcement is global.
		row.Place, row.Command = inChannel(keptIn), inTurn(row.Command, inNoChannel)
	case e.Kind == protocol.KindRepository: // the repository, empty, keeps its issues in its channel
	case source != "" && slices.Contains(listedCommands, e.Kind):
		return outdatedCommand
	case e.Kind == protocol.KindWorkflow:
		return skip("%s", workflow.NotImported(e.Content))
	case live.Command != nil:
		return skip("a command, which is not carried out again")
	case e.Kind == protocol.KindEdit:
		row.Check = func(tx *Tx) error { return tx.MessageRules().CheckImportedEdit(source) }
		row.Stored = using((*Tx).MessageRules, message.Rules.IndexImportedEdit)
	case e.Kind == protocol.KindProfile:
		row.Stored = inTurn(row.Stored, using((*Tx).agentRules, agent.Rules.ImportOwner))
	case e.Kind == protocol.KindReminder:
		if due, _ := strconv.ParseInt(e.Tag("not_before"), 10, 64); due <= p.env.Clock.Now().Unix() {
			row.Stored = nil // it has rung
		}
	case git.LooksGlobal(e) && keptIn != "":
		row.Place = inChannel(keptIn)
	case git.LooksGlobal(e):
		row.Place = inTurn(row.Place, using((*Tx).GitRules, git.Rules.PlaceImported))
	}

	return &row
}

func inChannel(id string) rule {
	return func(tx *Tx) error {
		tx.Event.Channel = protocol.ChannelID(id)
		if tx.Event.Channel == "" {
			return protocol.Invalid("kept_in must hold a channel's UUID")
		}
		return nil
	}
}

func inNoChannel(tx *Tx) error {
	tx.Event.Channel = ""
	return nil
}

func (tx *Tx) deleteImported(source string) error {
	if err := tx.MessageRules().DeleteImported(source); err != nil {
		return err
	}
	if len(tx.Erased) == 0 && tx.Event.Channel == "" { // an export leaves out what was deleted
		return errNothingNew
	}
	if slices.ContainsFunc(tx.Erased, func(e *history.Entry) bool { return e.Kind == protocol.KindRepository }) {
		return protocol.Invalid("an import deletes no repository")
	}
	return nil
}

// importEvent is handle for an imported event.
func (tx *Tx) importEvent(row *kind, e *protocol.Event, in Import) error {
	defer tx.dropTransient()

	if err := tx.requireNew(row, e); err != nil {
		return err
	}
	if row.Refusal != nil {
		return row.Refusal
	}
	if err := erasure.CheckImported(tx.Erasures, e); err != nil {
		return err
	}

	tx.Event = &history.Entry{Record: protocol.Record{Event: e, Audience: row.Audience}}
	if err := tx.placeImported(row, in.Closed); err != nil {
		return err
	}

	if err := tx.run(row.Command); err != nil {
		return err
	}

	if err := tx.confineImported(in.Cited[e.ID], in.Closed); err != nil {
		return err
	}

	if saved, err := history.Save(tx.Events, tx.Event); !saved {
		return cmp.Or(err, row.repeat())
	}
	return tx.follow(row)
}

// placeImported makes the checks that change nothing. They see every channel, as the
// operator does, since who had access then is not known.
func (tx *Tx) placeImported(row *kind, closed []string) error {
	tx.Operator = true
	defer func() { tx.Operator = false }()

	if err := tx.run(row.Place); err != nil {
		return err
	}

	id := tx.Event.Channel
	if id == "" && (tx.Event.Kind == protocol.KindArticle || git.LooksGlobal(tx.Event.Event)) {
		id = tx.Event.NamedChannel() // if it is not here, it may be private
	}
	if id != "" {
		if c, err := channel.Live(tx.Channels, id); err != nil {
			return err
		} else if c == nil || slices.Contains(closed, id) {
			return protocol.Invalid("its channel %s was not imported", id)
		}
	}

	if err := tx.run(row.Check); err != nil {
		return err
	}
	if !row.Threaded {
		return nil
	}
	return tx.MessageRules().PlaceImportedReply()
}

// follow does for a stored event what keep does, short of telling anyone.
func (tx *Tx) follow(row *kind) error {
	if err := tx.index(row); err != nil {
		return err
	}

	if err := tx.run(row.Stored); err != nil {
		return err
	}

	if err := tx.keepInReach(); err != nil {
		return err
	}
	return tx.MessageRules().CountReply(tx.Event.Time())
}

// dropTransient tells connected clients nothing of what the write has done so far.
func (tx *Tx) dropTransient() {
	tx.Drafts = slices.DeleteFunc(tx.Drafts, func(draft act.Draft) bool { return draft.Transient })
}

// confineImported is confine for an imported event. What that points at may not have come
// along, so its source may name the channels that it cited there.
func (tx *Tx) confineImported(cited, closed []string) error {
	for _, id := range cited {
		c, err := tx.Channels.Get(id)
		if err != nil {
			return err
		}
		if c == nil || slices.Contains(closed, id) {
			return protocol.Invalid("it points into the channel %.40s, which was not imported", id)
		}
	}

	tx.Event.Cite(cited...)

	if err := tx.confine(); err != nil {
		return err
	}
	if tx.Event.Channel == "" && tx.Event.Cited == nil && tx.pointsAtMessage() {
		return protocol.Invalid("the message that it answers is not here, and may be private")
	}
	return nil
}

// pointsAtMessage reports whether the event says, as comments and reposts do, that it is about
// a kind that only channels hold.
func (tx *Tx) pointsAtMessage() bool {
	if !tx.pipeline.confines(tx.Event.Kind) || tx.Event.Targets() == nil {
		return false
	}
	return slices.ContainsFunc(append(tx.Event.Values("K"), tx.Event.Values("k")...), func(value string) bool {
		number, err := strconv.Atoi(value)
		if err != nil {
			return false
		}
		return tx.pipeline.row(number).Threaded
	})
}

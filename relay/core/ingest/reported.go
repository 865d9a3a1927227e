package ingest

import (
	"net/http"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

// DeleteReported has the relay sign the deletion of a reported event, as only it may write in a DM
// that it is not part of.
func (tx *Tx) DeleteReported(report *moderation.Report) error {
	switch {
	case report.About == moderation.AboutFile:
		return nil
	case report.About == moderation.AboutKey:
		return protocol.Refuse(http.StatusBadRequest, "this report is about a person, so there is nothing to delete")
	case report.Accused == tx.RelayKey:
		return protocol.Refuse(http.StatusBadRequest, "the relay's own events cannot be deleted")
	}

	if target, err := tx.Events.Get(report.Target); target == nil {
		return err
	}

	tx.Audit("event_deleted", report.Target, audit.Fields{
		Target: report.Accused, Channel: report.Channel, Related: report.ID,
	})
	_, _, err := tx.AsRelay(protocol.Draft{Kind: protocol.KindDeletion, Tags: protocol.Tags{{"e", report.Target}}})
	return err
}

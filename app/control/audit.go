package control

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

var auditRoutes = []Route{
	reads(api.ListAudit, listAudit),
	reads(api.VerifyAudit, verifyAudit),
}

const maxAuditPage = 10_000

func listAudit(c *call, tx store.Tx, in api.AuditQuery) ([]api.AuditEntry, error) {
	if in.Before < 0 || in.Limit < 1 || in.Limit > maxAuditPage {
		const text = "limit must be from 1 to %d, and before the number of an entry"
		return nil, refuse(http.StatusBadRequest, text, maxAuditPage)
	}

	entries, err := audit.Before(tx.AuditLog, in.Before, in.Limit)
	if err != nil {
		return nil, err
	}

	return describeAudit(c, tx, entries)
}

func describeAudit(c *call, tx store.Tx, entries []audit.Entry) ([]api.AuditEntry, error) {
	plain := audit.Names{c.hostKey: profile.ThisComputer}
	shown := maps.Clone(plain)
	described := make([]api.AuditEntry, len(entries))
	for i, e := range entries {
		for _, id := range e.IDs() {
			if _, done := plain[id]; done {
				continue
			}

			isKey, err := tx.Members.Known(id) // A key looks like an event's id or a file's hash.
			if err != nil {
				return nil, err
			}

			plain[id], shown[id], err = auditName(tx, id, isKey || id == e.Actor)
			if err != nil {
				return nil, err
			}
		}

		described[i] = api.AuditEntry{Entry: e, ActorName: plain[e.Actor], Words: e.Words(shown)}
		described[i].ObjectName = cmp.Or(plain[e.Object], shown[e.Object])
		described[i].Fields, _ = e.Fields()
	}
	return described, nil
}

// auditName returns the name of a key or a channel, if it has one, and how to show it in a sentence.
func auditName(tx store.Tx, id string, isKey bool) (name, shown string, _ error) {
	if isKey {
		name, err := profile.Name(tx.Events, id)
		if name == "" || strings.EqualFold(name, profile.ThisComputer) { // No member passes for the host key.
			return name, protocol.Npub(id), err
		}
		return name, name, err
	}

	c, err := tx.Channels.Get(protocol.ChannelID(id))
	if c == nil {
		return "", "", err
	}
	return c.Name, "#" + c.Name, nil
}

func verifyAudit(c *call, tx store.Tx, in api.AuditCheck) (api.Verification, error) {
	last, err := audit.Verify(tx.AuditLog, c.community.UUID)
	if err == nil {
		err = audit.CheckCheckpoint(tx.AuditLog, in.Checkpoint)
	}
	if broken, ok := errors.AsType[*audit.BrokenError](err); ok {
		return api.Verification{}, refuse(http.StatusConflict, "%v", broken)
	}

	return api.Verification{Entries: last.Seq, Checkpoint: fmt.Sprintf("%d:%s", last.Seq, last.Hash)}, err
}

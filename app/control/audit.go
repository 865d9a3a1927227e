package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

var auditRoutes = []route{
	{"GET /audit", listAudit},
	{"GET /audit/verification", verifyAudit},
}

const maxAuditPage = 10_000

// AuditEntry is an entry of the audit log, with today's names for what it names.
type AuditEntry struct {
	audit.Entry
	ActorName string `json:"actor_name"`
	// ObjectName is a channel's name, a known key's name or else its npub, or "".
	ObjectName string `json:"object_name"`
	// Fields is Detail, decoded. It is empty for an entry that an earlier Skep wrote in words.
	Fields audit.Fields `json:"fields"`
	Words  audit.Words  `json:"words"`
}

// Audit lists up to limit entries, newest first: those before a number, or with 0 the latest.
func (c *Client) Audit(ctx context.Context, before, limit int) ([]AuditEntry, error) {
	return request[[]AuditEntry](ctx, c, http.MethodGet, fmt.Sprintf("/audit?before=%d&limit=%d", before, limit), nil)
}

func listAudit(c *call) (any, error) {
	query := c.r.URL.Query()
	before, beforeErr := strconv.ParseInt(cmp.Or(query.Get("before"), "0"), 10, 64)
	limit, limitErr := strconv.Atoi(query.Get("limit"))
	if beforeErr != nil || limitErr != nil || before < 0 || limit < 1 || limit > maxAuditPage {
		return nil, refuse(http.StatusBadRequest, "limit must be from 1 to %d, and before the number of an entry", maxAuditPage)
	}
	return c.read(func(tx store.Tx) (any, error) {
		entries, err := audit.Before(tx.AuditLog, before, limit)
		if err != nil {
			return nil, err
		}
		return describeAudit(tx, entries)
	})
}

func describeAudit(tx store.Tx, entries []audit.Entry) ([]AuditEntry, error) {
	standings, err := tx.Members.All()
	if err != nil {
		return nil, err
	}
	isKey := map[string]bool{} // A key looks like an event's id or a file's hash.
	for _, s := range standings {
		isKey[s.Key] = true
	}

	plain, shown := audit.Names{}, audit.Names{}
	described := make([]AuditEntry, len(entries))
	for i, e := range entries {
		for _, id := range e.IDs() {
			if _, done := plain[id]; done {
				continue
			}
			plain[id], shown[id], err = auditName(tx, id, isKey[id] || id == e.Actor)
			if err != nil {
				return nil, err
			}
		}

		described[i] = AuditEntry{Entry: e, ActorName: plain[e.Actor], Words: e.Words(shown)}
		described[i].ObjectName = cmp.Or(plain[e.Object], shown[e.Object])
		described[i].Fields, _ = e.Fields()
	}
	return described, nil
}

// auditName returns the name of a key or a channel, if it has one, and how to show it in a sentence.
func auditName(tx store.Tx, id string, isKey bool) (name, shown string, _ error) {
	if isKey {
		name, err := profile.Name(tx.Events, id)
		return name, cmp.Or(name, protocol.Npub(id)), err
	}

	c, err := tx.Channels.Get(protocol.ChannelID(id))
	if c == nil {
		return "", "", err
	}
	return c.Name, "#" + c.Name, nil
}

// Verification says that the audit log is whole.
type Verification struct {
	Entries int64 `json:"entries"`
	// Checkpoint names the last entry and its hash. Kept elsewhere, it shows later
	// whether the log was cut short or written anew.
	Checkpoint string `json:"checkpoint"`
}

// VerifyAudit checks every entry's hash, and that the log still holds an earlier
// checkpoint, unless that is "". A log that fails is a 409.
func (c *Client) VerifyAudit(ctx context.Context, checkpoint string) (Verification, error) {
	return request[Verification](ctx, c, http.MethodGet, "/audit/verification?checkpoint="+url.QueryEscape(checkpoint), nil)
}

func verifyAudit(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		last, err := audit.Verify(tx.AuditLog, c.community.UUID)
		if text := strings.TrimSpace(c.r.URL.Query().Get("checkpoint")); text != "" && err == nil {
			err = checkCheckpoint(tx.AuditLog, strings.ToLower(text))
		}
		if broken, ok := errors.AsType[*audit.BrokenError](err); ok {
			err = refuse(http.StatusConflict, "%v", broken)
		}
		return Verification{Entries: last.Seq, Checkpoint: fmt.Sprintf("%d:%s", last.Seq, last.Hash)}, err
	})
}

func checkCheckpoint(log audit.Store, checkpoint string) error {
	number, hash, _ := strings.Cut(checkpoint, ":")
	seq, err := strconv.ParseInt(number, 10, 64)
	if err != nil || seq < 1 || !protocol.IsID(hash) {
		return refuse(http.StatusBadRequest, "a checkpoint is an entry's number, a colon and its hash, as an earlier check printed it")
	}
	entries, err := log.After(seq-1, 1)
	if err == nil && (len(entries) == 0 || entries[0].Hash != hash) {
		return &audit.BrokenError{Seq: seq}
	}
	return err
}

package httpapi

import (
	"strconv"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

func moderationRoutes() []route {
	return []route{
		{pattern: "GET /moderation/reports",
			handle: forModerators(reportJSON, func(c *call, tx store.Tx) ([]moderation.Report, error) {
				return tx.Moderation.Reports(moderation.Status(c.r.URL.Query().Get("status")), c.listLimit())
			})},
		{pattern: "GET /moderation/audit",
			handle: forModerators(actionJSON, func(c *call, tx store.Tx) ([]moderation.Action, error) {
				return tx.Moderation.Actions(c.listLimit())
			})},
		{pattern: "GET /moderation/restricted",
			handle: forModerators(restrictedJSON, func(c *call, tx store.Tx) ([]member.Standing, error) {
				return moderation.Restricted(tx.Members, c.Env.Clock.Now(), moderation.Ban, moderation.Timeout)
			})},
	}
}

// forModerators makes a route that answers the owner and admins with a list.
func forModerators[T any](encode func(T) map[string]any, list func(*call, store.Tx) ([]T, error)) func(*call) error {
	return func(c *call) error {
		pass, _, err := c.member(payloadOptional)
		if err != nil {
			return err
		}
		if !pass.Role.Manages() {
			return moderation.NotModerator(pass.Key)
		}

		if err := pass.Require(auth.MessagesRead); err != nil {
			return err
		}

		rows := []map[string]any{}
		err = c.read(func(tx store.Tx) error {
			items, err := list(c, tx)
			for _, item := range items {
				rows = append(rows, encode(item))
			}
			return err
		})
		return c.answer(rows, err)
	}
}

func (c *call) listLimit() int {
	if limit, _ := strconv.Atoi(c.r.URL.Query().Get("limit")); limit > 0 {
		return min(limit, moderation.MaxListed)
	}
	return moderation.MaxListed
}

func reportJSON(r moderation.Report) map[string]any {
	return map[string]any{
		"id": r.ID, "report_event_id": r.EventID, "reporter_pubkey": r.Reporter,
		"target_kind": r.About, "target": r.Target, "channel_id": protocol.OrNull(r.Channel),
		"report_type": r.Type, "note": protocol.OrNull(r.Note), "created_at": timeOrNull(r.CreatedAt),
		"status": r.Status, "resolved_by": protocol.OrNull(r.ResolvedBy), "resolved_at": timeOrNull(r.ResolvedAt),
		"action_id": protocol.OrNull(r.ActionID),
	}
}

func actionJSON(a moderation.Action) map[string]any {
	return map[string]any{
		"id": a.ID, "actor_pubkey": a.Actor, "action": a.Name, "created_at": timeOrNull(a.CreatedAt),
		"target_pubkey": protocol.OrNull(a.TargetKey), "target_event_id": protocol.OrNull(a.TargetEvent),
		"channel_id": protocol.OrNull(a.Channel), "public_reason": protocol.OrNull(a.Reason),
		// Buzz's clients expect these, and no command sets them.
		"reason_code": nil, "private_reason": nil, "matched_principal": nil,
	}
}

func restrictedJSON(s member.Standing) map[string]any {
	return map[string]any{
		"pubkey": s.Key, "actor_pubkey": s.RestrictedBy, "updated_at": timeOrNull(s.RestrictedAt),
		"banned": s.Ban.Until != 0, "ban_expires_at": timeOrNull(s.Ban.Until),
		"ban_reason":  protocol.OrNull(s.Ban.Reason),
		"muted_until": timeOrNull(s.Timeout.Until), "mute_reason": protocol.OrNull(s.Timeout.Reason),
	}
}

func timeOrNull(unix int64) any {
	if unix == 0 || unix == auth.Forever {
		return nil
	}
	return time.Unix(unix, 0).UTC()
}

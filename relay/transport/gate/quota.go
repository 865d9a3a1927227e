package gate

import (
	"context"
	"errors"
	"time"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// EventQuota returns the limit that an event spends. Only stored events spend Msg,
// so that typing and presence never cost anyone their next message.
func EventQuota(e *protocol.Event) admission.Type {
	if protocol.IsEphemeral(e.Kind) {
		return admission.WS
	}
	return admission.Msg
}

func (v *Visit) keyBucket(pass member.Pass, t admission.Type) admission.Bucket {
	rate := t.Rate(v.gate.Env.Settings.Load(), pass.IsAgent())
	return admission.Bucket{Type: t, Community: v.Site.UUID, Subject: pass.Key, Rate: rate}
}

// Spend takes a token from one of a key's buckets.
func (v *Visit) Spend(ctx context.Context, pass member.Pass, t admission.Type) error {
	return v.SpendFrom(ctx, pass, v.keyBucket(pass, t))
}

// SpendFrom takes a token from a key's bucket, and for an agent also from the one that
// it shares with its member's other agents.
func (v *Visit) SpendFrom(ctx context.Context, pass member.Pass, bucket admission.Bucket) error {
	if err := v.Take(ctx, bucket, pass.Key); err != nil {
		return err
	}

	if pass.Member() == pass.Key {
		return nil
	}
	return v.Take(ctx, bucket.ForAgentsOf(pass.Member()), pass.Key)
}

// peek returns the wait that SpendFrom would meet.
func (v *Visit) peek(ctx context.Context, pass member.Pass, bucket admission.Bucket) (time.Duration, error) {
	wait, err := v.gate.Limiter.Peek(ctx, bucket)
	if err != nil {
		return 0, err
	}

	if wait > 0 || pass.Member() == pass.Key {
		return wait, nil
	}
	return v.gate.Limiter.Peek(ctx, bucket.ForAgentsOf(pass.Member()))
}

// Take takes a token from any bucket. Key is the caller's, or "".
func (v *Visit) Take(ctx context.Context, bucket admission.Bucket, key string) error {
	wait, err := v.gate.Limiter.Take(ctx, bucket)
	return v.quotaRefusal(bucket, key, wait, err)
}

func (v *Visit) quotaRefusal(bucket admission.Bucket, key string, wait time.Duration, err error) error {
	switch rejections := v.gate.Env.Metrics.AdmissionRejections; {
	case err != nil:
		rejections.WithLabelValues(v.Transport, "unavailable").Inc()
		return admission.ErrUnavailable.By(key).Because(protocol.CauseUnavailable,
			"Its quota could not be checked: %v.", err)
	case wait > 0:
		rejections.WithLabelValues(v.Transport, "quota").Inc()
		return admission.Exceeded(bucket, wait).By(key)
	}
	return nil
}

func (v *Visit) addressBucket() admission.Bucket {
	rate := admission.Conn.Rate(v.gate.Env.Settings.Load(), false)
	return admission.Bucket{Type: admission.Conn, Subject: v.Network(), Rate: rate}
}

// SpendAddressQuota charges the caller's address for a new socket or a failed claim, which a
// fresh key would otherwise make free.
func (v *Visit) SpendAddressQuota(ctx context.Context) error {
	if v.direct {
		return nil
	}
	return v.Take(ctx, v.addressBucket(), "")
}

// CheckAddressQuota refuses an address that has used up its quota, and charges nothing.
func (v *Visit) CheckAddressQuota(ctx context.Context) error {
	if v.direct {
		return nil
	}
	bucket := v.addressBucket()
	wait, err := v.gate.Limiter.Peek(ctx, bucket)
	return v.quotaRefusal(bucket, "", wait, err)
}

// Consume marks a verified NIP-98 token as used, and refuses one that was. Pass is
// zero for a caller who has not been admitted.
//
// Only a member within quota gets the trusted share of the store. So neither a
// stranger nor one member's flood can leave the others without room.
func (v *Visit) Consume(ctx context.Context, token *protocol.Event, pass member.Pass) error {
	use := auth.Use{Community: v.Site.UUID, Token: token.ID, Key: token.PubKey, SignedAt: token.Time()}
	if pass.Key != "" { // so that an outage gives whoever is admitted a 503, which clients retry
		bucket := v.keyBucket(pass, admission.API)
		wait, err := v.peek(ctx, pass, bucket)
		if err != nil {
			return v.quotaRefusal(bucket, pass.Key, 0, err)
		}
		use.Trusted = wait == 0 && pass.Decision != member.OpenRelay
	}

	first, err := v.gate.Replay.Mark(ctx, use, auth.ReplayTTL)
	switch {
	case errors.Is(err, auth.ErrSignedBeforeCrash):
		return auth.ErrSignedBeforeCrash.By(token.PubKey)
	case err != nil:
		v.gate.Env.Metrics.AdmissionRejections.WithLabelValues(v.Transport, "unavailable").Inc()
		return auth.ErrReplayUnavailable.By(token.PubKey).Because(protocol.CauseUnavailable,
			"Its token could not be checked for replay: %v.", err)
	case !first:
		return auth.ErrReplay.By(token.PubKey)
	}

	return nil
}

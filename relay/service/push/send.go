package push

import (
	"context"
	"crypto/ecdh"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/SherClockHolmes/webpush-go"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/notification"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// contact is what push services are told of the sender. It gives no community away.
	contact = "https://github.com/skep-relay/skep"
	// ttl is how long a push service keeps a push for a device that is off.
	ttl = 24 * time.Hour
)

// vapidKey is the key pair by which push services know the relay, in base64url.
type vapidKey struct{ private, public string }

// deriveKey makes it from the relay's key, so that replicas and restored copies have it too.
func deriveKey(relayKey *protocol.Signer) vapidKey {
	encode := base64.RawURLEncoding.EncodeToString
	mac := hmac.New(sha256.New, relayKey.SecretBytes())
	for {
		mac.Write([]byte("skep web push"))
		key, err := ecdh.P256().NewPrivateKey(mac.Sum(nil))
		if err == nil { // one number in four billion is out of range
			return vapidKey{encode(key.Bytes()), encode(key.PublicKey().Bytes())}
		}
	}
}

// push tells a browser of an event. Access is decided only now, so that a backlog ends with it.
func (s *Service) push(ctx context.Context, to browser, event string) error {
	var (
		sub  *notification.Subscription
		note *notification.Notification
	)
	err := s.env.DB.Read(ctx, to.community, func(tx store.Tx) (err error) {
		sub, err = tx.Push.Get(to.endpoint)
		if sub == nil || sub.Member != to.member {
			return err
		}

		note, err = s.rules(tx).Compose(event, to.member)
		return err
	})
	if note == nil {
		return err
	}

	limited, cancel := context.WithTimeout(ctx, outbound.Timeout)
	defer cancel()

	response, err := s.send(limited, sub, note)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err // without the endpoint
	} else if err != nil {
		return err
	}
	_ = response.Body.Close()

	switch status := response.StatusCode; {
	case status == http.StatusNotFound || status == http.StatusGone: // the browser has unsubscribed
		return s.pipeline.Do(ctx, to.community, to.member, func(tx *ingest.Tx) error {
			return tx.Push.Drop(to.member, to.endpoint)
		})
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("%s answered %d", response.Request.URL.Host, status)
	}
	return nil
}

func (s *Service) send(
	ctx context.Context, sub *notification.Subscription, note *notification.Notification,
) (*http.Response, error) {
	to := &webpush.Subscription{
		Endpoint: sub.Endpoint, Keys: webpush.Keys{P256dh: sub.Keys.P256dh, Auth: sub.Keys.Auth},
	}

	return webpush.SendNotificationWithContext(ctx, []byte(protocol.JSON(note)), to, &webpush.Options{
		HTTPClient: outbound.Client(s.Allowed), TTL: int(ttl.Seconds()), Urgency: webpush.UrgencyHigh,
		Subscriber: contact, VAPIDPrivateKey: s.key.private, VAPIDPublicKey: s.key.public,
	})
}

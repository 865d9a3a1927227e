package tailscale

import (
	"context"

	"github.com/mholt/acmez/v3/acme"
	"tailscale.com/client/local"
)

// dnsRecord proves to a certificate authority that the node's name is its own, as the node itself
// would: by a record that Tailscale publishes before it answers, and later removes.
type dnsRecord struct{ client *local.Client }

func (d dnsRecord) Present(ctx context.Context, challenge acme.Challenge) error {
	return d.client.SetDNS(ctx, challenge.DNS01TXTRecordName(), challenge.DNS01KeyAuthorization())
}

func (dnsRecord) CleanUp(context.Context, acme.Challenge) error { return nil }

package acme

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/mholt/acmez/v3/acme"

	"github.com/skep-relay/skep/app/reach"
)

// explain says why a name got no certificate, or no new one, and what to do about it.
func explain(name string, err error, renewal bool) *reach.Step {
	cause, fix := diagnose(name, err)

	what := "There is no certificate for " + name
	if renewal {
		what = "The certificate for " + name + " was not renewed"
	}

	return &reach.Step{
		Cause: fmt.Sprintf("%s: %s.", what, strings.TrimSuffix(cause, ".")),
		Fix:   fix + " Skep tries again by itself, and at each start.",
	}
}

func diagnose(name string, err error) (cause, fix string) {
	refusal, refused := errors.AsType[acme.Problem](err)
	if _, unreachable := errors.AsType[*net.OpError](err); unreachable {
		return "Skep cannot reach the certificate authority", "Check this computer's internet connection."
	}
	if !refused {
		return err.Error(), "Check this computer's clock and its internet connection."
	}

	cause = fmt.Sprintf("the certificate authority says %q", refusal.Detail)
	switch {
	case refusal.Type == acme.ProblemTypeRateLimited:
		return cause, "Wait until that limit has passed."
	case strings.HasSuffix(name, ".ts.net"): // Tailscale keeps its DNS records.
		return cause, "Wait a few minutes."
	case refusal.Type == acme.ProblemTypeCAA:
		return cause, "Allow the authority in the domain's CAA record."
	case refusal.Type == acme.ProblemTypeDNS:
		return cause, "Give " + name + " an A or AAAA record with this computer's public address."
	}

	return cause, "Make " + name + " lead to this computer on port 443: check its DNS records and the firewall."
}

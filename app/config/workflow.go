package config

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/skep-relay/skep/relay/base/settings"
)

// What workflows may take in, and whom they may call.
var (
	WebhookCallsPerMin = Define(Setting[int]{
		Name: "webhook-calls-per-min", Default: settings.Default().WebhookCallsPerMin, Parse: Positive, Live: true,
		Help: "Calls that one webhook accepts in a minute.",
	})
	WorkflowHosts = Define(Setting[[]string]{
		Name: "workflow-hosts", Parse: ListOf(parseCallableHost), Live: true,
		Help: "Hosts on this computer or its network that workflows may call, as host or host:port.",
	})
)

// parseCallableHost reads a host, a host and port, or a pasted URL, which stands for
// its own port alone.
func parseCallableHost(text string) (string, error) {
	address := strings.ToLower(text)
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || strings.Contains(u.Host, "*") || u.Scheme == "" && u.Path != "" {
		return "", fmt.Errorf("must name single hosts, like nas.local or 192.168.1.20:8123, not %q", text)
	}
	if port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]); port != "" {
		return net.JoinHostPort(u.Hostname(), port), nil
	}
	return u.Host, nil
}

package workflow

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/workflow/payload"
)

// SecretHeader is where callers that were made for Buzz or Skep put a webhook's secret.
const SecretHeader = "X-Webhook-Secret"

// signatureHeaders hold an HMAC-SHA256 of the body in hex, which GitHub puts after "sha256=".
var signatureHeaders = []string{
	"X-Hub-Signature-256", "X-Gitea-Signature", "X-Forgejo-Signature", "X-Gogs-Signature",
	"X-Grafana-Alerting-Signature",
}

// Proof is all that a call offers to show that its caller has the secret. One right part is
// enough, since another may be meant for a proxy.
type Proof struct {
	secrets    []string
	inURL      string
	signatures []string
	body       []byte
}

// ProofIn returns the proof of a call.
func ProofIn(r *http.Request, body []byte) Proof {
	inURL := cmp.Or(r.PathValue("secret"), r.URL.Query().Get("secret"))
	p := Proof{inURL: inURL, body: body}
	if header := r.Header.Values(SecretHeader); len(header) > 0 { // as in Buzz, even an empty one wins
		p.secrets = nonEmpty(header[0])
		return p
	}

	var bearer string
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		bearer = token
	}
	user, password, _ := r.BasicAuth()
	p.secrets = nonEmpty(inURL, r.Header.Get("X-Gitlab-Token"), bearer, password, user)

	for _, name := range signatureHeaders {
		p.signatures = append(p.signatures, nonEmpty(strings.TrimPrefix(r.Header.Get(name), "sha256="))...)
	}
	return p
}

func nonEmpty(values ...string) (kept []string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			kept = append(kept, value)
		}
	}
	return kept
}

// secretOf returns a webhook's secret if the proof holds. Otherwise it says what the caller came with.
func (p Proof) secretOf(w *Workflow, s sealer) (secret, fault string) {
	if i := slices.IndexFunc(p.secrets, w.hasSecret); i >= 0 {
		return p.secrets[i], ""
	}

	secret, _ = s.open(w)
	switch {
	case len(p.signatures) == 0 && len(p.secrets) == 0:
		return "", "no secret"
	case len(p.signatures) == 0:
		return "", "a wrong or rotated secret"
	case secret == "":
		return "", "a signature, which cannot be checked until the secret has been sent once, or rotated"
	case !p.signs(p.body, secret) && !p.signsForm(secret):
		return "", "a signature by a wrong or rotated secret"
	}
	return secret, ""
}

func (p Proof) signsForm(secret string) bool {
	field := payload.FormPayload(p.body)
	return field != "" && p.signs([]byte(field), secret)
}

func (p Proof) signs(content []byte, secret string) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(content)
	want := []byte(hex.EncodeToString(mac.Sum(nil)))
	return slices.ContainsFunc(p.signatures, func(s string) bool {
		return hmac.Equal([]byte(strings.ToLower(s)), want)
	})
}

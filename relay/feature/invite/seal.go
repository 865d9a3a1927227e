package invite

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// Seal makes and checks the tokens that need no record: policy receipts, and the
// v1 codes that an earlier Buzz minted with the same relay key.
type Seal struct{ key [sha256.Size]byte }

// NewSeal derives the seal from the relay's key, as Buzz does.
func NewSeal(relay *protocol.Signer) Seal {
	return Seal{sha256.Sum256(append(relay.SecretBytes(), "buzz-invite-v1"...))}
}

const (
	maxV1Code  = 1024
	maxReceipt = 2048
	receiptTTL = 10 * time.Minute
)

// sealed is the JSON inside a token.
type sealed struct {
	Subject string `json:"c"`           // a code's community, or the hash of a receipt's code
	Version string `json:"v,omitempty"` // of the policy, in a receipt
	Role    string `json:"r,omitempty"` // in a code
	Expires int64  `json:"e"`
}

func (s Seal) mac(payload []byte) []byte {
	mac := hmac.New(sha256.New, s.key[:])
	mac.Write(payload)
	return mac.Sum(nil)
}

func (s Seal) open(token string, most int) (content sealed, ok bool) {
	if len(token) > most {
		return content, false
	}
	left, right, _ := strings.Cut(token, ".")
	payload, err := b64.DecodeString(left)
	if err != nil {
		return content, false
	}
	mac, err := b64.DecodeString(right)
	if err != nil {
		return content, false
	}
	if !hmac.Equal(mac, s.mac(payload)) {
		return content, false
	}

	err = json.Unmarshal(payload, &content)
	return content, err == nil
}

// checkCode checks all of a v1 code, and the form of a v2 code.
func (s Seal) checkCode(code, community string, now time.Time) error {
	if strings.HasPrefix(code, codePrefix) {
		if !wellFormed(code) {
			return ErrInvalid
		}
		return nil
	}

	content, ok := s.open(code, maxV1Code)
	switch {
	case ok && content.Expires < now.Unix():
		return ErrExpired
	case !ok || content.Subject != community || content.Role != "member":
		return ErrInvalid
	}
	return nil
}

// Receipt returns the proof that whoever holds a code accepted a policy just now.
func (s Seal) Receipt(code string, policy Policy, now time.Time) string {
	payload := []byte(protocol.JSON(sealed{
		Subject: hex.EncodeToString(Hash(strings.TrimSpace(code))),
		Version: policy.Version(),
		Expires: now.Add(receiptTTL).Unix(),
	}))
	return b64.EncodeToString(payload) + "." + b64.EncodeToString(s.mac(payload))
}

func (s Seal) accepts(receipt, code string, policy Policy, now time.Time) bool {
	content, ok := s.open(receipt, maxReceipt)
	return ok && content.Expires >= now.Unix() &&
		content.Subject == hex.EncodeToString(Hash(code)) && content.Version == policy.Version()
}

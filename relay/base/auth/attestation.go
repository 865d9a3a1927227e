package auth

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/btcec/v2/schnorr"

	"github.com/skep-relay/skep/relay/protocol"
)

// Attestation is an owner's signed word that a key is their agent (NIP-OA).
type Attestation struct {
	Owner  string
	After  int64 // valid only after this Unix second
	Before int64 // valid only before this one; Forever if no clause says so
}

// Forever is a time that never comes.
const Forever int64 = math.MaxInt64

// ValidAt reports whether the time conditions hold.
func (a *Attestation) ValidAt(now time.Time) bool {
	return a.After < now.Unix() && now.Unix() < a.Before
}

// Attest returns the auth tag by which an owner vouches for an agent.
func Attest(owner *protocol.Signer, agent, conditions string) protocol.Tag {
	secret, _ := btcec.PrivKeyFromBytes(owner.SecretBytes())
	sig, err := schnorr.Sign(secret, attestationHash(agent, conditions))
	if err != nil {
		panic(err) // a Signer's key is valid
	}
	return protocol.Tag{"auth", owner.Public(), conditions, hex.EncodeToString(sig.Serialize())}
}

// VerifyAttestation checks an auth tag's grammar and signature, but not its time.
func VerifyAttestation(agent string, tag protocol.Tag) (*Attestation, error) {
	if len(tag) != 4 || tag[0] != "auth" || !protocol.IsID(tag[1]) {
		return nil, errors.New(`it is not ["auth", owner, conditions, signature]`)
	}
	a := &Attestation{Owner: tag[1], After: -1, Before: Forever}
	if a.Owner == agent {
		return nil, errors.New("a key cannot own itself")
	}
	if tag[2] != "" {
		for clause := range strings.SplitSeq(tag[2], "&") {
			if !a.narrow(clause) {
				return nil, errors.New("its conditions are malformed")
			}
		}
	}
	if !signedBy(a.Owner, tag[3], attestationHash(agent, tag[2])) {
		return nil, errors.New("its signature is not the owner's for this key")
	}
	return a, nil
}

// narrow applies one clause, and reports whether it is well formed. A kind clause
// binds nothing: Buzz's agents show one tag for everything that they send.
func (a *Attestation) narrow(clause string) bool {
	split := strings.IndexAny(clause, "=<>") + 1
	digits := clause[split:]
	n, _ := strconv.ParseUint(digits, 10, 32)
	if digits != strconv.FormatUint(n, 10) { // no number, or not its one spelling
		return false
	}

	switch clause[:split] {
	case "kind=":
		return n <= math.MaxUint16
	case "created_at<":
		a.Before = min(a.Before, int64(n))
	case "created_at>":
		a.After = max(a.After, int64(n))
	default:
		return false
	}
	return true
}

func attestationHash(agent, conditions string) []byte {
	sum := sha256.Sum256([]byte("nostr:agent-auth:" + agent + ":" + conditions))
	return sum[:]
}

func signedBy(key, signature string, hash []byte) bool {
	rawKey, _ := hex.DecodeString(key)
	rawSig, err := hex.DecodeString(signature)
	if err != nil {
		return false
	}
	if signature != strings.ToLower(signature) {
		return false
	}

	public, err := schnorr.ParsePubKey(rawKey)
	if err != nil {
		return false
	}

	sig, err := schnorr.ParseSignature(rawSig)
	if err != nil {
		return false
	}
	return sig.Verify(hash, public)
}

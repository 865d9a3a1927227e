package workflow

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/protocol"
)

// A secret is checked by its hash. A signature can only be checked with the secret itself, so
// that is kept too, encrypted with keys that the database does not hold: once with the relay
// key, and once with the host key. Those are rotated one at a time, and the start that follows
// seals the secret anew from the copy that still opens.

// sealer has a cipher for each copy.
type sealer []cipher.AEAD

func newSealer(keys ...*protocol.Signer) (s sealer) {
	for _, key := range keys {
		derived := sha256.Sum256(append(key.SecretBytes(), "skep-webhook-secret-v1"...))
		block, _ := aes.NewCipher(derived[:])          // fails only for a key of another size
		aead, _ := cipher.NewGCMWithRandomNonce(block) // and this only for another cipher
		s = append(s, aead)
	}
	return s
}

func (s sealer) seal(secret string) string {
	var copies []string
	for _, aead := range s {
		copies = append(copies, base64.StdEncoding.EncodeToString(aead.Seal(nil, nil, []byte(secret), nil)))
	}
	return strings.Join(copies, " ")
}

// open returns a webhook's secret, or "" if no copy of it opens, and whether all of them do.
func (s sealer) open(w *Workflow) (secret string, whole bool) {
	copies := strings.Fields(w.SealedSecret)
	opened := 0
	for i := range min(len(s), len(copies)) {
		sealed, err := base64.StdEncoding.DecodeString(copies[i])
		if err != nil {
			continue
		}

		plain, err := s[i].Open(nil, nil, sealed, nil)
		if err != nil {
			continue
		}
		if w.hasSecret(string(plain)) {
			secret = string(plain)
			opened++
		}
	}
	return secret, opened == len(s)
}

func (w *Workflow) hasSecret(secret string) bool {
	return subtle.ConstantTimeCompare([]byte(digest(secret)), []byte(w.SecretHash)) == 1
}

// newSecret replaces a workflow's secret, and returns it for its one showing.
func (r Rules) newSecret(w *Workflow) string {
	secret := uuid.NewString()
	w.SecretHash = digest(secret)
	w.SealedSecret = r.Runtime.sealer.seal(secret)
	w.SecretInURLAt = 0
	w.Hash = w.hash()
	return secret
}

// Reseal seals anew each secret of which one copy was made with a key that has been rotated.
func (r Rules) Reseal() error {
	all, err := r.Store.All()
	if err != nil {
		return err
	}

	for _, w := range all {
		secret, whole := r.Runtime.sealer.open(&w)
		if secret == "" || whole {
			continue
		}

		w.SealedSecret = r.Runtime.sealer.seal(secret)
		if err := r.Store.Put(&w); err != nil {
			return err
		}
	}

	return nil
}

package keychain

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"

	"github.com/skep-relay/skep/relay/protocol"
)

// SealHost returns the host key in a form that only the relay key opens.
func (k *Keys) SealHost() []byte { return k.sealer().Seal(nil, nil, []byte(k.Host.Secret()), nil) }

// WithSealedHost returns k with the host key that SealHost was called on. The data
// folder keeps its own.
func (k *Keys) WithSealedHost(sealed []byte) (*Keys, error) {
	secret, err := k.sealer().Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, fmt.Errorf("unsealing the host key: %w", err)
	}
	keys := *k
	keys.Host, err = protocol.ParseSecret(string(secret))
	return &keys, err
}

// sealer ignores errors that only other sizes of key can cause.
func (k *Keys) sealer() cipher.AEAD {
	key, _ := hkdf.Key(sha256.New, k.Relay.SecretBytes(), nil, "skep host key", 32)
	block, _ := aes.NewCipher(key)
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return sealer
}

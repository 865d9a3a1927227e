package keychain

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"

	"github.com/skep-relay/skep/relay/protocol"
)

// Seal returns a key in a form that only a relay key opens.
func Seal(relay, key *protocol.Signer) []byte {
	return sealer(relay).Seal(nil, nil, []byte(key.Secret()), nil)
}

// Unseal returns the key that Seal was given.
func Unseal(relay *protocol.Signer, sealed []byte) (*protocol.Signer, error) {
	secret, err := sealer(relay).Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, fmt.Errorf("unsealing a key with the relay's: %w", err)
	}
	return protocol.ParseSecret(string(secret))
}

func sealer(relay *protocol.Signer) cipher.AEAD { return Cipher(relay.SecretBytes(), "skep host key") }

// Cipher returns the cipher that a secret key has for one purpose. It picks its own nonces.
func Cipher(secret []byte, purpose string) cipher.AEAD {
	// These fail only for other sizes of key.
	key, _ := hkdf.Key(sha256.New, secret, nil, purpose, 32)
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

package protocol

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/btcec/v2/schnorr"
	"github.com/nbd-wtf/go-nostr"
	"github.com/nbd-wtf/go-nostr/nip19"
)

// ParseKey returns the hex form of a public key as people paste it: npub,
// nprofile or hex, in any case, with stray spaces or a nostr: prefix. Its errors
// never repeat the text, which may be a secret pasted by mistake.
func ParseKey(text string) (string, error) {
	prefix, key := decodeKey(text)
	switch {
	case prefix == "nsec":
		return "", errors.New("that is a secret key (nsec): keep it to yourself and give the public key (npub)")
	case !IsID(key):
		return "", errors.New("not a public key: give an npub or 64 hex digits")
	}
	raw, _ := hex.DecodeString(key)
	if _, err := schnorr.ParsePubKey(raw); err != nil {
		return "", errors.New("not a public key: the 64 digits name no point on the curve; check for a typo")
	}
	return key, nil
}

// unpasted returns a key or an id in lower case, without stray spaces or a nostr: prefix.
func unpasted(text string) string {
	return strings.TrimPrefix(strings.ToLower(strings.Trim(text, " \t\r\n\u00a0\ufeff")), "nostr:")
}

// decodeKey returns a key's NIP-19 prefix ("" for hex) and its digits.
func decodeKey(text string) (prefix, key string) {
	text = unpasted(text)
	prefix, _, _ = strings.Cut(text, "1")
	if prefix != "npub" && prefix != "nsec" && prefix != "nprofile" {
		return "", text
	}
	_, value, err := nip19.Decode(text)
	if err != nil {
		return prefix, ""
	}
	if profile, ok := value.(nostr.ProfilePointer); ok {
		return prefix, profile.PublicKey
	}
	key, _ = value.(string)
	return prefix, key
}

// Npub returns the NIP-19 form of a hex public key, and other text unchanged.
func Npub(key string) string {
	if !IsID(key) {
		return key
	}
	npub, _ := nip19.EncodePublicKey(key)
	return npub
}

// Signer holds a secret key. It prints as its public key, so that no log can
// show the secret by accident.
type Signer struct {
	secret string
	public string
}

// NewSigner makes a fresh key.
func NewSigner() *Signer {
	signer, err := ParseSecret(nostr.GeneratePrivateKey())
	if err != nil {
		panic(err) // only if the system has no randomness
	}
	return signer
}

// ParseSecret reads a secret key, nsec or hex, as people paste it.
func ParseSecret(text string) (*Signer, error) {
	prefix, secret := decodeKey(text)
	if prefix != "" && prefix != "nsec" || !IsID(secret) {
		return nil, errors.New("not a secret key: give an nsec or 64 hex digits")
	}
	raw, _ := hex.DecodeString(secret)
	var scalar btcec.ModNScalar
	if overflow := scalar.SetByteSlice(raw); overflow || scalar.IsZero() {
		return nil, errors.New("not a secret key: the number is out of range")
	}
	public := schnorr.SerializePubKey(btcec.PrivKeyFromScalar(&scalar).PubKey())
	return &Signer{secret: secret, public: hex.EncodeToString(public)}, nil
}

// Public returns the public key in hex.
func (s *Signer) Public() string { return s.public }

// Secret returns the secret key in hex.
func (s *Signer) Secret() string { return s.secret }

// SecretBytes returns the secret key's 32 bytes.
func (s *Signer) SecretBytes() []byte {
	raw, _ := hex.DecodeString(s.secret)
	return raw
}

// Format prints the public key, whatever the verb.
func (s *Signer) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, s.public) }

// Draft is an event before it has an author and a time.
type Draft struct {
	Kind    int
	Tags    Tags
	Content string
}

// Sign makes an event of a draft. Bytes that are not UTF-8 become U+FFFD, as
// they would in JSON, so that the event still verifies at the other end.
func (s *Signer) Sign(draft Draft, at time.Time) *Event {
	e := nostr.Event{
		CreatedAt: nostr.Timestamp(at.Unix()),
		Kind:      draft.Kind,
		Tags:      make(Tags, len(draft.Tags)),
		Content:   strings.ToValidUTF8(draft.Content, "\ufffd"),
	}
	for i, tag := range draft.Tags {
		e.Tags[i] = make(Tag, len(tag))
		for j, item := range tag {
			e.Tags[i][j] = strings.ToValidUTF8(item, "\ufffd")
		}
	}
	if e.Sign(s.secret) != nil { // its error would quote the secret
		panic("protocol: a valid secret key failed to sign")
	}
	return seal(e)
}

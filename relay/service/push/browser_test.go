package push_test

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/feature/notification"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var base64url = base64.RawURLEncoding

// browser is a browser with a push service of its own, on loopback. It checks and
// decrypts what it gets by the RFCs, with none of the sender's code.
type browser struct {
	*Server
	member *protocol.Signer
	url    string
	key    *ecdh.PrivateKey
	auth   []byte
	pushes chan received
	status atomic.Int32 // what the push service answers
}

type received struct {
	authorization string
	body          []byte
}

func newBrowser(s *Server, member *protocol.Signer) *browser {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	require.NoError(s.T, err)

	b := &browser{Server: s, member: member, key: key, auth: []byte(rand.Text()[:16]), pushes: make(chan received)}
	b.status.Store(http.StatusCreated)

	// It answers only once the test has taken the push, and so can be slow.
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case b.pushes <- received{r.Header.Get("Authorization"), body}:
			w.WriteHeader(int(b.status.Load()))
		case <-s.T.Context().Done():
		}
	}))
	s.T.Cleanup(service.Close)

	b.url = service.URL
	return b
}

func subscribed(s *Server, member *protocol.Signer) *browser {
	b := newBrowser(s, member)
	b.post("subscribe", b.subscription(b.endpoint()))
	return b
}

func (b *browser) endpoint() string { return b.url + "/path-secret" }

func (b *browser) subscription(endpoint string) F {
	return F{"endpoint": endpoint, "keys": F{
		"p256dh": base64url.EncodeToString(b.key.PublicKey().Bytes()), "auth": base64url.EncodeToString(b.auth),
	}}
}

func (b *browser) post(route string, body F) {
	b.T.Helper()
	response := b.Post(b.member, "/api/push/"+route, body)
	require.Equal(b.T, http.StatusOK, response.Status, response.Body)
}

// next returns the next push. They come in order, so it also shows which did not come.
func (b *browser) next() (note notification.Notification) {
	b.T.Helper()
	select {
	case push := <-b.pushes:
		b.verify(push.authorization)
		require.NoError(b.T, json.Unmarshal(b.decrypt(push.body), &note))
	case <-time.After(Patience):
		b.T.Fatal("no push came")
	}
	return note
}

func (b *browser) hears(texts ...string) {
	b.T.Helper()
	for _, text := range texts {
		require.Equal(b.T, text, b.next().Text)
	}
}

// verify follows RFC 8292.
func (b *browser) verify(authorization string) {
	token, key, _ := strings.Cut(strings.TrimPrefix(authorization, "vapid t="), ", k=")
	require.Equal(b.T, b.Get(nil, "/api/push/key").Get("key").Str, key)

	public, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), decode(b.T, key))
	require.NoError(b.T, err)

	parts := strings.Split(token, ".")
	digest, signature := sha256.Sum256([]byte(parts[0]+"."+parts[1])), decode(b.T, parts[2])
	r, s := new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])
	require.True(b.T, ecdsa.Verify(public, digest[:], r, s))
	require.Equal(b.T, b.url, gjson.GetBytes(decode(b.T, parts[1]), "aud").Str)
}

// decrypt follows RFC 8291.
func (b *browser) decrypt(body []byte) []byte {
	require.LessOrEqual(b.T, len(body), 4096)
	salt, senderKey, sealed := body[:16], body[21:86], body[86:]

	sender, err := ecdh.P256().NewPublicKey(senderKey)
	require.NoError(b.T, err)
	shared, err := b.key.ECDH(sender)
	require.NoError(b.T, err)

	derive := func(secret, salt []byte, info string, size int) []byte {
		key, err := hkdf.Key(sha256.New, secret, salt, info, size)
		require.NoError(b.T, err)
		return key
	}
	secret := derive(shared, b.auth, "WebPush: info\x00"+string(b.key.PublicKey().Bytes())+string(senderKey), 32)

	block, err := aes.NewCipher(derive(secret, salt, "Content-Encoding: aes128gcm\x00", 16))
	require.NoError(b.T, err)
	gcm, err := cipher.NewGCM(block)
	require.NoError(b.T, err)

	padded, err := gcm.Open(nil, derive(secret, salt, "Content-Encoding: nonce\x00", 12), sealed, nil)
	require.NoError(b.T, err)
	return []byte(strings.TrimRight(string(padded), "\x00\x02"))
}

func decode(t testing.TB, text string) []byte {
	data, err := base64url.DecodeString(text)
	require.NoError(t, err)
	return data
}

package protocol_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nbd-wtf/go-nostr/nip19"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
)

var (
	author = protocol.NewSigner()
	note   = author.Sign(protocol.Draft{Kind: 1, Tags: protocol.Tags{{"t", "é\x00\"<"}, {}},
		Content: "line\n\u2028🐝\\"}, time.Unix(1_800_000_000, 0))
)

// altered returns the note's JSON with one field replaced, or with "" left out.
func altered(field, value string) []byte {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(note.Raw, &fields)
	if fields[field] = json.RawMessage(value); value == "" {
		delete(fields, field)
	}
	return []byte(protocol.JSON(fields))
}

func TestAnEventKeepsOnlyWhatWasSigned(t *testing.T) {
	e, err := protocol.ParseEvent(altered("extra", `{"id":"other"}`))
	require.NoError(t, err)
	require.NoError(t, e.Verify())
	require.Equal(t, string(note.Raw), string(e.Raw))
}

func TestMalformedEventsAreRefusedByField(t *testing.T) {
	for field, values := range map[string][]string{
		"id":         {"", `"abc"`, `"` + strings.Repeat("A", 64) + `"`, "7"},
		"pubkey":     {"", `"` + strings.ToUpper(note.PubKey) + `"`},
		"sig":        {"", `"` + note.ID + `"`},
		"created_at": {"", "-1", "1.5", `"1"`, "1e3", "9223372036854775807"},
		"kind":       {"", "-1", "65536", "null"},
		"tags": {"", "null", `["t"]`, `[[1]]`, `[[null]]`, `[null]`,
			"[" + strings.Repeat("[],", protocol.MaxListItems) + "[]]"},
		"content": {"", "null", "1"},
	} {
		for _, value := range values {
			_, err := protocol.ParseEvent(altered(field, value))
			require.ErrorContains(t, err, field+" ", "%s: %.40s", field, value)
		}
	}
}

func TestVerifyChecksTheIDBeforeTheSignature(t *testing.T) {
	wrongID := strings.Repeat("0", 64)
	e, err := protocol.ParseEvent(altered("id", `"`+wrongID+`"`))
	require.NoError(t, err)
	require.EqualError(t, e.Verify(), "invalid: invalid event id: computed "+note.ID+", got "+wrongID)

	e, err = protocol.ParseEvent(altered("sig", `"`+wrongID+wrongID+`"`))
	require.NoError(t, err)
	require.EqualError(t, e.Verify(), "invalid: invalid schnorr signature")
}

func TestSignedTextSurvivesTheWire(t *testing.T) {
	e, err := protocol.ParseEvent(author.Sign(protocol.Draft{Tags: protocol.Tags{{"t", "\xff"}}, Content: "a\xc3"},
		time.Now()).Raw)
	require.NoError(t, err)
	require.NoError(t, e.Verify())
}

func TestKeysAsPeoplePasteThem(t *testing.T) {
	key, npub := author.Public(), protocol.Npub(author.Public())
	profile, _ := nip19.EncodeProfile(key, []string{"wss://relay.example"})
	for _, text := range []string{key, strings.ToUpper(key), "\ufeff " + npub + "\r\n", "nostr:" + npub,
		strings.ToUpper(npub), profile} {
		got, err := protocol.ParseKey(text)
		require.NoError(t, err, text)
		require.Equal(t, key, got)
	}
	nsec, _ := nip19.EncodePrivateKey(author.Secret())
	for _, text := range []string{"", key[:63], npub[:40], strings.Repeat("f", 64), nsec, "npub1"} {
		_, err := protocol.ParseKey(text)
		require.Error(t, err, text)
		require.NotContains(t, err.Error(), nsec)
	}
	again, err := protocol.ParseSecret(" " + nsec + "\n")
	require.NoError(t, err)
	require.Equal(t, key+key+key, fmt.Sprintf("%v%+v%#v", again, again, again), "a signer prints no secret")
	for _, text := range []string{npub, strings.Repeat("0", 64), strings.Repeat("f", 64), "01"} {
		_, err := protocol.ParseSecret(text)
		require.Error(t, err, text)
	}
}

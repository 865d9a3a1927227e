package audit

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	namedInDetail = regexp.MustCompile(`^(invite_|workflow_|webhook_|channel_deleted)`)
	flagDetail    = regexp.MustCompile(`^(?:to|listed:|active:) (true|false)$`)
	emptyEnding   = regexp.MustCompile(`(, (reason ""|preferred ""|addresses \[\]))+$`)
)

// earlier reads the detail of an entry from before entries had fields: as fields where it
// can, and else as the sentence that it is, with names for its ids. The entry stays as it
// was hashed.
func (e Entry) earlier(names Names) (_ Fields, sentence string) {
	if namedInDetail.MatchString(e.Action) {
		return Fields{Name: e.Detail}, ""
	}
	if flag := flagDetail.FindStringSubmatch(e.Detail); flag != nil {
		return Fields{To: flag[1]}, ""
	}
	if e.Action == "event_created" { // its kind's number; the entry before it says what it did
		return Fields{}, ""
	}

	var scopes []string
	if json.Unmarshal([]byte(e.Detail), &scopes) == nil {
		return Fields{Scopes: scopes}, ""
	}

	if message := gjson.Parse(e.Detail); message.IsObject() { // a channel's system message
		return Fields{
			To:     cmp.Or(message.Get("topic").Str, message.Get("purpose").Str, message.Get("visibility").Str),
			Count:  message.Get("ttl_seconds").Int(),
			Reason: message.Get("public_reason").Str,
		}, ""
	}

	sentence = idPattern.ReplaceAllStringFunc(e.Detail, func(id string) string {
		return cmp.Or(names[id], id[:8]+"…")
	})
	return Fields{}, strings.TrimSpace(emptyEnding.ReplaceAllString(sentence, ""))
}

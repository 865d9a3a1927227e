package audit

import (
	"encoding/json"

	"github.com/skep-relay/skep/relay/protocol"
)

// Fields are the particulars of an action. None may hold a secret or a message's text.
// They are kept as JSON in an entry's Detail, so its hash covers them.
type Fields struct {
	Name    string `json:"name,omitzero"`    // what the object was called at the time
	Target  string `json:"target,omitzero"`  // to whom, or whose, if the object is not that key
	Channel string `json:"channel,omitzero"` // where, if the object is not that channel
	From    string `json:"from,omitzero"`
	To      string `json:"to,omitzero"`
	Until   int64  `json:"until,omitzero"` // in Unix seconds
	Count   int64  `json:"count,omitzero"`
	Reason  string `json:"reason,omitzero"`
	Related string `json:"related,omitzero"` // the id or hash of something else that took part

	Scopes    []string `json:"scopes,omitzero"` // nil for no limit
	Addresses []string `json:"addresses,omitzero"`
}

// Detail returns the fields as an entry holds them.
func (f Fields) Detail() string {
	detail := protocol.JSON(f)
	if detail == "{}" {
		return ""
	}
	return detail
}

// Fields returns an entry's particulars. It reports false for an entry that an earlier Skep
// wrote in words.
func (e Entry) Fields() (Fields, bool) {
	var f Fields
	if err := json.Unmarshal([]byte(e.Detail), &f); err != nil {
		return Fields{}, e.Detail == ""
	}
	if f.Detail() != e.Detail {
		return Fields{}, false
	}
	return f, true
}

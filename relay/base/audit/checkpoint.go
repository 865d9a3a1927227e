package audit

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// CheckCheckpoint fails unless the log still holds the entry that an earlier check ended on, if one is given.
func CheckCheckpoint(log Store, checkpoint string) error {
	checkpoint = strings.ToLower(strings.TrimSpace(checkpoint))
	if checkpoint == "" {
		return nil
	}

	number, hash, _ := strings.Cut(checkpoint, ":")
	seq, _ := strconv.ParseInt(number, 10, 64) // What is no number reads as 0.
	if seq < 1 || !protocol.IsID(hash) {
		const text = "a checkpoint is an entry's number, a colon and its hash, as an earlier check printed it"
		return protocol.Refuse(http.StatusBadRequest, text)
	}

	entries, err := log.After(seq-1, 1)
	if err != nil {
		return err
	}
	if len(entries) == 0 || entries[0].Hash != hash {
		return &BrokenError{Seq: seq}
	}

	return nil
}

package control

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/skep-relay/skep/app/control/api"
)

// lingering is how long the rest of a refused request's body may pause.
const lingering = 2 * time.Second

// writeRefusal sends a refusal at once, and then takes what is left of the request. Closing
// on an unread body resets the connection, and a caller that is still sending would see
// only that.
func writeRefusal(w http.ResponseWriter, r *http.Request, refusal api.Error) {
	conn := http.NewResponseController(w)
	// A request that takes no deadline came by no connection.
	if r.ContentLength == 0 || conn.SetReadDeadline(time.Now().Add(lingering)) != nil {
		writeJSON(w, refusal.Status, refusal)
		return
	}

	// With its length, the reply is whole before the handler returns.
	text, _ := json.Marshal(refusal) // a string always encodes
	w.Header().Set("Content-Length", strconv.Itoa(len(text)+len("\n")))
	w.Header().Set("Connection", "close")
	writeJSON(w, refusal.Status, refusal)

	rest := make([]byte, 64<<10)
	for err := conn.Flush(); err == nil; _, err = r.Body.Read(rest) {
		_ = conn.SetReadDeadline(time.Now().Add(lingering)) // if it fails, so does the read
	}
}

package query

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/skep-relay/skep/relay/protocol"
)

// Request is a filter of POST /query, with the fields that Buzz adds to NIP-01 there.
type Request struct {
	protocol.Filter `json:"-"`

	BeforeID *string `json:"before_id"`
	Page     int     `json:"page"`

	TopLevel  bool `json:"top_level"`
	Aux       bool `json:"include_aux"`
	Summaries bool `json:"include_summaries"`

	Feeds []string `json:"feed_types"`

	DepthLimit *int   `json:"depth_limit"`
	Cursor     *int64 `json:"thread_cursor"`
	CursorID   string `json:"thread_cursor_id"`

	SearchMode string `json:"search_mode"`

	// These are Skep's own fields; see history.Query. Ascending counts only in a window.
	AcceptedOrder bool `json:"accepted_order"`
	Ascending     bool `json:"ascending"`
}

// aliases are the other spellings that Buzz's clients use.
type aliases struct {
	Cursor          *int64 `json:"threadCursor"`
	CursorID        string `json:"threadCursorId"`
	SearchMode      string `json:"searchMode"`
	SearchPage      int    `json:"search_page"`
	CamelSearchPage int    `json:"searchPage"`
}

func badRequest(format string, args ...any) error {
	return protocol.Refuse(http.StatusBadRequest, format, args...)
}

// ParseRequests decodes the body of POST /query or /count.
func ParseRequests(body []byte) ([]Request, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(body, &items); err != nil {
		return nil, badRequest("invalid filters: %v", err)
	}
	if len(items) > protocol.MaxBridgeFilters {
		return nil, badRequest("invalid filters: there are %d, maximum is %d", len(items), protocol.MaxBridgeFilters)
	}

	var requests []Request
	for _, item := range items {
		var request Request
		if err := request.parse(item); err != nil {
			return nil, badRequest("invalid filters: %v", err)
		}
		requests = append(requests, request)
	}

	return requests, nil
}

func (r *Request) parse(data []byte) (err error) {
	if r.Filter, err = protocol.ParseFilter(data); err != nil {
		return err
	}

	var alias aliases
	if err := json.Unmarshal(data, r); err != nil {
		return err
	}

	if err := json.Unmarshal(data, &alias); err != nil {
		return err
	}

	r.Cursor, r.CursorID = cmp.Or(r.Cursor, alias.Cursor), cmp.Or(r.CursorID, alias.CursorID)
	r.SearchMode, r.Page = cmp.Or(r.SearchMode, alias.SearchMode), cmp.Or(r.Page, alias.SearchPage,
		alias.CamelSearchPage)
	return nil
}

// Filters returns the NIP-01 part of each request.
func Filters(requests []Request) []protocol.Filter {
	filters := make([]protocol.Filter, len(requests))
	for i, request := range requests {
		filters[i] = request.Filter
	}
	return filters
}

// mode is how a request is answered. Answers come in this order.
type mode int

const (
	windowMode mode = iota
	feedMode
	threadMode
	plainMode
	searchMode
)

func (r *Request) mode() mode {
	switch {
	case r.Search != nil:
		return searchMode
	case r.TopLevel:
		return windowMode
	case r.Feeds != nil:
		return feedMode
	case r.DepthLimit != nil && len(r.Tags["e"]) == 1:
		return threadMode
	}
	return plainMode
}

// maxPage bounds paging by number, which costs more the further it goes. A cursor does not.
const maxPage = 1000

func (r *Request) validate() error {
	badID := r.BeforeID != nil && !protocol.IsID(*r.BeforeID)
	switch mode := r.mode(); {
	case mode == windowMode && (len(r.Tags["h"]) != 1 || len(r.Channels()) != 1):
		return badRequest("top_level requires exactly one #h channel")
	case mode == windowMode && badID:
		return badRequest("top_level: before_id must be a 64-hex event id")
	case mode == windowMode && (r.Until == nil) != (r.BeforeID == nil):
		return badRequest("top_level cursor requires both until and before_id, or neither")
	case mode == plainMode && badID:
		return badRequest("before_id must be a 64-char hex event id")
	case mode == plainMode && r.BeforeID != nil && r.Until == nil:
		return badRequest("before_id requires until to be set")
	case mode == threadMode && r.CursorID != "" && !protocol.IsID(r.CursorID):
		return badRequest("thread_cursor_id must be a 64-char hex event id")
	case r.Page > maxPage:
		return badRequest("page must be at most %d: page further with until and before_id", maxPage)
	}

	return nil
}

package httpapi

import (
	"net/http"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/socket"
)

// socketRoutes are the WebSockets beside the relay's own.
func socketRoutes() []route {
	return []route{
		{pattern: "GET /pair", handle: (*call).pair, plain: true},
		{pattern: "GET /huddle/{channel}/audio", handle: (*call).huddle, plain: true},
	}
}

func (c *call) pair() error {
	pairing := c.Pairing
	return c.Sockets.AcceptRaw(c.w, c.r, c.Visit, func(ws *socket.RawConn) { pairing.Serve(ws.Conn) })
}

func (c *call) huddle() error {
	huddles := c.Huddles
	id := protocol.ChannelID(c.r.PathValue("channel"))
	if id == "" {
		return protocol.Refuse(http.StatusBadRequest, "the channel id must be a UUID")
	}
	return c.Sockets.AcceptRaw(c.w, c.r, c.Visit, func(ws *socket.RawConn) { huddles.Serve(ws, id) })
}

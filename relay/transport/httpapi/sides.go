package httpapi

import (
	"net/http"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/socket"
)

// sideRoutes are the WebSockets beside the relay's own.
func sideRoutes() []route {
	return []route{
		{pattern: "GET /pair", handle: (*call).pair, plain: true},
		{pattern: "GET /huddle/{channel}/audio", handle: (*call).huddle, plain: true},
	}
}

func (c *call) pair() error {
	pairing := c.Pairing
	return c.Sockets.AcceptSide(c.w, c.r, c.Visit, func(side *socket.Side) { pairing.Serve(side.Conn) })
}

func (c *call) huddle() error {
	huddles := c.Huddles
	id := protocol.ChannelID(c.r.PathValue("channel"))
	if id == "" {
		return protocol.Refuse(http.StatusBadRequest, "the channel id must be a UUID")
	}
	return c.Sockets.AcceptSide(c.w, c.r, c.Visit, func(side *socket.Side) { huddles.Serve(side, id) })
}

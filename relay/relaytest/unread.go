package relaytest

import "slices"

// Unread returns the messages of a type that have arrived and were not taken. It also
// works once the socket has ended.
func (c *Client) Unread(kind string) []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.inbox), func(m Message) bool { return !m.is(kind, "") })
}

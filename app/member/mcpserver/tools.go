package mcpserver

import (
	"context"
	"errors"

	"github.com/skep-relay/skep/app/member/client"
)

// tools are those that keep nothing between calls.
type tools struct{ client *client.Client }

type channelList struct {
	Channels []client.Channel `json:"channels"`
}

type messageList struct {
	Messages []client.Message `json:"messages"`
}

func (t tools) listChannels(ctx context.Context, _ struct{}) (channelList, error) {
	channels, err := t.client.Channels(ctx)
	return channelList{channels}, err
}

type joining struct {
	Channel string `json:"channel" jsonschema:"the channel's name or id"`
}

func (t tools) joinChannel(ctx context.Context, in joining) (client.Channel, error) {
	return t.client.JoinChannel(ctx, in.Channel)
}

type reading struct {
	Channel string `json:"channel,omitempty" jsonschema:"the channel's name or id"`
	Thread  string `json:"thread,omitempty" jsonschema:"the id of a message, to read only its thread"`
	Before  string `json:"before,omitempty" jsonschema:"the id of a message, to read those before it"`
	Limit   uint   `json:"limit,omitempty" jsonschema:"how many: 20 by default, at most 200"`
}

func (t tools) read(ctx context.Context, in reading) (messageList, error) {
	if in.Channel == "" && in.Thread == "" {
		return messageList{}, errors.New("give a channel or a thread")
	}
	page := client.Page{Channel: in.Channel, Thread: in.Thread, Before: in.Before, Limit: limit(in.Limit)}
	messages, err := t.client.Read(ctx, page)
	return messageList{messages}, err
}

type searching struct {
	Query   string `json:"query" jsonschema:"the words to find"`
	Channel string `json:"channel,omitempty" jsonschema:"a channel's name or id, to look only there"`
	Limit   uint   `json:"limit,omitempty" jsonschema:"how many: 20 by default, at most 200"`
}

func (t tools) search(ctx context.Context, in searching) (messageList, error) {
	messages, err := t.client.Search(ctx, in.Query, in.Channel, limit(in.Limit))
	return messageList{messages}, err
}

type sending struct {
	Channel string `json:"channel" jsonschema:"the channel's name or id"`
	Text    string `json:"text"`
}

func (t tools) send(ctx context.Context, in sending) (client.Sent, error) {
	return t.client.Send(ctx, in.Channel, in.Text)
}

type replying struct {
	Message string `json:"message_id"`
	Text    string `json:"text"`
}

func (t tools) reply(ctx context.Context, in replying) (client.Sent, error) {
	return t.client.Reply(ctx, in.Message, in.Text)
}

type reacting struct {
	Message string `json:"message_id"`
	Emoji   string `json:"emoji"`
}

func (t tools) react(ctx context.Context, in reacting) (reacting, error) {
	return in, t.client.React(ctx, in.Message, in.Emoji)
}

package mcpserver

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/member/client"
)

// tools are those that keep nothing between calls.
type tools struct {
	client *client.Client
	folder *os.Root // or nil
}

type channelList struct {
	Channels []client.Channel `json:"channels"`
}

type messageList struct {
	Messages []client.Message `json:"messages"`
}

type listingChannels struct {
	JoinedOnly bool `json:"joined_only,omitempty" jsonschema:"list only those that you are in"`
}

func (t tools) listChannels(ctx context.Context, in listingChannels) (channelList, error) {
	channels, err := t.client.Channels(ctx)
	channels = slices.DeleteFunc(channels, func(ch client.Channel) bool { return in.JoinedOnly && !ch.Joined })
	return channelList{channels}, err
}

type listingMembers struct {
	Channel string `json:"channel,omitempty" jsonschema:"a channel's name or id, to list only those in it"`
	Name    string `json:"name,omitempty" jsonschema:"a part of a name, to list only those who have it"`
	Limit   uint   `json:"limit,omitempty" jsonschema:"how many: 20 by default, at most 200"`
}

type memberList struct {
	Members []client.Member `json:"members"`
	Total   int             `json:"total" jsonschema:"how many there are, listed or not"`
}

func (t tools) listMembers(ctx context.Context, in listingMembers) (memberList, error) {
	members, err := t.client.Members(ctx, in.Channel)
	part := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(in.Name), "@"))
	members = slices.DeleteFunc(members, func(m client.Member) bool {
		return !strings.Contains(strings.ToLower(m.Name), part)
	})
	return memberList{members[:min(len(members), limit(in.Limit))], len(members)}, err
}

type joining struct {
	Channel string `json:"channel" jsonschema:"the channel's name or id"`
}

func (t tools) joinChannel(ctx context.Context, in joining) (client.Channel, error) {
	return t.client.JoinChannel(ctx, in.Channel)
}

type creating struct {
	Name    string   `json:"name"`
	About   string   `json:"about,omitempty" jsonschema:"what it is for"`
	Private bool     `json:"private,omitempty" jsonschema:"let only its members read it"`
	Members []string `json:"members,omitempty" jsonschema:"names or keys to add, if you have the scope admin:channels"`
}

func (t tools) createChannel(ctx context.Context, in creating) (client.Channel, error) {
	return t.client.CreateChannel(ctx, client.NewChannel(in))
}

type reading struct {
	Channel string `json:"channel,omitempty" jsonschema:"the channel's name or id, or @Name for direct messages"`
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
	Channel string    `json:"channel" jsonschema:"a channel's name or id; for a direct message @Name or @Name,@Other"`
	Text    string    `json:"text"`
	Files   []sharing `json:"files,omitempty" jsonschema:"files to share"`
}

func (t tools) send(ctx context.Context, in sending) (client.Sent, error) {
	return t.withUploads(in.Files, func(files []client.Upload) (client.Sent, error) {
		return t.client.Send(ctx, in.Channel, in.Text, files...)
	})
}

type replying struct {
	Message string    `json:"message_id"`
	Text    string    `json:"text"`
	Files   []sharing `json:"files,omitempty" jsonschema:"files to share"`
}

func (t tools) reply(ctx context.Context, in replying) (client.Sent, error) {
	return t.withUploads(in.Files, func(files []client.Upload) (client.Sent, error) {
		return t.client.Reply(ctx, in.Message, in.Text, files...)
	})
}

type editing struct {
	Message string `json:"message_id"`
	Text    string `json:"text"`
}

func (t tools) edit(ctx context.Context, in editing) (client.Sent, error) {
	return t.client.Edit(ctx, in.Message, in.Text)
}

type deleting struct {
	Message string `json:"message_id"`
}

func (t tools) delete(ctx context.Context, in deleting) (deleting, error) {
	return in, t.client.Delete(ctx, in.Message)
}

type reacting struct {
	Message string `json:"message_id"`
	Emoji   string `json:"emoji"`
	Remove  bool   `json:"remove,omitempty" jsonschema:"take your emoji off"`
}

func (t tools) react(ctx context.Context, in reacting) (reacting, error) {
	if in.Remove {
		return in, t.client.RemoveReaction(ctx, in.Message, in.Emoji)
	}
	return in, t.client.React(ctx, in.Message, in.Emoji)
}

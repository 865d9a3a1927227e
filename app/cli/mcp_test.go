package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// mcpHost is an MCP client of a "skep mcp" process.
type mcpHost struct {
	*mcp.ClientSession
	t *testing.T
}

// startMCP runs the server that an MCP configuration names, with its variables alone.
func startMCP(t *testing.T, config string, flags ...string) mcpHost {
	server := gjson.Get(config, "mcpServers.skep")
	cmd := exec.Command(server.Get("command").Str, append([]string{server.Get("args.0").Str}, flags...)...)
	cmd.Args[0] = "skep" // by which name the tests' program is the command line
	cmd.Env = []string{"GORACE=atexit_sleep_ms=0"}
	for name, value := range server.Get("env").Map() {
		cmd.Env = append(cmd.Env, name+"="+value.Str)
	}
	host := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := host.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return mcpHost{session, t}
}

func (h mcpHost) try(tool string, args F) (text string, failed bool) {
	h.t.Helper()
	result, err := h.CallTool(h.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	require.NoError(h.t, err)
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (h mcpHost) call(tool string, args F) gjson.Result {
	h.t.Helper()
	text, failed := h.try(tool, args)
	require.False(h.t, failed, text)
	return gjson.Parse(text)
}

func (h mcpHost) refusal(tool string, args F) string {
	h.t.Helper()
	text, failed := h.try(tool, args)
	require.True(h.t, failed, text)
	return text
}

func said(answer gjson.Result) (texts []string) {
	for _, text := range answer.Get("messages.#.content").Array() {
		texts = append(texts, text.Str)
	}
	return texts
}

func TestAnMCPClientIsMentionedAndReplies(t *testing.T) {
	s := apptest.Start(t)
	agent, err := api.AddAgent.Call(t.Context(), s, api.NewAgent{Name: "scout"})
	require.NoError(t, err)
	wire := s.Wire()
	person := wire.Connect(wire.Member())
	person.Publish(protocol.KindProfile, `{"name":"Asker"}`)
	room, secret := person.CreateChannel("open"), person.CreateChannel("private")
	in, toAgent := "h|"+room, "p|"+agent.Pubkey
	person.Publish(protocol.KindMessage, "weather secrets", "h|"+secret)

	host := startMCP(t, agent.MCP)
	require.JSONEq(t, `[["general","open channel"],[true,false]]`,
		host.call("list_channels", F{}).Get("[channels.#.name,channels.#.joined]").Raw)
	require.True(t, host.call("join_channel", F{"channel": "#Open Channel"}).Get("joined").Bool())
	require.Contains(t, host.refusal("join_channel", F{"channel": secret}), "no channel")

	person.Publish(protocol.KindMessage, "small talk", in)
	question := person.Publish(protocol.KindMessage, "@scout how is the weather?", in, toAgent)
	heard := host.call("wait_for_message", F{"mentions_only": true})
	require.Equal(t, []string{question.Content}, said(heard))
	require.Equal(t, "Asker", heard.Get("messages.0.author").Str)

	host.call("react", F{"message_id": question.ID, "emoji": "👀"})
	answerID := host.call("reply", F{"message_id": question.ID, "text": "@Asker sunny"}).Get("id").Str
	host.call("reply", F{"message_id": answerID, "text": "and warm"})
	host.call("send_message", F{"channel": "general", "text": "hello"})
	require.ElementsMatch(t, []string{"👀", "@Asker sunny", "and warm"},
		Contents(person.Query(F{"kinds": L{7, 9}, "#e": L{question.ID}})))
	require.Equal(t, []string{answerID}, IDs(person.Query(F{"kinds": L{9}, "#p": L{person.Key.Public()}})))
	require.Empty(t, said(host.call("wait_for_message", F{"timeout_seconds": 0})), "it skips its own")

	person.Publish(protocol.KindEdit, "what weather?", in, "e|"+question.ID)
	require.ElementsMatch(t, []string{"what weather?", "@Asker sunny", "and warm"},
		said(host.call("read_messages", F{"thread": answerID})))
	require.Equal(t, []string{"what weather?"}, said(host.call("search_messages", F{"query": "weather"})))
	latest := host.call("read_messages", F{"channel": room, "limit": 3})
	earlier := host.call("read_messages", F{"channel": room, "before": latest.Get("messages.0.id").Str})
	require.ElementsMatch(t, []string{"small talk", "what weather?", "@Asker sunny", "and warm"},
		append(said(earlier), said(latest)...))

	require.Contains(t, host.refusal("reply", F{"message_id": "7", "text": "x"}), "64 hex digits")
	require.Contains(t, host.refusal("wait_for_message", F{"cursor": "yesterday"}), "not a cursor")
	require.NoError(t, api.RemoveAgent.Do(t.Context(), s, api.ByKey{Key: agent.Pubkey}))
	require.Contains(t, host.refusal("wait_for_message", F{}), "was removed")
}

func TestAnMCPCursorOutlivesALostAnswerAndTheProcess(t *testing.T) {
	s := apptest.Start(t)
	agent, err := api.AddAgent.Call(t.Context(), s, api.NewAgent{Name: "scout"})
	require.NoError(t, err)
	wire := s.Wire()
	person := wire.Connect(wire.Member())
	host := startMCP(t, agent.MCP)
	in := "h|" + host.call("list_channels", F{}).Get("channels.0.id").Str

	cursor := host.call("wait_for_message", F{"timeout_seconds": 0}).Get("cursor").Str
	person.Publish(protocol.KindMessage, "one", in)
	heard := host.call("wait_for_message", F{"cursor": cursor})
	require.Equal(t, []string{"one"}, said(heard))
	require.Equal(t, heard.Raw, host.call("wait_for_message", F{"cursor": cursor}).Raw)

	require.NoError(t, host.Close())
	s.Clock.Advance(time.Second)
	person.Publish(protocol.KindMessage, "two", in)
	require.Equal(t, []string{"two"},
		said(startMCP(t, agent.MCP).call("wait_for_message", F{"cursor": heard.Get("cursor").Str})))
}

func TestAnMCPClientWaitsOnOnePlaceAndLearnsOfRepliesAndEdits(t *testing.T) {
	s := apptest.Start(t)
	agent, err := api.AddAgent.Call(t.Context(), s, api.NewAgent{Name: "scout"})
	require.NoError(t, err)
	wire := s.Wire()
	person := wire.Connect(wire.Member())
	host := startMCP(t, agent.MCP)
	lab := host.call("create_channel", F{"name": "lab"}).Get("id").Str
	in := "h|" + lab

	// Each wait gives the last answer's cursor, whatever place that was for, as a model would.
	var cursor string
	wait := func(args F) gjson.Result {
		args["cursor"], args["timeout_seconds"] = cursor, 0
		heard := host.call("wait_for_message", args)
		cursor = heard.Get("cursor").Str
		return heard
	}

	question := host.call("send_message", F{"channel": "lab", "text": "ready?"}).Get("id").Str
	topic := person.Publish(protocol.KindMessage, "another topic", in)
	answer := person.Publish(protocol.KindMessage, "yes", in, "e|"+question+"||reply")
	require.Equal(t, []string{"yes"}, said(wait(F{"thread": question})))
	require.Empty(t, said(wait(F{"channel": "general"})))
	require.Equal(t, []string{"another topic"}, said(wait(F{})), "it was kept, and the reply does not come twice")
	require.Contains(t, host.refusal("wait_for_message", F{"channel": person.CreateChannel("open")}), "join_channel")

	person.Publish(protocol.KindMessage, "before it took part", in, "e|"+topic.ID+"||reply")
	require.Empty(t, said(wait(F{"channel": "lab", "mentions_only": true})))

	host.call("reply", F{"message_id": topic.ID, "text": "which?"})
	s.Clock.Advance(time.Since(s.Clock.Now())) // to the agent's clock, which is the real one
	person.Publish(protocol.KindEdit, "a third topic", in, "e|"+topic.ID)
	person.Publish(protocol.KindEdit, "no", in, "e|"+answer.ID)
	person.Publish(protocol.KindMessage, "this one", in, "e|"+topic.ID+"||reply")
	wait(F{"channel": "general"}) // so that the next reads all that the relay has
	heard := wait(F{"channel": "lab", "mentions_only": true})
	require.Equal(t, []string{"no", "this one"}, said(heard))
	require.JSONEq(t, `["`+answer.ID+`",true,true]`, heard.Get("messages.0.[id,edited,answers_me]").Raw)

	require.Contains(t, host.refusal("delete_message", F{"message_id": answer.ID}), "must be event author")
	host.call("edit_message", F{"message_id": question, "text": "set?"})
	require.Equal(t, []string{"set?", "no"}, said(host.call("read_messages", F{"thread": question})))
	host.call("delete_message", F{"message_id": question})
	require.Equal(t, []string{"no"}, said(host.call("read_messages", F{"thread": answer.ID})))
}

func TestMCPToolsUseNoFileOutsideTheirFolder(t *testing.T) {
	s := apptest.Start(t)
	agent, err := api.AddAgent.Call(t.Context(), s, api.NewAgent{Name: "scout"})
	require.NoError(t, err)

	outside, long := t.TempDir(), strings.Repeat("€", 12_000)
	folder, secret := filepath.Join(outside, "work"), filepath.Join(outside, "secret")
	require.NoError(t, os.Mkdir(folder, 0o700))
	require.NoError(t, os.WriteFile(secret, []byte("secret"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "long.txt"), []byte(long), 0o600))
	share := func(path string) F { return F{"channel": "general", "text": "", "files": L{F{"path": path}}} }

	require.Contains(t, startMCP(t, agent.MCP).refusal("send_message", share(secret)), "without --folder")

	host := startMCP(t, agent.MCP, "--folder", folder)
	link := host.call("send_message", share(filepath.Join(folder, "long.txt"))).Get("files.0.url").Str
	for _, path := range []string{secret, "../secret"} {
		require.Contains(t, host.refusal("send_message", share(path)), "escapes")
		require.Contains(t, host.refusal("fetch_file", F{"url": link, "save_as": path + "2"}), "escapes")
	}

	require.Contains(t, host.refusal("fetch_file", F{"url": link, "save_as": "long.txt"}), "exists")
	host.call("fetch_file", F{"url": link, "save_as": "copy.txt"})
	saved, err := os.ReadFile(filepath.Join(folder, "copy.txt"))
	require.NoError(t, err)
	require.Equal(t, long, string(saved))

	first, _ := host.try("fetch_file", F{"url": link})
	rest, _ := host.try("fetch_file", F{"url": link, "offset": len(first)})
	require.NotEmpty(t, rest)
	require.Equal(t, long, first+rest)
}

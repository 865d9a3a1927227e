package faults

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var workflowLimits = []limit{
	{name: "Workflows: a definition", try: func(s *skep) {
		try, plain := s.saveAttempt(), definition(say("hi"))
		s.atMost(64<<10, "exceeds 65536", func(n int) string { return try(padded(plain, n)) })
		// No sound definition is that deep, so the one at the limit is refused for its key.
		require.Contains(s.T, try(plain+"x: "+nested(32)), "unknown key")
		require.Contains(s.T, try(plain+"x: "+nested(33)), "nested more than 32")
		s.atMost(100, "at most 100 steps", func(n int) string {
			return try(definition(slices.Repeat([]string{say("hi")}, n)...))
		})
		s.atMost(7, "aliases expand", func(n int) string {
			steps := slices.Repeat([]string{"action: send_message, text: *x"}, n)
			steps[0] = "action: send_message, text: &x " + filler(32<<10)
			return try(definition(steps...))
		})
	}},

	{name: "Workflows: workflows in a channel", try: func(s *skep) {
		try := s.saveAttempt()
		s.atMostTimes(50, "at most 50", func(int) string { return try(definition(say("hi"))) })
	}},

	{name: "Workflows: a delay or an approval's timeout", try: func(s *skep) {
		try := s.saveAttempt()
		steps := []string{"action: delay, duration: ", "action: request_approval, from: any, message: hi, timeout: "}
		for _, step := range steps {
			s.atMost(720*3600, "at most 720h", func(n int) string { return try(definition(fmt.Sprint(step, n, "s"))) })
		}
	}},

	{name: "Workflows: a condition; the text that it handles", try: func(s *skep) {
		try := s.saveAttempt()
		s.atMost(4096, "4096", func(n int) string {
			return try(definition(say("hi") + ", if: '" + padded("1 ==", n-1) + "1'"))
		})
		s.atMost(16, "too much text", func(n int) string {
			comparisons := strings.Repeat(`trigger_text == "" || `, n)
			return s.outcome(F{"text": filler(500 << 10)}, say("hi")+`, if: '`+comparisons+"false'")
		})
	}},

	{name: "Workflows: a webhook's body", try: func(s *skep) {
		h := s.newHook(say("hi"))
		s.atMost(1<<20, "413", func(n int) string { return answer(s.call(h, padded("{}", n))) })
		s.atMost(128, "400", func(n int) string { return answer(s.call(h, nested(n))) })
	}},

	{name: "Workflows: calls of one webhook", slow: func(s *skep) {
		s = start(s.T) // with the default rates
		h := s.newHook("action: delay, duration: 1h")
		s.atMostPer(60, time.Minute, "429", func() string { return answer(s.call(h, "")) })
	}},

	{name: "Workflows: unfinished runs of a workflow", slow: func(s *skep) {
		h := s.newHook("action: delay, duration: 1h")
		s.atMostTimes(1000, "429", func(int) string { return answer(s.call(h, "")) })
	}},

	{name: "Workflows: finished runs of a workflow", slow: func(s *skep) {
		h := s.newHook(say("hi"))
		first := s.call(h, "").Get("run_id").Str
		s.finished(h)
		reports := F{"kinds": L{protocol.KindRunCompleted}, "#r": L{first}}
		for range 1000 - 1 {
			s.call(h, "")
		}
		s.await("all have run", func() bool {
			return s.Post(s.Owner, "/count", L{F{"kinds": L{protocol.KindRunCompleted}}}).Get("count").Int() == 1000
		})
		require.Len(s.T, s.Query(s.Owner, reports), 1)
		s.call(h, "")
		s.await("the first is pruned", func() bool { return len(s.Query(s.Owner, reports)) == 0 })
	}},

	{name: "Workflows: triggers in a row by agents", try: func(s *skep) {
		lead, bot := s.member(), s.member()
		channel := lead.CreateChannel("open")
		lead.Publish(protocol.KindPutUser, "", "h|"+channel, "p|"+bot.Key.Public(), "role|bot")
		echo := strings.Replace(definition(say("again")), "webhook", "message_posted", 1)
		require.Empty(s.T, verdict(save(lead, channel, echo)))
		lead.Subscribe("ends", F{"kinds": L{protocol.KindRunCompleted, protocol.KindRunFailed}, "#h": L{channel}})
		s.atMostTimes(20, "stopped a loop", func(int) string {
			bot.Publish(protocol.KindMessage, "done", "h|"+channel)
			return lead.Take("EVENT", "ends")[2].Get("content.@fromstr.error").Str
		})
	}},

	{name: "Workflows: a filled template; a message", try: func(s *skep) {
		s.atMost(2<<20, "exceeds 2097152", func(n int) string {
			body := strings.Repeat("{{trigger.text}}", 4) + filler(n-2<<20)
			return s.outcome(F{"text": filler(512 << 10)}, s.callStep(0)+", body: '"+body+"'")
		})
		s.atMost(256<<10, "the message exceeds", func(n int) string {
			return s.outcome(F{"text": filler(n)}, say("{{trigger.text}}"))
		})
	}},

	{name: "Workflows: @ in a message; an approval's message or note", try: func(s *skep) {
		c, h := s.member(), s.newHook(say("{{trigger.text}}"))
		c.Publish(protocol.KindProfile, `{"name":"drone"}`)
		c.Publish(protocol.KindJoinChannel, "", "h|"+h.channel)
		c.Subscribe("posts", F{"kinds": L{protocol.KindMessage}, "#h": L{h.channel}})
		for n, tags := range map[int]bool{500: true, 501: false} {
			s.call(h, F{"text": strings.Repeat("@nobody ", n-1) + "@drone"})
			require.Equal(s.T, tags, strings.Contains(c.Take("EVENT", "posts")[2].Get("tags").Raw, c.Key.Public()))
		}
		h = s.newHook("action: request_approval, from: any, message: " + emoji(4001))
		s.call(h, "")
		asked := protocol.JSON(s.finished(h)[0].Approval)
		require.InDelta(s.T, 4000, strings.Count(asked, emoji(1)), 1)
		require.NotContains(s.T, asked, emoji(4001))
	}},

	{name: "Workflows: a call; its headers; its response; a run's responses", try: func(s *skep) {
		s.atMost(63, "headers exceeded", func(kib int) string {
			handle := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-Filler", filler(kib<<10)) }
			return s.outcome("", s.allowed(s.service(handle)))
		})
		s.atMost(1<<20, "response exceeds", func(n int) string { return s.outcome("", s.callStep(n)) })
	}, slow: func(s *skep) {
		s.atMost(4, "responses exceed", func(n int) string {
			return s.outcome("", slices.Repeat([]string{s.callStep(1 << 20)}, n)...)
		})
		step := s.allowed(silentServer(s))
		s.endsAfter(10*time.Second, func() { require.NotEmpty(s.T, s.outcome("", step)) })
	}},
}

// saveAttempt returns an attempt to save a workflow, always in the same new channel.
func (s *skep) saveAttempt() func(yaml string) string {
	c := s.member()
	channel := c.CreateChannel("open")
	return func(yaml string) string { return verdict(save(c, channel, yaml)) }
}

// outcome runs steps on a webhook's body, and returns the run's error.
func (s *skep) outcome(body any, steps ...string) string {
	h := s.newHook(steps...)
	require.Contains(s.T, []int{http.StatusAccepted, http.StatusUnprocessableEntity}, s.call(h, body).Status)
	return s.finished(h)[0].Error
}

// service is a server on loopback for the program to call.
func (s *skep) service(handle http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handle)
	s.T.Cleanup(server.Close)
	return server
}

// silentServer takes connections and never answers.
func silentServer(s *skep) *httptest.Server {
	server := httptest.NewUnstartedServer(nil)
	s.T.Cleanup(server.Close)
	return server
}

// allowed lets workflows call a server, and returns a step that does.
func (s *skep) allowed(server *httptest.Server) string {
	s.set("workflow-hosts", server.Listener.Addr().String())
	return "action: call_webhook, url: 'http://" + server.Listener.Addr().String() + "'"
}

// callStep returns a step whose response has a size.
func (s *skep) callStep(size int) string {
	return s.allowed(s.service(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Length", strconv.Itoa(size))
		_, _ = io.WriteString(w, filler(size))
	}))
}

package transfer_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestOnlyTheSourcesLatestListsCount(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	ann, eve, stranger := s.Member(), s.Member(), protocol.NewSigner()
	private := f.channel("public", ann, eve)
	f.describe(f.source, private, "private", ann)
	f.add(ann, 9, "secret", "h|"+private)
	genuine := f.line()

	f.describe(eve, private, "public", eve)
	f.add(eve, protocol.KindRoster, "", "member|"+stranger.Public()+"|admin")
	f.add(eve, protocol.KindSystemMessage, "{}", "h|"+private)
	f.describe(eve, private, "public", eve)
	for _, i := range []int{f.line() - 2, f.line() - 1} { // these two claim the source's key
		f.lines[i] = strings.Replace(f.lines[i], eve.Public(), f.source.Public(), 1)
	}
	f.add(ann, protocol.KindPutUser, "", "h|"+private, "p|"+eve.Public())
	f.add(ann, protocol.KindEditChannel, "", "h|"+private, "visibility|open")
	f.add(s.Owner, protocol.KindAddMember, "", "p|"+stranger.Public())

	report := f.into(s)
	require.Equal(t, []int{3, 4, f.line() - genuine - 2}, []int{report.Imported, report.Known, len(report.Skipped)})
	why := reasons(report)
	require.Contains(t, why[genuine+1], protocol.Npub(eve.Public())+" was not given as its key")
	require.Contains(t, why[genuine+5], "invalid event id")
	require.Contains(t, why[f.line()], "a command")
	require.Equal(t, []string{"secret"}, said(s.Connect(ann), private))
	require.Empty(t, s.Query(eve, F{"kinds": L{9, 39000, 39002, 40099}}))
	require.Equal(t, member.None, s.Standing(stranger).Role)
}

func TestListsFromTheFutureAreImported(t *testing.T) {
	t.Parallel()
	s, f, ann, bob := Start(t), newFile(), protocol.NewSigner(), protocol.NewSigner()
	f.now = s.Now().Add(961 * time.Second)
	f.add(f.source, protocol.KindRoster, "", "member|"+ann.Public()+"|member", "member|"+bob.Public()+"|member")
	private := f.channel("private", ann)
	f.now = s.Now().Add(-time.Minute)
	f.add(ann, 9, "hello", "h|"+private)
	require.Equal(t, transfer.Report{Imported: 4, Skipped: []transfer.Skip{}}, f.into(s))
	require.Equal(t, []string{"hello"}, said(s.Connect(ann), private))
	require.Equal(t, member.Member, s.Standing(bob).Role)

	// The source has healed, so its next export is dated earlier.
	f.lines, f.now = nil, s.Now()
	f.add(f.source, protocol.KindRoster, "", "member|"+ann.Public()+"|member")
	require.Equal(t, 1, f.into(s).Imported)
	require.Equal(t, member.None, s.Standing(bob).Role)
}

func TestPrivateHistoryFindsNoOtherReaders(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	ann, eve := s.Member(), s.Member()
	e := s.Connect(eve)
	unlisted := uuid.NewString()
	for _, id := range []string{e.CreateChannel("open"), e.CreateChannel("private")} { // ids that someone took first
		f.describe(f.source, id, "private", ann)
		f.add(ann, 9, "secret", "h|"+id)
	}
	message := f.add(ann, 9, "secret", "h|"+unlisted)
	f.add(ann, 7, "+", "e|"+message.ID)
	f.add(ann, 1, "secret", "h|"+unlisted)
	f.add(ann, 30023, "secret", "h|"+unlisted)
	f.add(ann, 5, "secret", "e|"+message.ID)
	f.add(ann, 30617, "", "d|vault", "buzz-channel|"+unlisted)
	f.add(ann, 1621, "secret", "a|30617:"+ann.Public()+":vault")
	f.add(ann, 1, "secret", "a|30617:"+ann.Public()+":vault")
	f.add(f.source, protocol.KindChannelMetadata, "", "d|"+unlisted, "name|half", "public")

	report := f.into(s)
	require.Len(t, report.Skipped, f.line()-1, "all but the deletion, which has nothing to do")
	require.Contains(t, reasons(report)[1], "exists here already, with other readers")
	require.Contains(t, reasons(report)[f.line()], "needs both its lists")
	require.NotContains(t, export(s), "secret")

	// Nor does a later list open what is private here.
	f = newFile()
	private := f.channel("private", ann)
	f.add(ann, 9, "secret", "h|"+private)
	f.into(s)
	f.describe(f.source, private, "public", ann)
	require.Equal(t, 2, f.into(s).Imported)
	require.Empty(t, said(e, private))
}

func TestOnlyThoseWhoMayEditAndDelete(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	ann, bob, eve := s.Member(), s.Member(), s.Member()
	bot, tag := NewAgent(bob)
	open := f.channel("public", ann, bob, eve)
	kept, moderated := f.add(bob, 9, "kept", "h|"+open), f.add(bob, 9, "moderated", "h|"+open)
	bots := f.add(bot, 9, "the bot's", "h|"+open)
	f.add(ann, protocol.KindDeleteEvent, "", "h|"+open, "e|"+moderated.ID)
	f.add(bob, 5, "", "e|"+bots.ID)
	f.add(bot, 0, "{}", strings.Join(tag, "|"))
	allowed := f.line()
	f.add(eve, protocol.KindEdit, "defaced", "h|"+open, "e|"+kept.ID)
	f.add(eve, 5, "", "e|"+kept.ID)
	f.add(eve, protocol.KindDeleteEvent, "", "h|"+open, "e|"+kept.ID)
	f.add(ann, 5, "", "e|"+kept.ID)

	report := f.into(s)
	require.Equal(t, allowed, report.Imported)
	require.Len(t, report.Skipped, 4)
	require.Equal(t, []string{"kept"}, Contents(s.Query(eve, F{"kinds": L{9, 40003}})))
	require.Equal(t, bob.Public(), s.Standing(bot).Owner)
}

func TestThePastWakesNobody(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	ann := s.Member()
	a := s.Connect(ann)
	open, workflow := a.CreateChannel("open"), uuid.NewString()
	const echo = "name: echo\ntrigger: {on: message_posted}\nsteps: [{id: say, action: send_message, text: heard}]"
	a.Publish(30620, echo, "h|"+open, "d|"+workflow)
	a.Subscribe("messages", F{"kinds": L{9, 39005, 46001}, "#h": L{open}})
	a.Subscribe("reminders", F{"kinds": L{30300}, "authors": L{ann.Public()}})

	root := f.add(ann, 9, "old", "h|"+open)
	f.add(ann, 9, "old reply", "h|"+open, "e|"+root.ID+"||reply")
	f.add(ann, 30300, "has rung", "d|past", fmt.Sprint("not_before|", f.now.Unix()))
	due := f.add(ann, 30300, "will ring", "d|future", fmt.Sprint("not_before|", s.Clock.Now().Unix()+60))
	f.add(ann, 46020, "", "h|"+open, "d|"+workflow)
	f.add(ann, 30620, echo, "h|"+open, "d|"+uuid.NewString())
	require.Equal(t, 4, f.into(s).Imported)
	require.Empty(t, a.Live("messages"))
	require.Empty(t, a.Live("reminders"))
	require.Empty(t, a.Query(F{"kinds": L{46001}, "#h": L{open}}))
	s.Read(func(tx store.Tx) error {
		pending, err := tx.Reminders.Due(s.Clock.Now().Unix()+60, 10)
		require.Equal(t, []string{due.ID}, pending)
		return err
	})

	a.Publish(9, "new", "h|"+open)
	require.Len(t, a.Query(F{"kinds": L{46001}, "#h": L{open}}), 1)
}

func TestAnUnusedGeneralMakesWay(t *testing.T) {
	t.Parallel()
	for used, want := range map[bool]int{false: 1, true: 2} {
		s, f, ours, theirs := Start(t), newFile(), uuid.NewString(), uuid.NewString()
		s.Operate(func(tx *ingest.Tx) error {
			_, _, err := tx.AsHost(Draft(protocol.KindCreateChannel, "", "h|"+ours, "name|general"))
			return err
		})
		if used {
			s.Connect(s.Owner).Publish(9, "first", "h|"+ours)
		}
		f.add(f.source, protocol.KindChannelMetadata, "", "d|"+theirs, "name|general", "public")
		f.add(f.source, protocol.KindChannelMembers, "", "d|"+theirs)
		f.into(s)
		require.Len(t, s.Query(s.Owner, F{"kinds": L{39000}}), want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	s, f, key := Start(t), newFile(), protocol.NewSigner()
	utf16, order := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(), 0
	for name, save := range map[string]func(a, b string) string{
		"no last newline": func(a, b string) string { return a + "\n" + b },
		"CRLF and BOM":    func(a, b string) string { return "\ufeff" + a + "\r\n" + b + "\r\n" },
		"blank lines":     func(a, b string) string { return "\n \t\n " + a + " \n\r\n\n" + b + "\n\n" },
		"joined":          func(a, b string) string { return "\ufeff" + a + "\n\ufeff" + b + "\n" },
		"PowerShell": func(a, b string) string {
			text, _ := utf16.String(a + "\r\n" + b + "\r\n")
			return text
		},
	} {
		order++
		a, b := f.add(key, 1, "é \"🐝\"\r\n\x00"+strconv.Itoa(order)), f.add(key, 1, name)
		require.Equal(t, transfer.Report{Imported: 2, Skipped: []transfer.Skip{}},
			load(s, "", save(string(a.Raw), string(b.Raw))), name)
		require.Equal(t, []*protocol.Event{b, a}, s.Query(s.Owner, F{"ids": L{a.ID, b.ID}}), name)
	}
}

func TestEachBadLineIsReportedAndTheRestTaken(t *testing.T) {
	t.Parallel()
	s, f, key := Start(t), newFile(), protocol.NewSigner()
	good := f.add(key, 1, "good")
	want := map[int]string{}
	for reason, line := range map[string]string{
		"JSON parse error":          string(good.Raw[:100]),
		"a JSON array":              "[" + string(good.Raw) + "]",
		"kept_in must hold":         `{"kept_in":"general",` + string(good.Raw[1:]),
		"not valid UTF-8":           "\xff",
		"longer than":               strings.Repeat("x", 2*transfer.MaxLineBytes),
		"invalid event id":          strings.Replace(string(good.Raw), "good", "evil", 1),
		"invalid schnorr signature": strings.Replace(string(good.Raw), good.Sig, strings.Repeat("1", 128), 1),
		"in the future":             string(key.Sign(Draft(1, ""), time.Now().Add(time.Hour)).Raw),
		"content exceeds": string(key.Sign(Draft(1, strings.Repeat("x", protocol.MaxContentBytes+1)),
			f.now).Raw),
		"extra-kinds":         string(key.Sign(Draft(4242, ""), f.now).Raw),
		"kind 22242 does not": string(key.Sign(Draft(22242, ""), f.now).Raw),
		"kind 20002 does not": string(key.Sign(Draft(20002, ""), f.now).Raw),
	} {
		f.lines = append(f.lines, "", line)
		want[f.line()] = reason
	}
	f.add(key, 1, "last")
	report := f.into(s)
	require.Equal(t, 2, report.Imported)
	require.Len(t, report.Skipped, len(want))
	for line, reason := range reasons(report) {
		require.Contains(t, reason, want[line])
	}
}

func TestLongHistoryGoesInStepsAndComesOutWhole(t *testing.T) {
	t.Parallel()
	s, f, key := Start(t), newFile(), protocol.NewSigner()
	for i := range 520 {
		f.now = f.now.Add(-time.Second) // all in one second, so that a page ends inside it
		f.add(key, 1, strconv.Itoa(i))
	}
	for range 5 {
		f.add(key, 30078, strings.Repeat("x", protocol.MaxContentBytes), "d|"+uuid.NewString())
	}
	want := f.lines
	f.add(key, 1, "expired", fmt.Sprint("expiration|", f.now.Unix()+9))
	require.Equal(t, f.line(), f.into(s).Imported)

	out := map[string]int{}
	for line := range strings.Lines(export(s)) {
		out[strings.TrimSpace(line)]++
	}
	for _, line := range want {
		require.Equal(t, 1, out[line])
	}
	require.Zero(t, out[f.lines[len(want)]])
}

package slack_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
)

const fixture = "testdata/export"

// export is the text of each file, by its name.
type export map[string]string

func readFixture(t testing.TB) export {
	files, folder := export{}, os.DirFS(fixture)
	require.NoError(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		files[norm.NFC.String(name)] = string(text)
		return err
	}))
	return files
}

func (e export) zip(t testing.TB) []byte {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	for _, name := range slices.Sorted(maps.Keys(e)) {
		file, err := w.Create(name)
		require.NoError(t, err)
		_, err = file.Write([]byte(e[name]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return zipped.Bytes()
}

func (e export) renamed(rename func(string) string) export {
	files := export{}
	for name, text := range e {
		files[rename(name)] = text
	}
	return files
}

func (e export) replace(t *testing.T, name, old, replacement string) {
	require.Contains(t, e[name], old)
	e[name] = strings.Replace(e[name], old, replacement, 1)
}

type team struct {
	*apptest.Skep
	t    *testing.T
	wire *Server
}

func start(t *testing.T) team {
	t.Parallel()

	var flags []string
	if OnPostgres() {
		flags = []string{"database=" + postgrestest.URL(t), "relay-key=" + protocol.NewSigner().Secret()}
	}

	s := apptest.Start(t, flags...)
	require.NoError(t, s.Do(t.Context(), "POST", "/setup", F{"name": "Apiary"}, nil))
	return team{s, t, s.Wire()}
}

func (s team) try(zipped []byte) (slack.Report, error) {
	return api.ImportSlack.Call(s.t.Context(), s, api.SlackExport{File: bytes.NewReader(zipped)})
}

func (s team) take(e export) slack.Report {
	report, err := s.try(e.zip(s.t))
	require.NoError(s.t, err)
	return report
}

// links returns the codes of new links, by name.
func (s team) links(in slack.NewImportLinks) map[string]string {
	links, err := api.CreateImportLinks.Call(s.t.Context(), s, in)
	require.NoError(s.t, err)

	codes := map[string]string{}
	for _, link := range links {
		codes[link.Name] = path.Base(link.URL)
	}
	return codes
}

func (s team) claim(code string) *protocol.Signer {
	key := protocol.NewSigner()
	require.Equal(s.t, "joined", s.wire.Claim(key, code).Get("status").Str)
	return key
}

func (s team) messages(key *protocol.Signer) []*protocol.Event {
	return s.wire.Query(key, F{"kinds": []int{protocol.KindMessage}})
}

func (s team) reads(key *protocol.Signer) []string { return Contents(s.messages(key)) }

func (s team) message(key *protocol.Signer, start string) *protocol.Event {
	all := s.messages(key)
	i := slices.IndexFunc(all, func(e *protocol.Event) bool { return strings.HasPrefix(e.Content, start) })
	require.NotEqual(s.t, -1, i, start)
	return all[i]
}

func (s team) nameOf(reader *protocol.Signer, key string) string {
	profiles := s.wire.Query(reader, F{"kinds": []int{protocol.KindProfile}, "authors": []string{key}})
	require.Len(s.t, profiles, 1)
	return profile.NameIn(profiles[0])
}

const swarm = "**Swarm** on Friday, @Bob: see #café"

var (
	inCafe = []string{"The menu\n\n[menu.pdf](https://files.example/menu.pdf)", "Soup again"}
	public = append([]string{
		swarm, "ok", "ok", "Build passed", "I will bring the smoker", "Thanks, all", "An answer to something older",
	}, inCafe...)
	adaAndBobs = slices.Concat(public, []string{"Salaries are due", "Between us", "Between the three of us"})

	whole = slack.Report{
		People: 4, PublicChannels: 2, PrivateChannels: 1, DMs: 2, Messages: 12, Reactions: 3, Pins: 1,
		Skipped: []string{},
	}
	nothingNew = slack.Report{People: 4, Known: 12, Skipped: []string{}}
)

func TestHistoryComesUnderItsNamesAndTimes(t *testing.T) {
	s := start(t)
	admin := s.wire.Admin()
	listener := s.wire.Connect(admin)
	listener.Subscribe("live", F{"kinds": []int{protocol.KindMessage, protocol.KindReaction}})

	preview, err := s.ImportSlack(t.Context(), fixture, true)
	require.NoError(t, err)
	foreseen := whole
	foreseen.Reactions, foreseen.Pins = 0, 0
	require.Equal(t, foreseen, preview)
	require.Empty(t, s.reads(admin))

	require.Equal(t, whole, s.take(readFixture(t)))
	require.ElementsMatch(t, public, s.reads(admin), "and nothing private")
	require.Empty(t, listener.Live("live"))

	authors := map[string]string{}
	for _, e := range s.messages(admin) {
		require.NoError(t, e.Verify())
		authors[e.Content] = s.nameOf(admin, e.PubKey)
	}
	require.Subset(t, authors, map[string]string{
		swarm: "Ada", "ok": "Olga", "Build passed": "Builds", "I will bring the smoker": "Bob",
	})

	root := s.message(admin, swarm)
	require.EqualValues(t, 1700000100, root.Time())
	require.Equal(t, "Bob", s.nameOf(admin, root.Tag("mention")))
	require.ElementsMatch(t, []string{"I will bring the smoker", "Thanks, all", "👍", "👍", ":our-bee:"},
		Contents(s.wire.Query(admin, F{"kinds": []int{9, 7}, "#e": []string{root.ID}})))
	require.Equal(t, "1", s.message(admin, "Thanks").Tag("broadcast"))
	require.Empty(t, s.message(admin, "An answer").Tag("e"))

	pins := s.wire.Query(admin, F{"kinds": []int{protocol.KindPinnedMessage}})
	require.Len(t, pins, 1)
	require.Equal(t, s.message(admin, "The menu").ID, pins[0].Tag("e"))

	require.Len(t, s.wire.Query(admin, F{"kinds": []int{9}, "search": "smoker"}), 1)
	require.Empty(t, s.wire.Query(admin, F{"kinds": []int{9}, "search": "salaries"}))

	var channels []string
	for _, e := range s.wire.Query(admin, F{"kinds": []int{protocol.KindChannelMetadata}}) {
		channels = append(channels, e.Tag("name")+"|"+e.Tag("topic"))
	}
	require.ElementsMatch(t, []string{"general|", "café|Tea & cake"}, channels, "the first run's general is the one")
}

func TestALinkMakesOnePersonsHistoryTheirs(t *testing.T) {
	s := start(t)
	s.take(readFixture(t))
	codes := s.links(slack.NewImportLinks{})
	require.ElementsMatch(t, []string{"Ada", "Bob", "Cyd", "Gil"}, slices.Collect(maps.Keys(codes)))
	require.Empty(t, s.links(slack.NewImportLinks{}), "those links go on working")
	require.Contains(t, s.wire.Get(nil, "/invite/"+codes["Ada"]).Body, "only for <strong><bdi>Ada")

	ada := s.claim(codes["Ada"])
	require.ElementsMatch(t, adaAndBobs, s.reads(ada))
	require.Equal(t, http.StatusForbidden, s.wire.Claim(protocol.NewSigner(), codes["Ada"]).Status)
	_, err := api.CreateImportLinks.Call(t.Context(), s, slack.NewImportLinks{Person: "ada"})
	require.ErrorContains(t, err, "has claimed")

	// She tries a colleague's link, which is replaced since.
	s.wire.Claim(ada, codes["Cyd"])
	renewed := s.links(slack.NewImportLinks{Person: " @cyd "})
	require.Equal(t, http.StatusForbidden, s.wire.Claim(protocol.NewSigner(), codes["Cyd"]).Status)
	require.ElementsMatch(t, public, s.reads(s.claim(renewed["Cyd"])))

	// Bob was a member before.
	bob := s.wire.Member()
	require.Equal(t, "already_member", s.wire.Claim(bob, codes["Bob"]).Get("status").Str)
	require.ElementsMatch(t, adaAndBobs, s.reads(bob))

	dm, asAda := s.message(ada, "Between us"), s.wire.Connect(ada)
	require.Contains(t, asAda.Try(protocol.KindOpenDM, "", "p|"+bob.Public()).Text, dm.Tag("h"), "it goes on")
	asAda.Publish(protocol.KindMessage, "Still us", "h|"+dm.Tag("h"))

	require.False(t, s.wire.Connect(bob).Try(protocol.KindDeletion, "", "e|"+dm.ID).Accepted)
	asAda.Publish(protocol.KindDeletion, "", "e|"+dm.ID)
	require.Equal(t, nothingNew, s.take(readFixture(t)))
	require.NotContains(t, s.reads(bob), "Between us")

	gil := s.claim(codes["Gil"])
	require.ElementsMatch(t, inCafe, s.reads(gil), "a guest there is a guest here")
	require.Equal(t, "Ada", s.nameOf(gil, s.message(gil, "The menu").PubKey))
	require.Equal(t, "Olga", s.nameOf(gil, s.message(gil, "Soup").PubKey))
}

func TestALaterExportAddsWhatIsNewForTheRightPeople(t *testing.T) {
	s := start(t)
	first := readFixture(t)
	s.take(first)
	codes := s.links(slack.NewImportLinks{})
	ada, bob, cyd := s.claim(codes["Ada"]), s.claim(codes["Bob"]), s.claim(codes["Cyd"])
	if !OnPostgres() { // where a setting gives the key
		require.NoError(t, api.RotateRelayKey.Do(t.Context(), s, nil))
		s.wire = s.Wire()
	}

	later := readFixture(t)
	later.replace(t, "users.json", `"display_name": ""`, `"display_name": "Robert"`)
	later.replace(t, "users.json", `"is_restricted": true`, `"deleted": true`)
	later.replace(t, "groups.json", `["UADA", "UBOB"]`, `["UBOB", "UCYD"]`)
	later.replace(t, "channels.json", `"name": "café"`, `"name": "canteen", "is_private": true`)
	later = later.renamed(func(name string) string { return strings.Replace(name, "café", "canteen", 1) })
	later.replace(t, "general/2023-11-15.json", `smoker"`, `veil", "edited": {"ts": "1700060000.000000"}`)
	later["general/2023-12-01.json"] = `[{"ts": "1701400000.000100", "user": "UBOB", "text": "<@UADA> done",
		"thread_ts": "1700000100.000100", "reactions": [{"name": "tada", "users": ["UADA"]}]}]`
	later["payroll/2023-12-01.json"] = `[{"ts": "1701400001.000100", "user": "UBOB", "text": "Bonuses"}]`
	later["DNONE/2023-12-01.json"] = `[{"ts": "1701400002.000100", "user": "UCYD", "text": "Psst"}]`
	s.wire.Connect(cyd).Publish(protocol.KindJoinChannel, "", "h|"+s.message(cyd, "Soup").Tag("h"))

	added := slack.Report{People: 3, DMs: 1, Messages: 3, Reactions: 1, Edits: 1, Known: 12, Skipped: []string{}}
	require.Equal(t, added, s.take(later))
	require.Equal(t, http.StatusForbidden, s.wire.Claim(protocol.NewSigner(), codes["Gil"]).Status, "deactivated")

	reply := s.message(ada, "@Ada done")
	require.Equal(t, s.message(ada, swarm).ID, reply.Tag("e"))
	require.Len(t, s.wire.Query(ada, F{"kinds": []int{9}, "search": "veil"}), 1)

	for range 2 {
		require.Subset(t, s.reads(cyd), []string{"Bonuses", "Psst"})
		require.Subset(t, s.reads(ada), []string{"Psst", "Soup again"})
		require.NotContains(t, s.reads(ada), "Bonuses")
		require.NotContains(t, s.reads(bob), "Psst")
		require.NotContains(t, s.reads(cyd), "Soup again", "it was made private, and Cyd joined it only here")

		require.Equal(t, nothingNew, s.take(first), "the older export undoes none of that")
	}
}

func TestAnExportIsTheSameHoweverItWasPacked(t *testing.T) {
	s := start(t)
	files := readFixture(t)
	report, err := s.ImportSlack(t.Context(), fixture+"/channels.json", false)
	require.NoError(t, err)
	require.Equal(t, whole, report)

	finder := files.renamed(func(name string) string { return "Apiary export/" + norm.NFD.String(name) })
	finder["__MACOSX/Apiary export/general/._2023-11-14.json"] = "\x00\x05"
	finder["Apiary export/.DS_Store"] = "\x00"

	edited := maps.Clone(files)
	edited["users.json"] = "\ufeff" + strings.ReplaceAll(files["users.json"], "\n", "\r\n")
	edited["../general/2023-11-16.json"] = `[{"ts": "1700100000.000100", "user": "UADA", "text": "Outside"}]`
	edited["/channels.json"] = "[]"

	for name, packed := range map[string]export{
		"Slack": files, "Finder": finder, "edited": edited,
		"Explorer": files.renamed(func(name string) string {
			name, _ = charmap.CodePage437.NewEncoder().String(name)
			return `export\` + strings.ReplaceAll(name, "/", `\`)
		}),
		"misread by Explorer": files.renamed(func(name string) string {
			name, _ = charmap.CodePage437.NewDecoder().String(name)
			return name
		}),
	} {
		require.Equal(t, nothingNew, s.take(packed), name)
	}
}

func TestBadExportsAreRefusedOrReported(t *testing.T) {
	s := start(t)
	files := readFixture(t)
	with := func(name, text string) export {
		changed := maps.Clone(files)
		changed[name] = text
		return changed
	}

	for reason, zipped := range map[string][]byte{
		"not a zip":             files.zip(t)[:900],
		"no channels.json":      export{"notes.json": "[]"}.zip(t),
		"several exports":       export{"a/channels.json": "[]", "b/channels.json": "[]"}.zip(t),
		"groups.json is damage": with("groups.json", `[{"id": `).zip(t),
		"times its size":        with("general/2024-01-01.json", strings.Repeat(" ", 20<<20)).zip(t),
	} {
		_, err := s.try(zipped)
		require.ErrorContains(t, err, reason)
	}
	require.Empty(t, s.links(slack.NewImportLinks{}), "nothing was changed")

	odd := with("general/2024-01-01.json", `[{"text": "`+strings.Repeat("a", 5<<20)+`"}]`)
	odd["general/2024-01-02.json"] = `[7, {"ts": "99999999999.000000", "user": "UADA", "text": "Soon"}]`
	odd["stray/2024-01-01.json"] = "[]"
	odd.replace(t, "channels.json", `"name": "café"`, `"name": "payroll"`)
	require.ElementsMatch(t, []string{
		"the folder café: the export lists no such conversation",
		"the folder payroll: several conversations have its name",
		"the folder stray: the export lists no such conversation",
		"the rest of a file: general/2024-01-01.json is damaged: one of its entries is longer than 4 MiB",
		"an entry of general/2024-01-02.json: it has no time",
		"a message in general: it is dated in the future",
	}, s.take(odd).Skipped)
	require.NotContains(t, s.reads(s.wire.Member()), "Salaries are due")

	require.Equal(t, 3, s.take(files).Messages, "a sound export brings the rest")
}

func FuzzPreview(f *testing.F) {
	s, files := apptest.Start(f), readFixture(f)
	f.Add(files["channels.json"], files["general/2023-11-14.json"])
	f.Add(`[{"id": "C", "name": "general", "members": [null, 1], "pins": {}}]`,
		`[{"ts": 1.5, "thread_ts": "-1", "files": [null], "reactions": 3, "text": "<@"}, []]`)

	f.Fuzz(func(t *testing.T, channels, day string) {
		zipped := export{"channels.json": channels, "general/2023-11-14.json": day}.zip(t)
		err := api.ImportSlack.Do(t.Context(), s, api.SlackExport{File: bytes.NewReader(zipped), Preview: true})
		if err != nil {
			require.ErrorContains(t, err, "channels.json is damaged")
		}
	})
}

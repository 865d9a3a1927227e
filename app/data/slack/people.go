package slack

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	slackbot = "USLACKBOT"
	// maxAccounts bounds the people and bots of an export, who are all held in memory.
	maxAccounts = 100_000
	maxIDBytes  = 200
)

// person is someone in the export, or a bot.
type person struct {
	imported.Account
	signer *protocol.Signer
	name   string
	listed bool // the export's list of people has them, and so says what role they have
	erased bool // here, so that nothing of theirs may come back

	// Whom a mention of them names: their successor, once they have one.
	mentionKey, mentionName string
}

func roleOf(user gjson.Result) member.Role {
	is := func(flag string) bool { return user.Get(flag).Bool() }
	switch {
	case is("deleted"), is("is_bot"), is("is_app_user"), is("is_stranger"), user.Get("id").Str == slackbot:
		return member.None
	case is("is_restricted"), is("is_ultra_restricted"):
		return member.Guest
	}
	return member.Member
}

// nameIn returns the name that Slack shows for a profile.
func nameIn(profile gjson.Result) string {
	return cmp.Or(oneLine(profile.Get("display_name").Str), oneLine(profile.Get("real_name").Str))
}

func oneLine(name string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return clip(strings.Join(strings.FieldsFunc(name, isGap), " "), profile.MaxName)
}

// clip returns a copy of a text's first characters, which keeps no larger text in memory.
func clip(text string, most int) string {
	letters := []rune(text)
	return string(letters[:min(len(letters), most)])
}

// readPeople returns those whom the export lists.
func (run *importing) readPeople() (people []*person, _ error) {
	for user, err := range items(cmp.Or(run.archive.lists["users.json"], run.archive.lists["org_users.json"])) {
		if err != nil {
			return nil, err
		}

		id := user.Get("id").Str
		if id == "" || run.people[id] != nil {
			continue
		}

		p, err := run.newPerson(id, cmp.Or(nameIn(user.Get("profile")), nameIn(user), oneLine(user.Get("name").Str)))
		if err != nil {
			return nil, err
		}

		p.Role, p.listed = roleOf(user), true
		if p.Role != member.None {
			run.report.People++
		}
		people = append(people, p)
	}
	return people, nil
}

func (run *importing) newPerson(id, name string) (*person, error) {
	if len(run.people) == maxAccounts {
		return nil, unusable("the export has over %d people and bots", maxAccounts)
	}
	if len(id) > maxIDBytes {
		return nil, unusable("the export has a person whose id is over %d bytes long", maxIDBytes)
	}

	signer, err := run.seed.Signer("slack:" + id)
	if err != nil {
		return nil, err
	}

	id = strings.Clone(id)
	p := &person{signer: signer, name: cmp.Or(name, oneLine(id))}
	p.Key, p.Origin = signer.Public(), id
	p.mentionKey, p.mentionName = p.Key, p.name
	run.people[id] = p
	return p, nil
}

// person returns whoever has an id. One whom the export does not list, as a webhook or someone from
// another workspace, goes by the given name.
func (run *importing) person(id, name string) (*person, error) {
	if p := run.people[id]; p != nil {
		return p, nil
	}

	p, err := run.newPerson(id, name)
	if err != nil {
		return nil, err
	}
	return p, run.addAccounts([]*person{p})
}

// authorOf returns who wrote a message. A webhook may post under any name, and each gets its own.
func (run *importing) authorOf(message gjson.Result) (*person, error) {
	user := cmp.Or(message.Get("user").Str, message.Get("comment.user").Str)
	alias := oneLine(message.Get("username").Str)
	if user != "" && (alias == "" || message.Get("subtype").Str != "bot_message") {
		if p := run.people[user]; p != nil {
			return p, nil
		}
		return run.person(user, cmp.Or(nameIn(message.Get("user_profile")), botName(message)))
	}

	bot := message.Get("bot_id").Str
	return run.person(bot+"/"+alias, cmp.Or(alias, botName(message), run.botNames[bot], "Bot"))
}

var addedBot = regexp.MustCompile(`/services/(\w{1,30})\|([^>]+)>`)

// noteBot learns a bot's name from the notice that it was added. Old exports have it nowhere else.
func (run *importing) noteBot(notice gjson.Result) {
	if found := addedBot.FindStringSubmatch(notice.Get("text").Str); found != nil {
		run.botNames[strings.Clone(found[1])] = oneLine(found[2])
	}
}

func botName(message gjson.Result) string { return oneLine(message.Get("bot_profile.name").Str) }

// addAccounts gives people their accounts.
func (run *importing) addAccounts(people []*person) error {
	for step := range slices.Chunk(people, stepMessages) {
		if err := run.read(func(tx store.Tx) error { return recognise(tx, step) }); err != nil {
			return err
		}

		var profiles []*protocol.Event
		for _, p := range step {
			profiles = append(profiles, p.profile(run.now))
		}

		err := run.write(func(tx *ingest.Tx) error { return putAccounts(tx, step, profiles) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *person) profile(now time.Time) *protocol.Event {
	content := protocol.JSON(map[string]string{"name": p.name, "display_name": p.name, "about": "Imported from Slack"})
	return p.signer.Sign(protocol.Draft{Kind: protocol.KindProfile, Content: content}, now)
}

func putAccounts(tx *ingest.Tx, people []*person, profiles []*protocol.Event) error {
	open, err := invite.OpenHistories(tx.Invites, tx.Now)
	if err != nil {
		return err
	}

	for i, p := range people {
		earlier, err := tx.Imports.Account(p.Key)
		if err != nil {
			return err
		}
		if earlier != nil && (!p.listed || earlier.Role == p.Role) {
			continue
		}

		if err := tx.ImportRules().PutAccount(p.Account); err != nil {
			return err
		}

		if outdated, isOpen := open[p.Key]; isOpen { // it admits as what they no longer are
			_, err = tx.InviteRules().Revoke(outdated.ID)
		} else if earlier == nil {
			_, err = tx.ImportOwn(profiles[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recognise learns what has become of people since an earlier import.
func recognise(tx store.Tx, people []*person) error {
	for _, p := range people {
		erased, err := tx.Erasures.Get(p.Key)
		if err != nil {
			return err
		}
		if erased != nil {
			p.erased, p.Role = true, member.None
			continue
		}

		latest, err := member.Latest(tx.Members, p.Key)
		if err != nil {
			return err
		}

		name, err := profile.Name(tx.Events, latest.Key)
		if err != nil {
			return err
		}
		if name != "" {
			p.mentionKey, p.mentionName = latest.Key, oneLine(name)
		}
	}
	return nil
}

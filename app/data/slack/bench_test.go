package slack_test

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
)

var (
	benchMessages = flag.Int("messages", 500_000, "how many messages BenchmarkImport imports")
	benchExport   = flag.String("export", "", "where BenchmarkImport leaves its zip, to try it on the built program")
)

func BenchmarkImport(b *testing.B) {
	path := cmp.Or(*benchExport, filepath.Join(b.TempDir(), "export.zip"))
	writeWorkspace(b, path, *benchMessages)

	for b.Loop() {
		report, err := apptest.Start(b).ImportSlack(b.Context(), path, false)
		require.NoError(b, err)
		require.Equal(b, *benchMessages, report.Messages)
	}
	b.ReportMetric(float64(*benchMessages*b.N)/b.Elapsed().Seconds(), "messages/s")
}

type object = map[string]any

// workspace makes up the export of 200 people in 50 channels.
type workspace struct {
	*rand.Rand
	people []string
}

const benchChannels, benchPeople, messagesADay = 50, 200, 25

func writeWorkspace(b *testing.B, path string, messages int) {
	file, err := os.Create(path)
	require.NoError(b, err)
	defer file.Close()

	zipped := zip.NewWriter(file)
	put := func(name string, list []object) {
		w, err := zipped.Create(name)
		require.NoError(b, err)
		require.NoError(b, json.NewEncoder(w).Encode(list))
	}

	w := workspace{Rand: rand.New(rand.NewPCG(1, 2))}
	var users, channels []object
	for i := range benchPeople {
		w.people = append(w.people, fmt.Sprintf("U%08d", i))
		users = append(users, object{"id": w.people[i], "name": fmt.Sprint("person", i)})
	}
	for i := range benchChannels {
		name := fmt.Sprint("room", i)
		channels = append(channels, object{"id": fmt.Sprint("C", i), "name": name, "members": w.people})
	}
	put("users.json", users)
	put("channels.json", channels)

	for i := 0; messages > 0; i, messages = i+1, messages-messagesADay {
		day := time.Date(2020, 1, 1+i/benchChannels, 0, 0, 0, 0, time.UTC)
		name := fmt.Sprintf("room%d/%s.json", i%benchChannels, day.Format(time.DateOnly))
		put(name, w.day(day, min(messages, messagesADay)))
	}
	require.NoError(b, zipped.Close())
}

// day returns messages in Slack's shape. One in five is a reply, one in five has a reaction, and one in
// ten a mention.
func (w workspace) day(start time.Time, count int) (messages []object) {
	someone := func() string { return w.people[w.IntN(len(w.people))] }

	for i := range count {
		words := make([]string, 3+w.IntN(25))
		for j := range words {
			words[j] = fmt.Sprintf("w%x", w.IntN(1+w.IntN(20_000)))
		}

		text := strings.Join(words, " ")
		parts := []object{{"type": "text", "text": text}}
		if i%10 == 0 {
			parts = append(parts, object{"type": "user", "user_id": someone()})
		}

		message := object{
			"type": "message", "user": someone(), "text": text, "team": "T00000001",
			"ts":            fmt.Sprintf("%d.%06d", start.Unix()+int64(3000*i+w.IntN(3000)), w.IntN(1e6)),
			"client_msg_id": fmt.Sprintf("%x%x", w.Uint64(), w.Uint64()),
			"user_profile":  object{"real_name": "Some One", "image_72": "https://avatars.example/some-one_72.png"},
			"blocks": []object{{"type": "rich_text", "elements": []object{
				{"type": "rich_text_section", "elements": parts},
			}}},
		}
		switch i % 5 {
		case 1:
			message["reactions"] = []object{{"name": "+1", "users": []string{someone()}}}
		case 4:
			message["thread_ts"] = messages[w.IntN(4)]["ts"]
		}
		messages = append(messages, message)
	}
	return messages
}

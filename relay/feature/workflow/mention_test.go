package workflow

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/profile"
)

func TestMentions(t *testing.T) {
	d := profile.Directory{}
	for _, member := range [][2]string{
		{"Build", "build"}, {"Build Bot", "bot"}, {"Équipe", "team"}, {" ", "blank"},
		{"Build Twin", "twin1"}, {"build twin", "twin2"},
	} {
		d.Add(member[0], member[1])
	}
	for text, want := range map[string]string{
		"@build bot, then (@BUILD) and @Build": "bot build",
		"hi\n@éQUIPE!":                         "team",
		"@Build Bots":                          "build",
		"@Build Twin":                          "",
		"me@Build @Builder @Build_ @ @":        "",
	} {
		require.Equal(t, want, strings.Join(d.Mentions(text), " "), text)
	}
}

//go:build !windows

package autostart

import (
	"fmt"
	"html"
	"strings"
)

const agentLabel = "io.github.skep-relay.skep"

// execEscapes does both rounds of escaping that a quoted word of an Exec line
// needs: the command line's, and then the file's, which doubles each backslash.
var execEscapes = strings.NewReplacer(
	`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`, "\r", `\r`,
)

// desktopEntry is the file that a freedesktop.org session reads.
func (c Command) desktopEntry() string {
	words := make([]string, len(c))
	for i, word := range c {
		words[i] = `"` + execEscapes.Replace(word) + `"`
	}
	return fmt.Sprintf(`[Desktop Entry]
Type=Application
Name=Skep
Comment=A private Nostr team relay
Exec=%s
`, strings.Join(words, " "))
}

// launchAgent is the file that macOS's launchd reads.
func (c Command) launchAgent() string {
	var words strings.Builder
	for _, word := range c {
		fmt.Fprintf(&words, "<string>%s</string>", html.EscapeString(word))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array>%s</array>
	<key>ProcessType</key><string>Interactive</string>
	<key>RunAtLoad</key><true/>
</dict>
</plist>
`, agentLabel, &words)
}

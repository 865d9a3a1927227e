package gitcredential

import (
	"path/filepath"
	"strings"

	"github.com/skep-relay/skep/app/host/program"
)

// KeyCommand tells git where the user keeps their key.
const KeyCommand = "git config --global nostr.keyfile ~/.nostr-key"

// CloneCommand returns the command that clones url with this helper, and leaves
// the clone set up to use it. The empty helper sets aside the system's, which
// would ask for a password.
func CloneCommand(url string) string {
	return "git clone -c credential.helper= -c " + quote("credential.helper="+helperAt(program.Path())) +
		" -c credential.useHttpPath=true " + quote(url)
}

// helperAt returns git's setting for the helper in a program. Git hands it to a POSIX shell, on Windows too.
func helperAt(path string) string {
	return `!"` + inDoubleQuotes.Replace(filepath.ToSlash(path)) + `" git-credential`
}

var inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

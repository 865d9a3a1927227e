package gitcredential

// KeyCommand tells git where the user keeps their key.
const KeyCommand = "git config --global nostr.keyfile ~/.nostr-key"

// CloneCommand returns the command that clones url with this helper, and leaves
// the clone set up to use it. The empty helper sets aside the system's, which
// would ask for a password.
func CloneCommand(url string) string {
	return "git clone -c credential.helper= -c 'credential.helper=!skep git-credential' " +
		"-c credential.useHttpPath=true '" + url + "'"
}

package git

// State is what a repository's ref-state event tells.
type State struct {
	Refs Refs
	// Head is the full name of the default branch, which need not exist.
	Head string
}

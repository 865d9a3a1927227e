// Package git holds the rules of hosted repositories: who may announce one
// (NIP-34), who may read it, and which refs a key may move.
//
// It touches no file and starts no program. Package bare keeps the
// repositories on disk, and package smart speaks git's HTTP protocol.
package git

// The kinds of NIP-34, and NIP-MP's project.
const (
	KindPatch             = 1617
	KindPullRequest       = 1618
	KindPullRequestUpdate = 1619
	KindIssue             = 1621
	KindStatusOpen        = 1630
	KindStatusMerged      = 1631
	KindStatusClosed      = 1632
	KindStatusDraft       = 1633
	KindAnnouncement      = 30617
	KindState             = 30618
	KindProject           = 30621
)

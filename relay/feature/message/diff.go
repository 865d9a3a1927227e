package message

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

const maxDiff = 60 << 10

var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{7,}$`)

// CheckDiff checks the size and tags of kind 40008.
func (r Rules) CheckDiff() error {
	e := r.Event
	repo, branch := e.Tag("repo"), e.Tags.Find("branch")
	parent, hasParent := e.Lookup("parent-commit")
	pr, hasPR := e.Lookup("pr")
	number, _ := strconv.ParseUint(pr, 10, 32)
	switch {
	case len(e.Content) > maxDiff:
		return protocol.Invalid("diff content exceeds %d bytes (got %d)", maxDiff, len(e.Content))
	case !strings.HasPrefix(repo, "https://") && !strings.HasPrefix(repo, "http://"):
		return protocol.Invalid("a diff needs a repo tag with an http or https URL")
	case !commitHash.MatchString(e.Tag("commit")):
		return protocol.Invalid("a diff needs a commit tag of at least 7 hex digits")
	case hasParent && !commitHash.MatchString(parent):
		return protocol.Invalid("a parent-commit tag has at least 7 hex digits")
	case branch != nil && (len(branch) < 3 || branch[1] == "" || branch[2] == ""):
		return protocol.Invalid("a branch tag names a source and a target")
	case hasPR && number == 0:
		return protocol.Invalid("a pr tag is a positive number")
	}
	return nil
}

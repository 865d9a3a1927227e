package git

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/skep-relay/skep/relay/protocol"
)

// Limits on refs.
const (
	MaxRefs       = 10_000 // in a repository
	MaxUpdates    = 500    // in a push
	MaxRefNameLen = 256    // bytes
)

const (
	// NoObject stands for a missing ref, on either side of an [Update].
	NoObject = "0000000000000000000000000000000000000000"
	// DefaultBranch is where HEAD points in a new repository.
	DefaultBranch = branchPrefix + "main"

	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
)

// ErrSuperseded means that a ref no longer has the value that the pusher saw.
var ErrSuperseded = protocol.Refuse(http.StatusConflict, "push superseded by a concurrent writer; pull and retry")

// Update asks to move a ref from one object to another.
type Update struct {
	Ref, Old, New string
	// Forced is set once the objects have shown that New does not descend from Old.
	Forced bool
}

// Creates reports whether the ref is new.
func (u Update) Creates() bool { return u.Old == NoObject && !u.Deletes() }

// Deletes reports whether the ref is to be removed.
func (u Update) Deletes() bool { return u.New == NoObject }

// DeniedError refuses a whole push. It holds a reason for each ref at fault.
type DeniedError map[string]string

func (d DeniedError) Error() string { return fmt.Sprint("push denied: ", map[string]string(d)) }

// deny returns the [DeniedError] of the updates that fail check, or nil if none does.
func deny(updates []Update, check func(Update) error) error {
	denials := DeniedError{}
	for _, u := range updates {
		if err := check(u); err != nil {
			denials[u.Ref] = err.Error()
		}
	}
	if len(denials) == 0 {
		return nil
	}
	return denials
}

// Refs maps the full name of each ref of a repository to its object id.
type Refs map[string]string

// Apply returns the refs as they would be after updates. It fails with
// [ErrSuperseded], or with [DeniedError] if a new ref cannot be stored.
func (r Refs) Apply(updates []Update) (Refs, error) {
	next := Refs{}
	maps.Copy(next, r)
	for _, u := range updates {
		if old, exists := r[u.Ref]; old != u.Old && (exists || u.Old != NoObject) {
			return nil, ErrSuperseded
		}
		next[u.Ref] = u.New
		if u.Deletes() {
			delete(next, u.Ref)
		}
	}

	taken := spellingsOf(r)
	return next, deny(updates, func(u Update) error {
		if _, exists := r[u.Ref]; exists {
			return nil
		}
		if len(next) > MaxRefs {
			return fmt.Errorf("a repository holds at most %d refs", MaxRefs)
		}
		if err := checkRefName(u.Ref); err != nil {
			return err
		}
		return taken.claim(u.Ref)
	})
}

// Head returns the branch that HEAD should name, given the one it names now.
func (r Refs) Head(current string) string {
	preferred := []string{current, DefaultBranch, branchPrefix + "master"}
	for _, name := range append(preferred, r.Names()...) {
		if r[name] != "" && strings.HasPrefix(name, branchPrefix) {
			return name
		}
	}
	return current
}

// Names returns the names of the refs in order.
func (r Refs) Names() []string { return slices.Sorted(maps.Keys(r)) }

// checkRefName applies the rules of git-check-ref-format(1). It also refuses
// invisible characters and final dots, which some file systems ignore.
func checkRefName(name string) error {
	if len(name) > MaxRefNameLen {
		return fmt.Errorf("a ref name has at most %d bytes", MaxRefNameLen)
	}
	segments := strings.Split(name, "/")
	if len(segments) < 3 || segments[0] != "refs" || slices.ContainsFunc(segments, badSegment) {
		return errors.New("invalid ref name")
	}
	return nil
}

func badSegment(s string) bool {
	return s == "" || !utf8.ValidString(s) ||
		strings.HasPrefix(s, ".") || strings.HasSuffix(s, ".") || strings.HasSuffix(strings.ToLower(s), ".lock") ||
		strings.Contains(s, "..") || strings.Contains(s, "@{") || strings.ContainsAny(s, ` ~^:?*[\`) ||
		strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) })
}

// spellings maps each ref, and each folder above one, from the form in which
// macOS and Windows compare file names to the form in use. Git writes a ref as
// a file, so there "MAIN" would overwrite "main" and evade its protection.
type spellings map[string]string

func spellingsOf(refs Refs) spellings {
	s := spellings{"refs/heads": "refs/heads", "refs/tags": "refs/tags"}
	for name := range refs {
		_ = s.claim(name) // Twins that an operator made by hand are theirs to keep.
	}
	return s
}

// claim records name, unless it or a folder above it has a twin.
func (s spellings) claim(name string) error {
	for end := len(name); end > 0; end = strings.LastIndexByte(name, '/') {
		name = name[:end]
		folded := norm.NFD.String(cases.Fold().String(norm.NFD.String(name)))
		if twin, ok := s[folded]; ok && twin != name {
			return fmt.Errorf("%s differs from %s only in letter case or Unicode form", name, twin)
		}
		s[folded] = name
	}
	return nil
}

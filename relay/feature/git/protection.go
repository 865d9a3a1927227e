package git

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

const (
	maxProtections = 50
	maxWildcards   = 3

	knownRules = "no-force-push, no-delete, require-patch, push:member, push:admin and push:owner"
)

// protection is one buzz-protect tag, or the sum of those that match a ref.
type protection struct {
	pattern      pattern
	role         Role
	noForcePush  bool
	noDelete     bool
	requirePatch bool
	unknownRule  error // names a rule that Skep does not know, if there is one
}

// CheckProtections refuses an announcement with a protection that Skep could not enforce.
func CheckProtections(announcement *protocol.Event) error {
	all, err := parseProtections(announcement)
	if err != nil {
		return protocol.Invalid("%s", err)
	}

	for _, p := range all {
		if p.unknownRule != nil {
			return protocol.Invalid("%s", p.unknownRule)
		}
	}
	return nil
}

// parseProtections reads the buzz-protect tags of an announcement.
func parseProtections(announcement *protocol.Event) ([]protection, error) {
	tags := announcement.Named("buzz-protect")
	if len(tags) > maxProtections {
		return nil, fmt.Errorf("a repository has at most %d buzz-protect tags", maxProtections)
	}

	var all []protection
	for _, tag := range tags {
		p, err := parseProtection(tag[1:])
		if err != nil {
			return nil, fmt.Errorf("buzz-protect tag: %w", err)
		}
		all = append(all, p)
	}
	return all, nil
}

func parseProtection(values []string) (p protection, err error) {
	if len(values) < 2 {
		return p, errors.New("needs a pattern and at least one rule")
	}
	if p.pattern, err = parsePattern(values[0]); err != nil {
		return p, fmt.Errorf("pattern %q: %w", values[0], err)
	}

	for _, rule := range values[1:] {
		switch rule {
		case "push:member":
			p.role = max(p.role, Member)
		case "push:admin":
			p.role = max(p.role, Admin)
		case "push:owner":
			p.role = Owner
		case "no-force-push":
			p.noForcePush = true
		case "no-delete":
			p.noDelete = true
		case "require-patch":
			p.requirePatch = true
		default:
			if strings.HasPrefix(rule, "push:") {
				return p, fmt.Errorf("rule %q: the role must be member, admin or owner", rule)
			}
			p.unknownRule = fmt.Errorf("unknown buzz-protect rule %.60q: the rules are %s", rule, knownRules)
		}
	}
	return p, nil
}

// protectionOf adds up the protections that match ref, and reports whether any does.
func protectionOf(ref string, all []protection) (sum protection, matched bool) {
	for _, p := range all {
		if p.pattern.matches(ref) {
			matched = true
			sum.role = max(sum.role, p.role)
			sum.noForcePush = sum.noForcePush || p.noForcePush
			sum.noDelete = sum.noDelete || p.noDelete
			sum.requirePatch = sum.requirePatch || p.requirePatch
			sum.unknownRule = cmp.Or(sum.unknownRule, p.unknownRule)
		}
	}
	return sum, matched
}

// pattern is the segments of a ref name, where "*" stands for any one segment
// and a final "**" for one or more.
type pattern []string

func parsePattern(s string) (pattern, error) {
	if !strings.HasPrefix(s, "refs/") || len(s) > MaxRefNameLen {
		return nil, fmt.Errorf("must start with refs/ and have at most %d bytes", MaxRefNameLen)
	}
	p, wildcards := pattern(strings.Split(s, "/")), 0
	for i, segment := range p {
		switch {
		case segment == "*", segment == "**" && i == len(p)-1:
			wildcards++
		case strings.Contains(segment, "*"):
			return nil, errors.New("* must be a whole segment, and ** the last one")
		case badSegment(segment):
			return nil, fmt.Errorf("%q cannot be part of a ref name", segment)
		}
	}
	if wildcards > maxWildcards {
		return nil, fmt.Errorf("has more than %d wildcards", maxWildcards)
	}
	return p, nil
}

func (p pattern) matches(ref string) bool {
	segments := strings.Split(ref, "/")
	if p[len(p)-1] == "**" && len(segments) > len(p) {
		segments = segments[:len(p)]
	}
	return slices.EqualFunc(p, segments, func(want, got string) bool {
		return want == got || want == "*" || want == "**"
	})
}

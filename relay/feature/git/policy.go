package git

import (
	"errors"
	"fmt"
	"strings"
)

// Role is a key's standing in a repository. Each includes those before it.
type Role int

// The roles, weakest first. A guest may only read.
const (
	Guest Role = iota
	Member
	Admin
	Owner
)

func (r Role) String() string { return [...]string{"guest", "member", "admin", "owner"}[r] }

// Policy decides what one key may push to one repository. The zero Policy
// allows nothing.
type Policy struct {
	role        Role
	protections []protection
	// barred, if set, is why the key may push nothing, whatever its role.
	barred error
}

// Allow returns [DeniedError] unless every update is allowed. The texts are Buzz's.
func (p Policy) Allow(updates []Update) error { return deny(updates, p.allow) }

func (p Policy) allow(u Update) error {
	rules, protected := protectionOf(u.Ref, p.protections)
	needed := max(rules.role, defaultRole(u))
	switch {
	case p.barred != nil:
		return p.barred
	case rules.unknownRule != nil: // in an old or imported announcement; it may forbid this
		return rules.unknownRule
	case rules.requirePatch:
		return errors.New("direct push denied: require-patch is set, submit a NIP-34 patch")
	case p.role < needed && protected:
		return fmt.Errorf("requires %s role (you have %s)", needed, p.role)
	case p.role < needed:
		return fmt.Errorf("requires %s role (you have %s), using built-in defaults", needed, p.role)
	case rules.noForcePush && u.Forced:
		return errors.New("non-fast-forward update denied: no-force-push is set")
	case rules.noDelete && u.Deletes():
		return errors.New("ref deletion denied: no-delete is set")
	}
	return nil
}

// defaultRole lets members add branches and tags and advance branches. What
// can lose history is left to admins.
func defaultRole(u Update) Role {
	switch {
	case u.Forced, u.Deletes():
		return Admin
	case strings.HasPrefix(u.Ref, branchPrefix), strings.HasPrefix(u.Ref, tagPrefix) && u.Creates():
		return Member
	}
	return Admin
}

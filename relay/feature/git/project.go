package git

import "github.com/skep-relay/skep/relay/protocol"

const maxProjectMembers = 64

// projectFields are the tags that a project may carry once, with their limits in bytes.
var projectFields = []struct {
	name  string
	limit int
}{{"name", 256}, {"description", 2048}, {"buzz-channel", 256}, {"buzz-visibility", 256}}

// CheckProject checks the shape of a project (NIP-MP), which lists repositories
// and grants nothing over them. Refusals name the broken rule in brackets.
func CheckProject(e *protocol.Event) error {
	if n := len(e.Named("d")); n != 1 {
		return protocol.Invalid("[d-cardinality] project event must have exactly one `d` tag (got %d)", n)
	}
	if e.Tag("d") == "" {
		return protocol.Invalid("[d-empty] project event `d` tag must not be empty")
	}

	if err := checkProjectMembers(e.Named("a")); err != nil {
		return err
	}
	for _, field := range projectFields {
		if n := len(e.Named(field.name)); n > 1 {
			return protocol.Invalid("[metadata-cardinality] project event must have at most one `%s` tag (got %d)",
				field.name, n)
		}
		if n := len(e.Tag(field.name)); n > field.limit {
			return protocol.Invalid("[metadata-length] project event `%s` tag too long (%d bytes, max %d)",
				field.name, n, field.limit)
		}
	}
	return nil
}

func checkProjectMembers(members protocol.Tags) error {
	if len(members) > maxProjectMembers {
		return protocol.Invalid("[member-cap] project event must have at most %d member `a` tags (got %d)",
			maxProjectMembers, len(members))
	}

	seen := map[string]bool{}
	for _, tag := range members {
		if len(tag) != 2 && len(tag) != 3 {
			return protocol.Invalid(
				"[member-tag-arity] project event member `a` tag must have exactly 2 or 3 elements (got %d)", len(tag))
		}
		address := tag[1]
		if _, _, ok := parseAddress(address); !ok {
			return protocol.Invalid("[member-coordinate-malformed] project event member `a` tag must be "+
				"`%d:<lowercase-64-hex-owner>:<repo-d>` (got %q)", protocol.KindRepository, address)
		}
		if seen[address] {
			return protocol.Invalid("[member-duplicate] project event has duplicate member coordinate %q", address)
		}
		seen[address] = true
	}
	return nil
}

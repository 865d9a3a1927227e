package git

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
)

var (
	author     = protocol.NewSigner()
	older      = strings.Repeat("a", 40)
	newer      = strings.Repeat("b", 40)
	mainBranch = DefaultBranch
)

func create(ref string) Update  { return Update{Ref: ref, Old: NoObject, New: newer} }
func advance(ref string) Update { return Update{Ref: ref, Old: older, New: newer} }
func force(ref string) Update   { return Update{Ref: ref, Old: older, New: newer, Forced: true} }
func remove(ref string) Update  { return Update{Ref: ref, Old: older, New: NoObject} }

func tagged(tags ...protocol.Tag) *protocol.Event {
	return author.Sign(protocol.Draft{Tags: tags}, time.Unix(0, 0))
}

func protect(values ...string) protocol.Tag { return append(protocol.Tag{"buzz-protect"}, values...) }

func TestDefaultRoles(t *testing.T) {
	const tag, note = "refs/tags/v1", "refs/notes/commits"
	for update, needed := range map[Update]Role{
		create(mainBranch): Member, advance(mainBranch): Member, force(mainBranch): Admin, remove(mainBranch): Admin,
		create(tag): Member, advance(tag): Admin, force(tag): Admin, remove(tag): Admin,
		create(note): Admin, advance(note): Admin, force(note): Admin, remove(note): Admin,
	} {
		require.NoError(t, Policy{role: needed}.Allow([]Update{update}))
		want := "requires " + needed.String() + " role (you have " + (needed - 1).String() +
			"), using built-in defaults"
		require.Equal(t, DeniedError{update.Ref: want}, Policy{role: needed - 1}.Allow([]Update{update}))
	}
}

func TestProtectionsAddUpAndOnlyTighten(t *testing.T) {
	protections, err := parseProtections(tagged(
		protect(mainBranch, "push:admin", "push:member"),
		protect("refs/heads/typo", "no-force-pushes"),
		protect("refs/heads/*", "no-force-push"),
		protect("refs/heads/open/*", "push:member"),
		protect("refs/tags/**", "no-delete"),
		protect("refs/heads/*/frozen", "require-patch"),
	))
	require.NoError(t, err)
	for _, c := range []struct {
		role   Role
		update Update
		want   string
	}{
		{Admin, advance(mainBranch), ""},
		{Owner, force("refs/heads/typo"), `unknown buzz-protect rule "no-force-pushes": the rules are ` + knownRules},
		{Member, advance(mainBranch), "requires admin role (you have member)"},
		{Owner, force(mainBranch), "non-fast-forward update denied: no-force-push is set"},
		{Admin, force("refs/heads/open/x"), ""},
		{Member, force("refs/heads/open/x"), "requires admin role (you have member)"},
		{Owner, remove("refs/tags/app/v1"), "ref deletion denied: no-delete is set"},
		{Admin, remove(mainBranch), ""},
		{Owner, create("refs/heads/v1/frozen"), "direct push denied: require-patch is set, submit a NIP-34 patch"},
		{Member, create("refs/heads/v1/frozen/fix"), ""},
	} {
		err := Policy{role: c.role, protections: protections}.Allow([]Update{c.update})
		if c.want == "" {
			require.NoError(t, err, c)
		} else {
			require.Equal(t, DeniedError{c.update.Ref: c.want}, err)
		}
	}
}

func TestAFinalDoubleStarNeedsASegment(t *testing.T) {
	p, err := parsePattern("refs/heads/release/**")
	require.NoError(t, err)
	require.False(t, p.matches("refs/heads/release"))
	require.True(t, p.matches("refs/heads/release/1"))
	require.True(t, p.matches("refs/heads/release/1/fix"))
}

func TestBadProtections(t *testing.T) {
	for want, tags := range map[string]protocol.Tags{
		"at least one rule":     {protect(mainBranch)},
		"needs a pattern":       {protect()},
		"must start with refs/": {protect("main", "no-delete")},
		"at most 256 bytes":     {protect(mainBranch+strings.Repeat("x", 256), "no-delete")},
		"whole segment":         {protect("refs/tags/v*", "no-delete")},
		"** the last":           {protect("refs/**/x", "no-delete")},
		"more than 3 wildcards": {protect("refs/*/*/*/*", "no-delete")},
		"part of a ref name":    {protect("refs/heads/", "no-delete")},
		"the role must be":      {protect(mainBranch, "push:guest")},
		"at most 50":            slices.Repeat(protocol.Tags{protect(mainBranch, "no-delete")}, 51),
	} {
		_, err := parseProtections(tagged(tags...))
		require.ErrorContains(t, err, want)
	}
}

func TestProjects(t *testing.T) {
	d, member := protocol.Tag{"d", "apps"}, protocol.Tag{"a", "30617:" + author.Public() + ":with:colon"}
	require.NoError(t, CheckProject(tagged(d, member, protocol.Tag{"name", strings.Repeat("n", 256)})))
	for rule, cases := range map[string][]protocol.Tags{
		"d-cardinality":        {{}, {d, d}},
		"d-empty":              {{{"d"}}, {{"d", ""}}},
		"member-cap":           {append(slices.Repeat(protocol.Tags{member}, 65), d)},
		"member-tag-arity":     {{d, {"a"}}, {d, {"a", member[1], "relay", "more"}}},
		"member-duplicate":     {{d, member, member}},
		"metadata-cardinality": {{d, {"name", "a"}, {"name", "b"}}},
		"metadata-length":      {{d, {"description", strings.Repeat("n", 2049)}}},
		"member-coordinate-malformed": {
			{d, {"a", "30618:" + author.Public() + ":x"}},
			{d, {"a", "30617:" + strings.Repeat("A", 64) + ":x"}},
			{d, {"a", "30617:" + author.Public() + ":"}},
		},
	} {
		for _, tags := range cases {
			require.ErrorContains(t, CheckProject(tagged(tags...)), "invalid: ["+rule+"]")
		}
	}
}

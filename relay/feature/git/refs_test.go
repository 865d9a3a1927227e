package git

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRefNames(t *testing.T) {
	for _, name := range []string{"c++", "user@host", "größe", "修正/a", "-rf", "a#b", "v1.0", "$(x)"} {
		require.NoError(t, checkRefName(branchPrefix+name), name)
	}
	for _, name := range []string{
		"", "a/", "a//b", "../../config", "a..b", ".a", "a.", "main./x", "a.lock", "a.LOCK/b", "a@{1}", "a b", "a~1",
		"a^", "c:", "a?", "a*", "a[", `a\b`, "a\nupdate refs/heads/main", "a\x00", "a\x7f", "ma\u200cin", "\xff",
		strings.Repeat("x", 246),
	} {
		require.Error(t, checkRefName(branchPrefix+name), "%q", name)
	}
	for _, name := range []string{"HEAD", "config", "refs/heads", "objects/info/alternates", "--upload-pack=x"} {
		require.Error(t, checkRefName(name), name)
	}
}

func TestApply(t *testing.T) {
	refs := Refs{mainBranch: older, "refs/heads/old": older}
	next, err := refs.Apply([]Update{advance(mainBranch), remove("refs/heads/old"), create("refs/tags/v1")})
	require.NoError(t, err)
	require.Equal(t, Refs{mainBranch: newer, "refs/tags/v1": newer}, next)
	require.Equal(t, Refs{mainBranch: older, "refs/heads/old": older}, refs)

	for _, stale := range []Update{create(mainBranch), advance("refs/heads/MAIN"),
		{Ref: mainBranch, Old: newer, New: older}} {
		_, err = refs.Apply([]Update{stale})
		require.ErrorIs(t, err, ErrSuperseded)
	}
}

func TestNoRefIsTheTwinOfAnother(t *testing.T) {
	refs := Refs{mainBranch: older, "refs/heads/release/1": older, "refs/heads/caf\u00e9": older}
	for _, twin := range []string{"refs/heads/Main", "refs/heads/RELEASE/2", "refs/heads/cafe\u0301", "refs/TAGS/v1"} {
		_, err := refs.Apply([]Update{create(twin)})
		require.ErrorContains(t, err, "only in letter case", twin)
	}
	_, err := refs.Apply([]Update{create("refs/heads/a"), create("refs/heads/A")})
	require.ErrorContains(t, err, "only in letter case")
}

func TestAFullRepositoryTakesNoNewRef(t *testing.T) {
	refs := Refs{mainBranch: older}
	for i := range MaxRefs - 1 {
		refs[fmt.Sprint(tagPrefix, i)] = older
	}
	_, err := refs.Apply([]Update{create("refs/tags/more")})
	require.ErrorContains(t, err, "at most 10000 refs")
	_, err = refs.Apply([]Update{create("refs/tags/more"), remove("refs/tags/0"), advance(mainBranch)})
	require.NoError(t, err)
}

func TestHead(t *testing.T) {
	refs := Refs{"refs/changes/1": older}
	require.Equal(t, "refs/heads/trunk", refs.Head("refs/heads/trunk"))
	for _, better := range []string{"zebra", "apple", "master", "main", "trunk"} {
		refs[branchPrefix+better] = older
		require.Equal(t, branchPrefix+better, refs.Head("refs/heads/trunk"))
	}
}

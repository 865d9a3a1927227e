package condition_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/condition"
)

// A condition reads only the variables that it lists, and its negation gives the opposite.
func FuzzCompile(f *testing.F) {
	f.Add(`str_contains(text, "a\"b") && !(n > 2 ^ 3 ^ 2)`)
	f.Add(`n / 0 == 1.5e3 || -n % 2 != 0`)
	f.Add(`text + "x" == "honeyx"`)
	f.Add(`(1, 2) == (1, 2)`)
	f.Add(`call("+", 1`)
	f.Add("\x9d == 1")

	f.Fuzz(func(t *testing.T, source string) {
		c, err := condition.Compile(source)
		if err != nil {
			return
		}
		variables := func(name string) (any, bool) {
			require.Contains(t, c.Variables(), name)
			if name == "n" {
				return 7, true
			}
			return "honey", true
		}

		holds, err := c.Holds(variables)
		if err != nil {
			require.NotContains(t, err.Error(), "runtime error")
			return
		}

		negated, err := condition.Compile("!(" + source + "\n)")
		if err != nil {
			require.ErrorContains(t, err, "byte limit")
			return
		}
		opposite, err := negated.Holds(variables)
		require.NoError(t, err)
		require.Equal(t, !holds, opposite)
	})
}

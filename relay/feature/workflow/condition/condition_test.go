package condition_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/skep-relay/skep/relay/feature/workflow/condition"
)

func variables(name string) (any, bool) {
	value, ok := map[string]any{
		"trigger_text":          `Deploy "é" now`,
		"trigger_count":         "7",
		"trigger_repo.name":     "skep",
		"trigger_big":           strings.Repeat("x", 1<<20),
		"steps_a_output_status": 200,
		"steps_a_output_sent":   true,
	}[name]
	return value, ok
}

func holds(source string) (bool, error) {
	c, err := condition.Compile(source)
	if err != nil {
		return false, err
	}
	return c.Holds(variables)
}

func TestConditionsKeepEvalexprMeaning(t *testing.T) {
	for _, source := range []string{
		`str_contains(trigger_text, "\"é\"") && !str_contains(trigger_text, "deploy")`,
		`str_starts_with(trigger_text, "Dep") && str_ends_with(trigger_text, "now")`,
		`str_len("é") == 2 && len("é") == 2 && len(1, 2, 3) == 3`,
		`steps_a_output_status >= 200 && steps_a_output_status < 300 && steps_a_output_sent`,
		`trigger_count != 7 && trigger_count == "7" && "10" < "9"`,
		`trigger_repo.name == "skep"`,
		`1 != 1.0 && 1 <= 1.0 && 7 / 2 == 3 && 7 / 2. == 3.5 && -7 % 2 == -1`,
		`2 ^ 3 ^ 2 == 64.0 && 2 ^ (3 ^ 2) == 512.0 && 2 ^ 1 ^ 3 ^ 2 == 64.0 && -2 ^ 2 == -4.0`,
		`1 + 2 * 3 == 7 && 010 == 10 && 0x10 == 16 && 2e-1 == .2 && 3-1 == 2`,
		`true || false && false`, `1 < 2 == true`, `!false == true`,
		`"a" + "b" == "ab" && "a\\b" != "ab"`, "len(\"a\nb\") == 3",
		`contains(("a", "b"), "b") && !contains((1, 2), 1.0) && contains_any((1, 2), (3, 2))`,
		`if(1 > 2, "x", "y") == "y" && min(3, 1, 2) == 1 && max(1, 2.5) == 2.5`,
		`str::to_lowercase(str::trim(" A ")) == "a" && str::substring("abcd", 1, 3) == "bc" ` +
			`&& str::substring("abcd", 3) == "d"`,
		`str::from(1.5) == "1.5" && str::from(1, "a") == "(1, \"a\")" && typeof(()) == "empty" && (1, 2) == (1, 2)`,
		`floor(1.5) == 1.0 && math::abs(-2) == 2 && math::sqrt(9) == 3.0 && shl(1, 4) == 16`,
		"true /* why */ && \"//\" != \"\" // because",
		strings.Repeat("(", 500) + "true" + strings.Repeat(")", 500),
	} {
		got, err := holds(source)
		require.NoError(t, err, source)
		require.True(t, got, source)
	}
	got, err := holds(`true && 1 > 2 || false`)
	require.NoError(t, err)
	require.False(t, got)
}

func TestFaultyConditionsSayWhy(t *testing.T) {
	for source, want := range map[string]string{
		`true || missing`:                  "unknown variable missing",
		`trigger_count > 5`:                "> does not take (string, int)",
		`contains(trigger_text, "a")`:      "contains does not take (string, string)",
		`trigger_text`:                     "the result is string",
		`trigger_text == 'a'`:              "double quotes",
		`trigger_text = "a"`:               "write ==",
		`trigger_text == "a\n"`:            "escape",
		`true and false`:                   "missing before and",
		`(true`:                            "is missing",
		``:                                 "is missing",
		`repeat("a", 9) == ""`:             "unknown function repeat",
		`$env`:                             "unknown variable $env",
		`1..9999999999 == 1`:               "unknown variable",
		`1 / 0 == 1`:                       "division by zero",
		`9223372036854775807 + 1 > 0`:      "overflow",
		`str::substring("a", 2) == ""`:     "out of bounds",
		strings.Repeat("!", 4097) + "true": "4096 byte limit",

		strings.Repeat("trigger_big + ", 200) + `"" == ""`: "too much text",
	} {
		_, err := holds(source)
		require.ErrorContains(t, err, want, source)
	}
}

func TestCheckTypesIgnoresFaultsThatDependOnValues(t *testing.T) {
	c, err := condition.Compile(`str::substring(trigger_count, 5) == ""`)
	require.NoError(t, err)
	require.NoError(t, c.CheckTypes(variables))
	require.Equal(t, []string{"trigger_count"}, c.Variables())

	c, err = condition.Compile(`trigger_count > 5`)
	require.NoError(t, err)
	require.Error(t, c.CheckTypes(variables))
}

func TestAnyTextSurvivesAsAStringLiteral(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		c, err := condition.Compile(`v == "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`)
		require.NoError(t, err)
		got, err := c.Holds(func(string) (any, bool) { return text, true })
		require.NoError(t, err)
		require.True(t, got)
	})
}

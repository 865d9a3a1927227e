package definition_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

// A fault has a place and a message. What is accepted is within the limits, and opens when stored.
func FuzzParse(f *testing.F) {
	const head = "name: Test\ntrigger: {on: webhook}\nsteps:\n"
	f.Add(head + "  - {id: a, action: send_message, text: &x '{{trigger.text}}', if: '1 == 1'}\n" +
		"  - {id: b, action: request_approval, from: any, message: *x, timeout: 1h}\n")
	f.Add(head + "  - id: a\n    action: call_webhook\n    url: https://example.org\n    headers: {A: b}\n")
	f.Add("name: Test\r\ntrigger:\r\n  on: schedule\r\n  cron: '0 9 * * 1'\r\n" +
		"steps: [{id: a, action: delay, duration: 5m}]")
	f.Add("a: &a [*a]\n---\n<<: !!binary ?")

	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := definition.Parse(source)
		if err != nil {
			var problems definition.Problems
			require.ErrorAs(t, err, &problems)
			require.NotEmpty(t, problems)
			for _, problem := range problems {
				require.Positive(t, problem.Line)
				require.NotEmpty(t, problem.Message)
			}
			return
		}

		require.NotEmpty(t, parsed.Steps)
		require.LessOrEqual(t, len(parsed.Steps), definition.MaxSteps)
		for _, step := range parsed.Steps {
			require.LessOrEqual(t, step.Wait, definition.MaxWait)
		}

		stored, err := definition.ParseStored(source)
		require.NoError(t, err)
		require.Len(t, stored.Steps, len(parsed.Steps))
	})
}

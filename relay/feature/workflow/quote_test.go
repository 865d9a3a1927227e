package workflow_test

import "testing"

func TestAQuoteOfAPrivateMessageTriggersNothingElsewhere(t *testing.T) {
	f := newTeam(t)
	f.save(f.lead, onMessage, say("heard {{trigger.text}}"))

	for _, visibility := range []string{"private", "open"} {
		quoted := f.member.Publish(9, "quoted", "h|"+f.member.CreateChannel(visibility))
		f.member.Publish(9, visibility, "h|"+f.channel, "q|"+quoted.ID)
	}

	f.requireSaid("heard open")
}

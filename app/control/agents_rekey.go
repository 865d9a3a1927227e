package control

import (
	"net/http"

	"al.essio.dev/pkg/shellescape"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

func rekeyAgent(c *call, host *protocol.Signer, in api.AgentRekey) (api.AddedAgent, error) {
	return issueKey(c, host, in.RespondTo, func(tx *ingest.Tx, id client.Identity) (string, error) {
		return moveAgent(tx, in.Key, id)
	})
}

// tryRekey is rekeyAgent with a key that nobody gets.
func tryRekey(_ *call, tx *ingest.Tx, in api.AgentRekey) (api.AddedAgent, error) {
	_, err := moveAgent(tx, in.Key, client.Identity{Key: protocol.NewSigner()})
	return api.AddedAgent{}, err
}

// moveAgent gives an agent's place and profile to a new identity, and returns its name.
func moveAgent(tx *ingest.Tx, former string, id client.Identity) (string, error) {
	earlier, err := history.Current(tx.Events, protocol.KindProfile, former, "")
	if err != nil {
		return "", err
	}

	draft := id.Profile("")
	if earlier != nil {
		draft.Content = earlier.Content
	}

	signed := id.Key.Sign(draft, tx.Now)
	return profile.NameIn(signed), tx.RekeyAgent(former, signed)
}

// suggestRekey adds the way out to the refusal of a name that one of this computer's agents has.
// Whoever ran "skep agent add NAME > FILE" twice has just emptied the only copy of its key.
func suggestRekey(tx *ingest.Tx, name string, refusal error) error {
	if taken := protocol.AsRefusal(refusal); taken == nil || taken.Status != http.StatusConflict {
		return refusal
	}

	key, err := profile.Find(tx.Events, tx.Members, name)
	if err != nil {
		return refusal
	}

	s, err := tx.Members.Get(key)
	if err != nil {
		return err
	}
	if s.Owner != tx.HostKey {
		return refusal
	}

	return refuse(http.StatusConflict, "%v; if that agent has lost its key, give it a new one: skep agent rekey %s",
		refusal, shellescape.Quote(name))
}

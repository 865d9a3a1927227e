package ingest

import (
	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/protocol"
)

// announceCommunity gives open sockets the community's name and icon, if this write may have changed
// them. Buzz has no event for that, so it goes as the relay's own app data.
func (tx *Tx) announceCommunity() error {
	if !tx.Change.Directory {
		return nil
	}

	c, err := tx.Communities.Get()
	if err != nil {
		return err
	}

	_, err = tx.Publish(act.Draft{Transient: true, Draft: protocol.Draft{
		Kind:    protocol.KindAppData,
		Tags:    protocol.Tags{{"d", "community"}},
		Content: protocol.JSON(map[string]string{"name": c.Name, "icon": c.Icon}),
	}})
	return err
}

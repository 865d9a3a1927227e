package ingest

// repairStored makes again what follows from an event in a database that has been repaired.
// One that was damaged until now has missed the other upgrades.
func repairStored(tx *Tx) error {
	if err := confineStored(tx); err != nil {
		return err
	}
	if !tx.pipeline.row(tx.Event.Kind).Searchable {
		return nil
	}
	return tx.MessageRules().Reindex(tx.Event.ID)
}

// republish signs the roster and each channel's lists anew, since a repair may have lost one.
func republish(tx *Tx) error {
	channels, err := tx.Channels.All()
	if err != nil {
		return err
	}

	for _, c := range channels {
		if err := tx.ChannelRules().Describe(c); err != nil {
			return err
		}
	}

	return tx.Roster().Publish()
}

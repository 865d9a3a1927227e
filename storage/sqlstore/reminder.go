package sqlstore

type reminders struct{ handle }

var putReminder = upsert("reminders", `pubkey, slot, event, due_at`, 2)

func (s reminders) Put(author, d, event string, due int64) error {
	return s.exec(putReminder, author, slotKey(d), event, due)
}

func (s reminders) Due(now int64, most int) ([]string, error) {
	return all(s.handle, column[string],
		`SELECT event FROM reminders WHERE community = :community AND due_at <= ? ORDER BY due_at`+limitRows, now, most)
}

func (s reminders) Drop(event string) error {
	return s.exec(`DELETE FROM reminders WHERE community = :community AND event = ?`, event)
}

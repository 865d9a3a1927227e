package config

import "github.com/skep-relay/skep/storage/postgres"

// Database is where the relay's data is, if not in the data folder.
var Database = Define(Setting[string]{
	Name: "database", Secret: true, AtLaunch: true,
	Parse: func(url string) (string, error) { return url, postgres.CheckURL(url) },
	Help:  `The URL of a PostgreSQL database to use in place of the data folder's own. "skep migrate" copies the data there.`,
})

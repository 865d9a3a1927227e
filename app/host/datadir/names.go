package datadir

// Where in a data folder the relay's data is.
const (
	DatabaseFile = "skep.db"
	FilesFolder  = "files"
	GitFolder    = "git"
)
